"""Builds and runs the project in user/, from a scratch folder.

CMAKE_COMMAND and CXX name the tools, ORIME_BUILD_DIR a finished build, and ORIME_TEST_DEVICES the devices.
"""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CMAKE = os.environ.get("CMAKE_COMMAND", "cmake")
BUILD = Path(os.environ["ORIME_BUILD_DIR"])
DEVICES = os.environ["ORIME_TEST_DEVICES"].split()
HAS_CLANG = bool(os.environ.get("ORIME_CLANG"))
ORDINARY_ANSWER = "sum 3000"
ANSWER = "dot 2500, 0 inexact x 1 2"


class PackageTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.user = shutil.copytree(ROOT / "tests/package/user", self.folder / "user")
        self.build = self.folder / "build"

    def run_command(self, *command, succeeds=True, **settings):
        """The output, on one line, because CMake wraps its messages."""
        environment = {**os.environ, "DESTDIR": "", **settings}
        run = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(run.returncode == 0, succeeds, run.stdout)
        return " ".join(run.stdout.split())

    def build_user(self, *options, flags="", **settings):
        self.run_command(CMAKE, "-S", self.user, "-B", self.build, *options, CXXFLAGS=f"{os.environ.get('CXXFLAGS', '')} {flags}", **settings)
        self.run_command(CMAKE, "--build", self.build, "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "2"))

    def check_user(self):
        for device in DEVICES:
            with self.subTest(device):
                self.assertEqual(self.run_command(self.build / "program", ORIME_DEVICE=device), ANSWER)
                twice = self.run_command(self.build / "host", self.build / "libplug_in.so", ORIME_DEVICE=device)
                self.assertEqual(twice, f"{ANSWER} {ANSWER}")

    def check_ordinary(self, program=None, answer=ORDINARY_ANSWER):
        program = program or self.build / "ordinary/simulation"
        for device in DEVICES:
            self.assertEqual(self.run_command(program, ORIME_DEVICE=device), answer)
        self.assertNotIn("libLLVM", self.run_command("ldd", program))

    def install_and_move(self, build):
        self.run_command(CMAKE, "--install", build, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "a prefix")

    def check_pkg_config(self, prefix):
        (file,) = prefix.rglob("orime.pc")
        flags = shlex.split(self.run_command("pkg-config", "--cflags", "--libs", "orime", PKG_CONFIG_PATH=str(file.parent)))
        compiler = [os.environ["CXX"], "-std=c++20", *shlex.split(os.environ.get("CXXFLAGS", ""))]
        self.run_command(*compiler, self.user / "main.cpp", self.user / "program.cpp", *flags, "-o", self.folder / "plain")
        settings = {"ORIME_DEVICE": DEVICES[0], "LD_LIBRARY_PATH": str(file.parents[1])}
        self.assertEqual(self.run_command(self.folder / "plain", **settings), ANSWER)
