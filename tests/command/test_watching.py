"""Progress on a terminal, the history and its plot, and Ctrl-C."""

import csv
import math
import os
import pty
import re
import select
import signal
import subprocess
from xml.etree import ElementTree

from support import COMMAND, DEVICES, SMALL, CommandTest, HostTest, parse_json

SVG = "{http://www.w3.org/2000/svg}"


class History(HostTest):
    def history(self):
        with open(self.folder / "h.csv") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([int(row["iteration"]) for row in rows], list(range(len(rows))))
        return [float(row["relative_residual"]) for row in rows]

    def test_it_has_each_iterations_residual_and_changes_no_bit(self):
        plain, histories = self.solve("mesh1:6"), []
        for device in DEVICES:
            report = self.solve("mesh1:6", "--history", "h.csv", "--repeat", 2, "--device", device)
            self.assertEqual(report["solution_hash"], plain["solution_hash"])
            histories.append(self.history())
            self.assertEqual(histories[-1], histories[0])
        self.assertEqual(len(histories[0]), plain["iterations"] + 1)
        for k in 0, 1, 9:
            early = self.solve("mesh1:6", "--max-iterations", k, code=1)
            self.assertAlmostEqual(histories[0][k] / early["relative_residual"], 1, places=9)

    def test_restarts_and_solves_without_iterations(self):
        zeros = self.write_vector([0] * 8)
        for arguments in ["mesh1:6", "--precision", "float", "--rtol", 1e-9], ["mesh1:6", "--rtol", 0], ["stencil7:2", "--rhs", zeros]:
            report = parse_json(self.orime("cg", *arguments, "--history", "h.csv", "--plot", "p.svg", "--json").stdout)
            self.assertEqual(len(self.history()), report["iterations"] + 1)
            self.assertNotRegex((self.folder / "p.svg").read_text(), r"\b(nan|inf)\b")

    def test_the_plot_draws_the_history_and_keeps_the_name_as_text(self):
        name = os.fsdecode(b"<a> & \"\xc3\xa9\"\x01\xff.mtx")
        self.write_matrix([[4, 1, 0], [1, 3, 1], [0, 1, 9]], name)
        self.solve(name, "--history", "h.csv", "--plot", "p.svg", "--max-iterations", 2, code=1)
        picture = ElementTree.parse(self.folder / "p.svg")
        self.assertEqual(picture.find(f"{SVG}text[@id='title']").text, '<a> & "é".mtx')
        points = dict(map(float, pair.split(",")) for pair in picture.find(f"{SVG}polyline").get("points").split())
        y, digits = list(points.values()), [math.log10(residual) for residual in self.history()]
        self.assertAlmostEqual((y[1] - y[0]) / (y[2] - y[0]), digits[1] / digits[2], places=2)

    def test_no_output_replaces_an_input_or_another_output(self):
        start = ["cg", self.write_matrix(SMALL), "--x0", self.write_vector([0, 0])]
        self.assert_refused([*start, "--history", "a.mtx"], "--history would replace the matrix")
        self.assert_refused([*start, "--plot", "./b.mtx"], "--plot would replace the first guess")
        self.assert_refused([*start, "--out", "x", "--plot", "./x"], "--plot would replace the solution")
        self.assert_refused([*start, "--history", "absent/h.csv"], "absent/h.csv", "cannot write")
        self.assert_refused([*start, "--out", "x.mtx", "--history", "/dev/full"], "No space left")
        self.assertEqual(len(self.solution()), 2)


class Terminal(CommandTest):
    def start(self, *arguments, **options):
        self.screen, terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        options = {"stdout": subprocess.PIPE, "stderr": terminal, "cwd": self.folder, **options}
        heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen([COMMAND, "cg", *arguments], preexec_fn=heed, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        os.close(terminal)
        return process

    def wait_for(self, pattern):
        shown = ""
        while not re.search(pattern, shown):
            self.assertTrue(select.select([self.screen], [], [], 300)[0], shown)
            shown += os.read(self.screen, 1000).decode()

    def write_chain(self, rows):
        """CG needs rows / 2 iterations for it."""
        entries = [f"{i} {i} 2" for i in range(1, rows + 1)] + [f"{i + 1} {i} -1" for i in range(1, rows)]
        return self.write("a.mtx", "%%MatrixMarket matrix coordinate real symmetric", f"{rows} {rows} {len(entries)}", *entries)

    def test_a_signal_writes_the_x_from_which_a_solve_goes_on(self):
        matrix = self.write_chain(100_000)
        for device, number in zip([*DEVICES, DEVICES[-1]], [*[signal.SIGINT] * len(DEVICES), signal.SIGTERM]):
            process = self.start(matrix, "--out", "x.mtx", "--json", "--device", device, "--repeat", "1000")
            self.wait_for(r"iteration [1-9]\d*, residual \d.\d+e-\d+, about \d+ (s|min|h) left")
            process.send_signal(number)
            self.wait_for(r"\r +\rorime: a.mtx: interrupted")
            report = parse_json(process.communicate()[0])
            self.assertEqual((process.returncode, report["status"]), (130, "interrupted"))
            resumed = self.solve(matrix, "--x0", "x.mtx", "--max-iterations", 0, "--device", device, code=1)
            for key in "solution_hash", "relative_residual":
                self.assertEqual(resumed[key], report[key])

    def test_a_slow_read_shows_progress_on_a_terminal_and_not_in_a_pipe(self):
        text = (self.folder / self.write_chain(1_000_000)).read_bytes()
        processes = [self.start("-", stdin=subprocess.PIPE, stderr=subprocess.PIPE), self.start("-", stdin=subprocess.PIPE)]
        for process in processes:
            process.stdin.write(text[:-100])
            process.stdin.flush()
        self.wait_for(r"reading: \d+%, about \d+ s left")
        self.assertRegex(processes[0].communicate()[1], rb"\Aorime: [^\r]*\n\Z")
