"""Code that must not compile, with its messages. CXX names the compiler, and MPI_FLAGS finds mpi.h."""

import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDES = [HERE.parents[1] / folder / "include" for folder in ("layouts", "core", "solvers", "distributed")]
MPI_FLAGS = shlex.split(os.environ.get("MPI_FLAGS", ""))
COMPILER = os.environ.get("CXX", "c++")
IS_CLANG = "clang" in subprocess.run([COMPILER, "--version"], capture_output=True, text=True, check=True).stdout


def compile_file(path, *flags):
    command = [COMPILER, "-std=c++20", "-fsyntax-only", "-ftemplate-backtrace-limit=0", *flags, "-x", "c++", path]
    command += [f"-I{folder}" for folder in INCLUDES] + (["-ferror-limit=0"] if IS_CLANG else [])
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"})


def errors_by_line(output, name):
    """Each error's text, with the lines of the file `name` that led to it."""
    errors, lines = [], set()
    for text in output.splitlines():
        own = {int(number) for number in re.findall(rf"^\S*{re.escape(name)}:(\d+):", text)}
        if " error: " in text:
            # g++ lists the instantiations before an error, and clang after it.
            errors.append((text.split(" error: ", 1)[1], own | lines))
            lines = set()
        elif "required from" in text:
            lines |= own
        elif re.search("in instantiation of|in expansion of macro|while substituting", text) and errors:
            errors[-1][1].update(own)
    return errors


class CompileErrors(unittest.TestCase):
    def test_the_first_error_of_each_mistake_names_its_remedy(self):
        self.check_refusals(HERE / "refused.cpp", 20)

    def test_the_first_error_of_each_mistake_with_records_names_its_remedy(self):
        self.check_refusals(HERE / "refused_records.cpp", 15)

    def test_the_first_error_of_each_mistake_with_gangs_names_its_remedy(self):
        self.check_refusals(HERE / "refused_gangs.cpp", 8)

    def test_the_first_error_of_each_mistake_with_ordinary_kernels_names_its_remedy(self):
        self.check_refusals(HERE / "refused_ordinary.cpp", 4)

    def check_refusals(self, source, fewest):
        lines = source.read_text().splitlines()
        marks = [(k, line.split("// error: ")[1]) for k, line in enumerate(lines, 1) if "// error: " in line]
        self.assertGreater(len(marks), fewest)
        errors = errors_by_line(compile_file(source).stderr, source.name)
        for (first, remedy), (last, _) in zip(marks, marks[1:] + [(len(lines), "")]):
            with self.subTest(line=first):
                found = [text for text, places in errors if any(first < place < last for place in places)]
                self.assertTrue(found, "it compiles")
                self.assertIn(remedy, found[0])

    def test_the_remedies_compile(self):
        run = compile_file(HERE / "accepted.cpp")
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_the_names_of_c_headers_do_not_clash(self):
        run = compile_file(HERE / "accepted_beside_c.cpp", "-std=gnu++20")
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_flags_that_change_results_are_refused(self):
        # clang announces no other part of -ffast-math to the code.
        parts = [] if IS_CLANG else ["-funsafe-math-optimizations", "-freciprocal-math", "-fno-signed-zeros"]
        for flag in ["-ffast-math", "-Ofast", "-ffinite-math-only", *parts]:
            with self.subTest(flag):
                run = compile_file(HERE / "accepted.cpp", flag, "-Wfatal-errors")
                self.assertNotEqual(run.returncode, 0)
                self.assertIn("remove the flag", run.stderr)

    def test_each_public_header_compiles_alone(self):
        folders = INCLUDES if MPI_FLAGS else INCLUDES[:-1]
        headers = [header for folder in folders for header in folder.rglob("*.hpp") if "detail" not in header.relative_to(folder).parts]
        self.assertTrue(headers)
        for header in headers:
            with self.subTest(header.name):
                run = compile_file(header, *MPI_FLAGS)
                self.assertEqual(run.returncode, 0, run.stderr)
