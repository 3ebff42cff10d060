"""What the lifter cannot carry over stops the build. ORIME_LIFTER is orime-c++, and ORIME_CLANG its clang."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = Path(__file__).with_name("refused.cpp")
FLAGS = ["-std=c++20", "-w", *(f"-I{path}" for path in ROOT.glob("*/include"))]
CLANGS = [os.environ[name] for name in ("ORIME_CLANG", "ORIME_NEWEST_CLANG") if name in os.environ]


class Refusals(unittest.TestCase):
    def lift(self, clang):
        with tempfile.TemporaryDirectory() as folder:
            listing, output = Path(folder, "list"), Path(folder, "refused.o")
            listing.write_text(f"{SOURCE}\n")
            command = [os.environ["ORIME_LIFTER"], "--launch", clang, listing, clang, *FLAGS, "-c", SOURCE, "-o", output]
            run = subprocess.run(command, capture_output=True, text=True)
            self.assertEqual((run.returncode, output.exists()), (1, False), run.stderr)
        return run.stderr

    def test_each_refusal_has_the_users_line_the_calls_and_a_remedy(self):
        for clang in CLANGS:
            text = self.lift(clang)
            refusals = re.findall(r"^(\S+: error: .*\n(?:\S+: note: .*\n)*note: .+)", text, re.M)
            self.assertEqual(len(refusals), SOURCE.read_text().count(".run("), text)
            for number, line in enumerate(SOURCE.read_text().splitlines(), 1):
                for kind, part in re.findall(r"// (refused|noted|anywhere): (.*)", line):
                    place = {"refused": f":{number}: error", "noted": f":{number}: note", "anywhere": ""}[kind]
                    with self.subTest(clang=clang, line=number):
                        self.assertTrue(any(place in each and part in each for each in refusals), text)

    def test_a_file_that_skips_the_lifter_does_not_build(self):
        source = "#include <orime/loop.hpp>\nvoid f(double* x) { orime::loop(1).run([=](int i) { x[i] = 0; }); }"
        run = subprocess.run([os.environ["CXX"], *FLAGS, "-fsyntax-only", "-x", "c++", "-"], input=source, capture_output=True, text=True)
        self.assertIn("name this file in orime_kernel_sources", run.stderr)
        self.assertNotEqual(run.returncode, 0)

    def test_a_compiler_that_is_not_clang_is_named(self):
        self.assertIn("true is not clang", self.lift("true"))
