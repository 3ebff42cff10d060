"""One program prints the same hashes whichever compiler built it, for whichever processor. See compilers.cmake."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().with_name("print_hashes.cpp")


def setting(name):
    return os.environ[name].splitlines()


class SameHashes(unittest.TestCase):
    def output_of(self, *command, **settings):
        run = subprocess.run(command, env={**os.environ, **settings}, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def test_every_build_and_device_prints_the_same(self):
        hashes = {}
        with tempfile.TemporaryDirectory() as scratch:
            compiled, program = f"{scratch}/hashes.o", f"{scratch}/hashes"
            for compiler in setting("ORIME_COMPILERS"):
                for processor in [], ["-march=native"]:
                    flags = ["-std=c++20", "-O3", "-fPIE", *processor, *setting("ORIME_COMPILE_FLAGS")]
                    self.output_of(compiler, *flags, "-c", SOURCE, "-o", compiled)
                    self.output_of(os.environ["CXX"], compiled, *setting("ORIME_LINK_FLAGS"), "-o", program)
                    # Compilers may trace in different orders, so the other devices see each of them too.
                    for device in {"openmp", *os.environ["ORIME_TEST_DEVICES"].split()}:
                        hashes[" ".join([compiler, *processor, device])] = self.output_of(program, ORIME_DEVICE=device)

        expected = next(iter(hashes.values()))
        self.assertRegex(expected, r"\A([0-9a-f]{16} .+\n)+\Z")
        for build, printed in hashes.items():
            with self.subTest(build):
                self.assertEqual(printed, expected)
