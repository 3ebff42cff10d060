"""The examples in the public headers' comments compile. CXX names the compiler, and MPI_FLAGS finds mpi.h."""

import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MPI_FLAGS = shlex.split(os.environ.get("MPI_FLAGS", ""))
EXAMPLE = re.compile(r"/// \\code\n(.*?) */// \\endcode", re.S)
# What docs/site/api.dox says that the examples take for granted.
SETTING = """
#include <orime/bicgstab.hpp>
#include <orime/cg.hpp>
#include <orime/orime.hpp>
#ifdef HAS_MPI
#include <orime/mpi.hpp>
#endif
#include <cmath>
#include <iostream>
std::size_t n = 1024;
std::vector<double> x(n), y(n);
"""


def examples():
    """Yields each example as a function or, if it declares a record, as it is. Errors name the header's own line."""
    for header in sorted(ROOT.glob("*/include/orime/**/*.hpp")):
        text = header.read_text()
        for found in EXAMPLE.finditer(text):
            line = text.count("\n", 0, found.start(1)) + 1
            code = f'#line {line} "{header}"\n' + re.sub(r"^ */// ?", "", found[1], flags=re.M)
            if "ORIME_RECORD" in code:
                yield code
            elif MPI_FLAGS or "orime::mpi" not in code:
                yield f"void example_{header.parent.name}_{header.stem}_{line}() {{\n{code}}}\n"


class HeaderExamples(unittest.TestCase):
    def test_each_example_compiles(self):
        code = "".join(examples())
        self.assertIn("orime::loop", code)
        command = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-x", "c++", "-", *MPI_FLAGS]
        command += ["-DORIME_LIFTED_FILE"]  # Without it, an ordinary kernel is refused for skipping the lifter.
        command += [f"-I{path}" for path in ROOT.glob("*/include")]
        run = subprocess.run(command, input=SETTING + code, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stderr)
