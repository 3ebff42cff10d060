"""Runs the program that ORIME_COMMAND names, in a scratch folder, on the devices of ORIME_TEST_DEVICES."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

COMMAND = os.path.abspath(os.environ["ORIME_COMMAND"])
DEVICES = os.environ.get("ORIME_TEST_DEVICES", "").split() or ["openmp"]
SMALL = [[4, 1], [1, 3]]


def parse_json(text):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def read_vector(path):
    banner, size, *values = Path(path).read_text().splitlines()
    assert banner == "%%MatrixMarket matrix array real general" and size == f"{len(values)} 1"
    return [float(value) for value in values]


def limit(kind, value):
    """For the preexec_fn of a run."""
    return lambda: resource.setrlimit(kind, (value, value))


class CommandTest(unittest.TestCase):
    device = DEVICES[0]

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, *lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))
        return name

    def write_matrix(self, rows, name="a.mtx"):
        """Entries that are None are not stored."""
        entries = [
            f"{i} {j} {value}" for i, row in enumerate(rows, 1) for j, value in enumerate(row, 1) if value is not None
        ]
        sizes = f"{len(rows)} {len(rows[0])} {len(entries)}"
        return self.write(name, "%%MatrixMarket matrix coordinate real general", sizes, *entries)

    def write_vector(self, values, name="b.mtx"):
        return self.write(name, "%%MatrixMarket matrix array real general", f"{len(values)} 1", *values)

    def orime(self, *arguments, env=None, **options):
        environment = {**os.environ, "ORIME_DEVICE": self.device, **(env or {})}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder, **options}
        command = [COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=environment, encoding="utf-8", errors="replace", timeout=600, **options)

    def solve(self, *arguments, code=0, **options):
        """The JSON report of a run that must exit with the given code."""
        run = self.orime("cg", *arguments, "--json", **options)
        self.assertEqual(run.returncode, code, run.stderr)
        report = parse_json(run.stdout)
        self.assertEqual(report["status"] == "converged", code == 0)
        return report

    def solution(self):
        return read_vector(self.folder / "x.mtx")

    def assert_refused(self, arguments, *parts, code=2, **options):
        """The run must print nothing but one line of message, which holds all the parts."""
        run = self.orime(*arguments, **options)
        self.assertEqual(run.returncode, code, run.stderr)
        self.assertFalse(run.stdout)
        self.assertRegex(run.stderr, r"\Aorime: .+\n\Z")
        for part in parts:
            self.assertIn(part, run.stderr)


class HostTest(CommandTest):
    """For files and options, which no device sees: OpenMP starts fastest, since it compiles nothing."""

    device = "openmp" if "openmp" in DEVICES else DEVICES[0]
