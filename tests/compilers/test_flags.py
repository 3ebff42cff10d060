"""A file whose flags would change a kernel's bits does not compile, or has the program's launches refused."""

import os
import platform
import subprocess
import tempfile
import unittest
from pathlib import Path

GCC, CLANG = os.environ["ORIME_COMPILERS"].splitlines()
IS_X86 = platform.machine() == "x86_64"
HAS_FMA = not IS_X86 or " fma " in Path("/proc/cpuinfo").read_text()
FUSES = "-ffp-contract=off last"


class Flags(unittest.TestCase):
    def outcome(self, compiler, flags):
        """The compiler's errors, or what a launch prints when a file with those flags is in the program."""
        with tempfile.TemporaryDirectory() as scratch:
            source, compiled, library = (f"{scratch}/other.{kind}" for kind in ("cpp", "o", "so"))
            Path(source).write_text("#include <orime/detail/native_function.hpp>\n")
            usual = ["-std=c++20", "-O2", "-fPIC", *os.environ["ORIME_COMPILE_FLAGS"].splitlines()]
            build = subprocess.run([compiler, *usual, *flags.split(), "-c", source, "-o", compiled], capture_output=True, text=True)
            if build.returncode != 0:
                return build.stderr
            subprocess.run([compiler, "-shared", compiled, "-o", library], check=True)
            settings = {**os.environ, "ORIME_DEVICE": "openmp"}
            printed = subprocess.check_output([os.environ["ORIME_HOST_PROGRAM"], "beside", library], env=settings, text=True)
        beside, alone = printed.splitlines()
        self.assertEqual(alone, "alone 10")
        return beside

    def assert_refused(self, compiler, flags, remedy):
        with self.subTest(compiler=compiler, flags=flags):
            text = self.outcome(compiler, flags)
            self.assertIn("other.cpp", text)
            self.assertIn(remedy, text)

    def test_harmless_flags_pass(self):
        for compiler in GCC, CLANG:
            for flags in "-O0", "-Os -frounding-math", "-O3 -march=native", "-fvisibility=hidden":
                with self.subTest(compiler=compiler, flags=flags):
                    self.assertEqual(self.outcome(compiler, flags), "beside 10")

    def test_each_part_of_fast_math(self):
        for flag in "-funsafe-math-optimizations", "-freciprocal-math", "-fno-signed-zeros":
            self.assert_refused(GCC, flag, "remove the flag")
            self.assert_refused(CLANG, flag, flag)
        for flag in "-fno-honor-nans", "-fno-honor-infinities":
            self.assert_refused(CLANG, flag, flag)
        self.assert_refused(CLANG, "-Ofast -fhonor-nans", "-Ofast")
        self.assert_refused(CLANG, "-O0 -fassociative-math -fno-signed-zeros", "-fno-signed-zeros")
        if IS_X86:
            self.assert_refused(GCC, "-mno-ieee-fp", "-mno-ieee-fp")

    def test_other_precisions(self):
        for flag in ["-fsingle-precision-constant", *(["-mfpmath=387", "-mfpmath=both"] if IS_X86 else [])]:
            self.assert_refused(GCC, flag, "remove the flag")

    def test_contraction_of_constants(self):
        self.assert_refused(CLANG, "-ffp-contract=on", FUSES)

    @unittest.skipUnless(HAS_FMA, "this processor cannot fuse")
    def test_contraction(self):
        for compiler in GCC, CLANG:
            for processor in "-march=native", "":
                self.assert_refused(compiler, f"{processor} -ffp-contract=fast", FUSES)
