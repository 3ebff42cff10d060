"""Signals, exit and memory of a program that uses Orime, and drivers that are not what they should be."""

import os
import re
import subprocess
import sys
import tempfile
import unittest

DEVICES = os.environ["ORIME_TEST_DEVICES"].split()
HOST = os.environ["ORIME_HOST_PROGRAM"]
COMMAND = os.environ.get("ORIME_COMMAND")
FLAWED = os.environ.get("ORIME_FLAWED_DRIVER")
OCLGRIND = os.environ.get("ORIME_OCLGRIND_DRIVER")
AT_EXIT = ["atexit 20", "younger 30", "older 40"]


class ProcessTest(unittest.TestCase):
    def empty_caches(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return {name: f"{folder.name}/{name}" for name in ("ORIME_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")}

    def lines_of(self, *command, **settings):
        run = subprocess.run(command, env={**os.environ, **settings}, capture_output=True, text=True, timeout=300)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout.splitlines()

    def table_of(self, *command, **settings):
        return dict(line.split(" ", 1) for line in self.lines_of(*command, **settings))


class Host(ProcessTest):
    def assert_prints(self, command, expected, **settings):
        for device in DEVICES:
            with self.subTest(device):
                self.assertEqual(self.lines_of(*command, ORIME_DEVICE=device, **self.empty_caches(), **settings), expected)

    def test_signals_are_left_alone(self):
        # OpenMP's threads have the mask of the thread that starts them, as in any program.
        self.assert_prints([HOST, "signals"], ["main 10", "awaited"], OMP_NUM_THREADS="1")

    @unittest.skipUnless("openmp" in DEVICES and "OMP_NUM_THREADS" not in os.environ, "it needs all of OpenMP's threads")
    def test_the_pool_has_all_cpus_when_openmp_pins_the_main_thread(self):
        cpus = len(os.sched_getaffinity(0))
        report = self.table_of(HOST, "cpus", ORIME_DEVICE="openmp", OMP_PROC_BIND="true", OMP_PLACES="threads")
        self.assertEqual([int(report["worker"]), int(report["threads"])], [cpus, min(cpus, 64)])

    def test_the_first_use_may_come_at_exit(self):
        self.assert_prints([HOST, "first-use-at-exit"], AT_EXIT)

    def test_arrays_and_new_kernels_work_at_exit(self):
        self.assert_prints([HOST, "use-before-exit"], ["kept 2", *AT_EXIT])

    @unittest.skipUnless(OCLGRIND, "it needs Oclgrind")
    def test_a_driver_keeps_its_thread_local_objects_at_exit(self):
        lines = self.lines_of(HOST, "use-before-exit", ORIME_DEVICE="opencl", OCL_ICD_VENDORS=OCLGRIND, **self.empty_caches())
        self.assertEqual(lines, ["kept 2", *AT_EXIT])

    def test_a_plugin_may_launch_at_exit(self):
        host = [sys.executable, "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1]).work()", os.environ["ORIME_EXIT_PLUGIN"]]
        self.assert_prints(host, ["work 10", "destructor 20"])

    def test_unwaited_launches_hold_bounded_memory(self):
        for device in DEVICES:
            if not device.startswith(("cuda", "hip", "opencl")):
                continue  # The others finish each launch before they return.
            for kind, count in {"loops": 33_000, "queue": 33_000, "graph": 33_000, "copies": 0}.items():
                with self.subTest(device=device, kind=kind):
                    report = self.table_of(HOST, "backlog", kind, ORIME_DEVICE=device)
                    self.assertEqual(int(report["count"]), count)
                    self.assertLess(int(report["mebibytes"]), 4)


@unittest.skipUnless(FLAWED and any(name.startswith("opencl") for name in DEVICES), "it needs an OpenCL device")
class FlawedDriver(ProcessTest):
    def report(self, flaw, **settings):
        return self.table_of(FLAWED, flaw, ORIME_DEVICE="", **settings)

    def test_a_gpu_that_cannot_run_groups_is_not_the_default(self):
        for flaw, limitation in {"no-compiler": "it has no compiler", "small-groups": "it lacks groups of 256 lanes"}.items():
            with self.subTest(flaw):
                report = self.report(flaw)
                self.assertEqual(report["limitation"], limitation)
                self.assertNotIn("opencl", report["default"])

    @unittest.skipUnless(COMMAND, "it needs the command")
    def test_the_list_of_devices_says_why(self):
        lines = self.lines_of(COMMAND, "devices", POCL_EXTRA_BUILD_FLAGS="-cl-denorms-are-zero", **self.empty_caches())
        first = next((number for number, line in enumerate(lines) if re.match(r"opencl:\d+ +cpu +(pthread|cpu)-", line)), None)
        if first is None:
            self.skipTest("it needs PoCL, whose compiler can be told to cut corners")
        self.assertIn("used only if it is named, because it lacks denormals in float", lines[first + 2])

    def test_what_cannot_be_emulated_refuses_only_the_kernels_that_need_it(self):
        for flaw, need in {"no-denormals": "denormals", "contracts": "rounding to nearest after each operation"}.items():
            with self.subTest(flaw):
                report = self.report(flaw, **self.empty_caches())
                self.assertEqual(report["limitation"], f"it lacks {need} in float")
                self.assertNotIn("opencl", report["default"])
                self.assertIn(f"needs {need} in float", report["float"])
                self.assertEqual(report["moved"], "0x1p-149")

    def test_exact_arithmetic_is_tried_once_and_used_whatever_the_flags_say(self):
        caches = self.empty_caches()
        first, second = self.report("modest", **caches), self.report("modest", **caches)
        self.assertEqual(first["limitation"], "")
        self.assertIn(first["default"], ["opencl:0", "cuda:0", "hip:0"])
        self.assertEqual([first["float"], first["double"]], ["0 wrong", "0 wrong"])
        self.assertEqual([first["compiled"], second["compiled"]], ["5", "0"])
        if "cuda" not in first["default"]:  # NVIDIA's division of floats is exact only under an option that needs the flag.
            self.assertEqual(first["emulations"], "0")

    def test_a_build_that_fails_by_chance_is_tried_again(self):
        report = self.report("races", **self.empty_caches())
        self.assertEqual([report["limitation"], report["float"], report["compiled"]], ["", "0 wrong", "6"])

    def test_inexact_operations_are_emulated(self):
        report = self.report("inexact", **self.empty_caches())
        self.assertEqual([report[key] for key in ("limitation", "float", "double", "emulations")], ["", "0 wrong", "0 wrong", "6"])
