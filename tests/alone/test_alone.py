"""Orime examines a kernel at its first launch, so a test could pass only because another one has run before it."""

import os
import re
import subprocess
import unittest


def run_suite(*options):
    command = [os.environ["ORIME_TESTS"], "--test-suite-exclude=files,huge", *options]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


class Alone(unittest.TestCase):
    def test_each_case_passes_in_a_new_process(self):
        count = int(re.search(r"filters: (\d+)", run_suite("--count").stdout)[1])
        self.assertGreater(count, 0)
        for number in range(1, count + 1):
            with self.subTest(number):
                run = run_suite(f"--first={number}", f"--last={number}")
                self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
