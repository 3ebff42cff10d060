"""What a program of ordinary kernels prints, and what its user's tools show. ORIME_PROGRAM is program.cpp, built."""

import os
import re
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

PROGRAM = os.environ["ORIME_PROGRAM"]
DEVICES = os.environ["ORIME_TEST_DEVICES"].split()
LINES = Path(__file__).with_name("program.cpp").read_text().splitlines()


def place_of(comment):
    return f"program.cpp:{next(number for number, line in enumerate(LINES, 1) if comment in line)}"


def run(*command, **settings):
    return subprocess.run(command, env={**os.environ, **settings}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


class Program(unittest.TestCase):
    def test_printf_prints_as_on_the_host(self):
        for device in DEVICES:
            with self.subTest(device):
                self.assertEqual(run(PROGRAM, "print", ORIME_DEVICE=device).stdout, '%d  | 0.50|-2|2|x|100%\n0.5 true\n"done"?\\\n')

    def test_fprintf_keeps_its_stream(self):
        for device in DEVICES:
            with self.subTest(device):
                found = subprocess.run([PROGRAM, "streams"], env={**os.environ, "ORIME_DEVICE": device}, capture_output=True, text=True)
                self.assertEqual((found.stdout, found.stderr), ("level 1\n", "level 2\n"))

    def test_arrays_keep_their_names_in_wrapped_kernels_and_function_objects(self):
        text = run(PROGRAM, "names", ORIME_DEVICE=DEVICES[0], ORIME_EXPLAIN="1").stdout
        self.assertEqual(sorted(re.findall(r'^  "(.*)": ', text, re.M)), ["density", "density", "pressure", "pressure", "source", "target"])

    @unittest.skipUnless("openmp" in DEVICES, "it needs the OpenMP backend")
    def test_a_build_without_optimisation_is_not_said_to_be_vectorised(self):
        text = run(PROGRAM, "names", ORIME_DEVICE="openmp", ORIME_EXPLAIN="1").stdout
        self.assertEqual(text.count("\n  not vectorised: "), 3, text)

    def test_the_output_of_a_scan_is_named_as_such(self):
        self.assertIn("\n  the output: 4 elements", run(PROGRAM, "scan", ORIME_DEVICE=DEVICES[0], ORIME_EXPLAIN="1").stdout)

    def test_a_failed_assertion_names_its_line_and_aborts(self):
        for device in DEVICES:
            with self.subTest(device):
                found = run(PROGRAM, "assert", ORIME_DEVICE=device)
                self.assertIn(f"{place_of('The assertion')}: the assertion `density[i] > 0 && i != 3` failed", found.stdout)
                self.assertEqual(found.returncode, -signal.SIGABRT)

    def test_check_names_the_line_and_the_variable(self):
        text = run(PROGRAM, "overrun", ORIME_DEVICE="check").stdout
        self.assertRegex(text, f'element 4 of "density" at \\S*{place_of("The overrun")}')

    def test_the_explanation_and_the_profile_name_the_users_code(self):
        text = run(PROGRAM, "double", ORIME_DEVICE=DEVICES[0], ORIME_EXPLAIN="1").stdout
        self.assertIn('"density"', text)
        self.assertIn("program.cpp:", text)
        self.assertIn("program.cpp:", run(PROGRAM, "double", ORIME_DEVICE=DEVICES[0], ORIME_PROFILE="1").stdout)

    @unittest.skipUnless(shutil.which("gdb") and "openmp" in DEVICES, "it needs gdb and the OpenMP backend")
    def test_gdb_stops_on_the_users_line(self):
        place = place_of("The breakpoint")
        text = run("gdb", "-nx", "-batch", "-ex", f"break {place}", "-ex", "run", "--args", PROGRAM, "double", ORIME_DEVICE="openmp", DEBUGINFOD_URLS="").stdout
        self.assertRegex(text, f"Breakpoint 1[.0-9]*, .* at \\S*{place}")
