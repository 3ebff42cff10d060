"""Under mpiexec, orime cg gives the report, the file and the refusals that it gives alone."""

import os
import random
import subprocess
import unittest
from pathlib import Path

from support import COMMAND, DEVICES, HostTest, parse_json

FOLDER = os.environ.get("ORIME_MATRIX_DIR")
SAME = ["status", "iterations", "relative_residual", "rows", "nonzeros", "solution_hash"]
ROWS = 900


def chain(symmetry, changes=None):
    """The lines of a tridiagonal matrix with a few far entries, shuffled. Later rows have more of those."""
    entries = {(i, i): 40 + i % 7 for i in range(1, ROWS + 1)}
    for i in range(2, ROWS + 1):
        for j in [i - 1, *range(i % 29 + 1, i - 1, 29 if i > 600 else ROWS)]:
            entries[i, j] = -1 / (1 + (i + j) % 5)
            if symmetry == "general":
                entries[j, i] = entries[i, j]
    entries.update(changes or {})
    lines = [f"{i} {j} {value}" for (i, j), value in entries.items()]
    random.Random(1).shuffle(lines)
    return [f"%%MatrixMarket matrix coordinate real {symmetry}", f"{ROWS} {ROWS} {len(lines)}", *lines]


class Ranks(HostTest):
    def launch(self, *each_rank, **options):
        """Each rank is given as the words of its command."""
        words = [word for command in each_rank for word in [":", "-n", 1, *command]]
        environment = {**os.environ, "ORIME_DEVICE": self.device}
        return subprocess.run([os.environ["MPIEXEC"], *map(str, words[1:])], env=environment, cwd=self.folder,
                              capture_output=True, text=True, timeout=600, **options)

    def assert_same_as_alone(self, arguments, *teams, code=0):
        """A team is a number of ranks, or a list of their devices."""
        alone = self.solve(*arguments, "--out", "alone.mtx", code=code)
        self.assertEqual(alone["ranks"], 1)
        for team in teams:
            devices = [self.device] * team if isinstance(team, int) else team
            with self.subTest(arguments=arguments, team=team):
                run = self.launch(*[[COMMAND, "cg", *arguments, "--json", "--out", "x.mtx", "--device", device]
                                    for device in devices])
                self.assertEqual(run.returncode, code, run.stderr)
                report = parse_json(run.stdout)
                self.assertEqual([report[key] for key in SAME], [alone[key] for key in SAME])
                self.assertEqual(report["ranks"], len(devices))
                self.assertEqual((self.folder / "x.mtx").read_text(), (self.folder / "alone.mtx").read_text())

    def assert_ends_all(self, run, part, code=2):
        self.assertEqual(run.returncode, code, run.stderr)
        messages = [line for line in run.stderr.splitlines() if line.startswith("orime: ")]
        self.assertEqual(len(messages), 1, run.stderr)
        self.assertIn(part, messages[0])
        self.assertEqual([path.name for path in self.folder.iterdir() if "x.mtx" in path.name], [])

    def test_generated_problems(self):
        for name in ["stencil7:21", "stencil27:17", "mesh1:19", "mesh3:13"]:
            self.assert_same_as_alone([name], 1, 2, 3, 5, [*DEVICES, self.device])

    def test_multigrid_and_bicgstab(self):
        nodes = self.write("nodes.txt", *(f"{k % 11} {k // 11 % 11} {k // 121}" for k in range(11**3)))
        self.assert_same_as_alone(["mesh3:11", "--preconditioner", "multigrid", "--coordinates", nodes], 3)
        self.assert_same_as_alone(["stencil7:21", "--preconditioner", "multigrid", "--precision", "float"], 5)
        arguments = ["bicgstab", self.write("a.mtx", *chain("general", {(ROWS, 5): 3})), "--json"]
        reports = [parse_json(run.stdout) for run in (self.orime(*arguments), self.launch(*[[COMMAND, *arguments]] * 3))]
        self.assertEqual(*([report[key] for key in SAME] for report in reports))

    def test_partitions(self):
        def halo(*options):
            return parse_json(self.launch(*[[COMMAND, "cg", "stencil7:32", "--json", *options]] * 8).stdout)["halo"]

        self.assertEqual(halo("--partition", "blocks"), 3 * 16**2)
        self.assertGreaterEqual(halo(), 2 * 32**2)
        matrix, b = self.write("a.mtx", *chain("symmetric")), self.write_vector(range(ROWS))
        self.assert_ends_all(self.launch(*[[COMMAND, "cg", matrix, "--partition", "blocks"]] * 2), "for the generated")
        if not os.environ["HAS_METIS"]:
            self.assert_ends_all(self.launch([COMMAND, "cg", matrix, "--partition", "graph"]), "without METIS")
        self.assert_same_as_alone(["mesh3:13", "--partition", "blocks", "--preconditioner", "multigrid"], 3)
        if not os.environ["HAS_METIS"]:
            return
        self.assert_same_as_alone([matrix, "--rhs", b, "--partition", "graph"], 1, 3)
        self.solve(matrix, "--rhs", b, "--out", "alone.mtx")
        for ours, theirs in zip(*((self.folder / name).read_text().split()[-ROWS:] for name in ("x.mtx", "alone.mtx"))):
            self.assertAlmostEqual(float(ours), float(theirs), places=5)

    def test_halos_can_be_staged_through_the_host(self):
        def run(setting):
            return self.launch(*[["env", f"ORIME_MPI_STAGING={setting}", COMMAND, "cg", "stencil7:21", "--json"]] * 2)

        self.assertEqual(parse_json(run(1).stdout)["solution_hash"], self.solve("stencil7:21")["solution_hash"])
        self.assert_ends_all(run("yes"), "ORIME_MPI_STAGING")

    def test_more_ranks_than_rows(self):
        self.assert_same_as_alone([self.write_matrix([[4, 1], [1, 3]])], 5)
        self.assert_same_as_alone([self.write("empty.mtx", "%%MatrixMarket matrix coordinate real general", "0 0 0")], 2)
        self.assert_same_as_alone([self.write("dense.mtx", "%%MatrixMarket matrix array real symmetric", "2 2", 4, 1, 3)], 2)

    def test_options(self):
        b, x0 = self.write_vector(range(ROWS)), self.write_vector([0.5] * ROWS, "x0.mtx")
        matrix = self.write("a.mtx", *chain("general", {(ROWS, ROWS - 1): -0.2 * (1 + 1e-12)}))
        for options in [["--precision", "float"], ["--precision", "double-float"], ["--preconditioner", "none"]]:
            self.assert_same_as_alone([matrix, "--rhs", b, "--x0", x0, "--repeat", 2, *options], 3)
        self.assert_same_as_alone([matrix, "--max-iterations", 2], 2, code=1)

    def test_a_penalty_and_a_replaced_row(self):
        b = self.write_vector([1e30, *[1] * (ROWS - 1)])
        replaced = {(512, column): int(column == 512) for column in range(1, ROWS + 1)}
        matrix = self.write("a.mtx", *chain("general", {(1, 1): 1e30, **replaced}))
        self.assert_same_as_alone([matrix, "--rhs", b, "--preconditioner", "none"], 3)

    def test_standard_input(self):
        # MPICH's launcher gives up on more than a pipe holds.
        text = "%%MatrixMarket matrix coordinate real general\n600 600 600\n" + "".join(f"{i} {i} {i}.5\n" for i in range(1, 601))
        run = self.launch(*[[COMMAND, "cg", "-", "--json"]] * 3, input=text)
        self.assertEqual(parse_json(run.stdout)["solution_hash"], self.solve("-", input=text)["solution_hash"])

    def test_an_empty_kernel_cache_is_shared(self):
        building = [device for device in DEVICES if not device.startswith("openmp")] or [self.device]
        command = ["env", f"ORIME_CACHE_DIR={self.folder}/cache", COMMAND, "cg", "stencil7:21", "--json", "--device", building[0]]
        run = self.launch(command, command, command)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(parse_json(run.stdout)["solution_hash"], self.solve("stencil7:21")["solution_hash"])

    def test_bad_input_gets_the_message_of_one_process(self):
        for lines, options in [
            (chain("general", {(ROWS, 5): 3}), []),
            (chain("symmetric", {(ROWS, ROWS): 0}), []),
            (chain("symmetric", {(800, 3): "x"}), []),
            (chain("symmetric")[:-1], []),
            (chain("symmetric"), ["--rhs", self.write_vector([1, 2])]),
            (chain("symmetric"), ["--rtol", "-1"]),
        ]:
            arguments = ["cg", self.write("a.mtx", *lines), "--out", "x.mtx", *options]
            self.assert_ends_all(self.launch(*[[COMMAND, *arguments]] * 3), self.orime(*arguments).stderr.strip())
        both = self.write("a.mtx", *chain("symmetric", {(ROWS - 1, ROWS): 1}))
        self.assert_ends_all(self.launch(*[[COMMAND, "cg", both]] * 3), "both stored")

    def test_a_failure_on_one_rank_ends_all(self):
        sound = [COMMAND, "cg", "stencil7:21", "--out", "x.mtx"]
        self.assert_ends_all(self.launch(sound, [*sound, "--device", "openmp:7"]), "rank 1: the device openmp:7", code=3)
        self.assert_ends_all(self.launch(sound, [*sound, "--rtol", "0.1"]), "different problems or options")
        # The others are then in the middle of a collective call.
        self.assert_ends_all(self.launch(sound, [COMMAND, "selftest", "--device", "openmp:7"], sound), "rank 1: ", code=3)

    @unittest.skipUnless(FOLDER, "ORIME_MATRIX_DIR is not set")
    def test_the_collection(self):
        names = [line.split("\t")[0] for line in (Path(FOLDER) / "INDEX.tsv").read_text().splitlines()[1:]]
        self.assertTrue(names)
        for name in names:
            self.assert_same_as_alone([Path(FOLDER).resolve() / name], 1, 2, 3, 5, [*DEVICES, self.device])
