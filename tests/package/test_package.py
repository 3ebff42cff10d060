"""Configuring Orime, and using it once installed.

CMAKE_COMMAND and CXX name the tools, ORIME_BUILD_DIR a finished build, and ORIME_TEST_DEVICES the devices.
"""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CMAKE = os.environ.get("CMAKE_COMMAND", "cmake")


class Package(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_command(self, *command, succeeds=True, **settings):
        """The output, on one line, because CMake wraps its messages."""
        environment = {**os.environ, "DESTDIR": "", **settings}
        run = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(run.returncode == 0, succeeds, run.stdout)
        return " ".join(run.stdout.split())

    def test_a_program_builds_on_the_installed_package_and_is_exact(self):
        prefix, build = self.folder / "a prefix", self.folder / "build"
        self.run_command(CMAKE, "--install", os.environ["ORIME_BUILD_DIR"], "--prefix", prefix)
        flags = os.environ.get("CXXFLAGS", "") + " -O3 -march=native -Wall -Wextra -Werror"
        self.run_command(CMAKE, "-S", HERE / "user", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", CXXFLAGS=flags)
        self.run_command(CMAKE, "--build", build)

        program = build / "first_program"
        for device in os.environ["ORIME_TEST_DEVICES"].split():
            with self.subTest(device):
                self.assertEqual(self.run_command(program, ORIME_DEVICE=device), "dot 2500, 0 inexact")
        self.assertIn("is absent", self.run_command(program, succeeds=False, ORIME_DEVICE="openmp:99"))
        self.assertIn("ORIME_DEVICE", self.run_command(program, succeeds=False, ORIME_DEVICE="gpu"))
        if os.environ.get("ORIME_HAS_COMMAND") == "1":
            self.assertIn("openmp", self.run_command(prefix / "bin" / "orime", "devices"))

    def test_a_backend_that_is_unknown_or_missing_stops_the_configuration(self):
        hidden = [
            f"-DORIME_CUDA_INCLUDE_DIR={self.folder}",
            "-DORIME_OPENCL_INCLUDE_DIR=OFF",
            "-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON",
        ]
        remedies = {
            "metal": "cuda;opencl;openmp",
            "cuda": "cuda-toolkit",
            "opencl": "opencl-c-headers",
            "openmp": "libomp-dev",
            "": "No backend was found",
        }
        for backend, remedy in remedies.items():
            with self.subTest(backend):
                options = ["-S", HERE.parents[1], "-B", self.folder / "build", f"-DORIME_BACKENDS={backend}", *hidden]
                self.assertIn(remedy, self.run_command(CMAKE, *options, succeeds=False))
