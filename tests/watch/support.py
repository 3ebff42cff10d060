"""Runs program.cpp, which ORIME_WATCHED names, on each of ORIME_TEST_DEVICES."""

import functools
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DEVICES = os.environ["ORIME_TEST_DEVICES"].split()


def on_each_device(test):
    @functools.wraps(test)
    def run_all(self):
        for self.device in DEVICES:
            with self.subTest(self.device), tempfile.TemporaryDirectory() as folder:
                self.folder = Path(folder)
                test(self)

    return run_all


class WatchedTest(unittest.TestCase):
    @property
    def in_place(self):
        return self.device.startswith("openmp")

    def watch(self, scene, status=0, **variables):
        environment = {**os.environ, "ORIME_DEVICE": self.device, **{f"ORIME_{k}": str(v) for k, v in variables.items()}}
        run = subprocess.run(
            [os.environ["ORIME_WATCHED"], scene], env=environment, capture_output=True, text=True, errors="replace"
        )
        self.assertEqual(run.returncode, status, run.stderr)
        return run
