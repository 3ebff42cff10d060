"""Signals, exit and memory of a program that uses Orime, and drivers that are not what they should be."""

import os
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
            if not device.startswith(("cuda", "opencl")):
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

    def test_a_gpu_that_refuses_ordinary_kernels_is_not_the_default(self):
        for flaw, limitation in {
            "no-denormals": "it lacks denormals in float",
            "rough-division": "it lacks correctly rounded division in float",
            "no-compiler": "it has no compiler",
            "small-groups": "it lacks groups of 256 lanes",
        }.items():
            with self.subTest(flaw):
                report = self.report(flaw)
                self.assertEqual(report["limitation"], limitation)
                self.assertNotIn("opencl", report["default"])

    @unittest.skipUnless(OCLGRIND and COMMAND, "it needs the command, and Oclgrind, which is such a GPU")
    def test_the_list_of_devices_says_why(self):
        lines = self.lines_of(COMMAND, "devices", ORIME_DEVICE="", OCL_ICD_VENDORS=OCLGRIND)
        first = next(number for number, line in enumerate(lines) if "Oclgrind" in line)
        self.assertNotIn("(default)", lines[first])
        self.assertRegex(lines[first + 2], "used only if it is named, because it lacks .* in float")

    def test_a_true_fma_is_tried_once_and_only_where_it_is_needed(self):
        caches = self.empty_caches()
        first, second = self.report("none", **caches), self.report("none", **caches)
        self.assertEqual(first["limitation"], "")
        self.assertIn(first["default"], ["opencl:0", "cuda:0"])
        self.assertEqual([first["float"], first["double"]], ["-0x1p-46", "-0x1p-104"])
        self.assertEqual([first["compiled-for-sum"], first["compiled"], second["compiled"]], ["1", "5", "0"])

    def test_an_fma_that_does_not_fuse_is_refused(self):
        report = self.report("unfused-doubles", **self.empty_caches())
        self.assertIn("needs a fused multiply-add in double", report["double"])
        self.assertEqual([report["sum"], report["float"]], ["0x1p+1", "-0x1p-46"])
