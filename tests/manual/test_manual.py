"""The manual's C++ compiles, and its links lead somewhere. CXX names the compiler, and MPI_FLAGS finds mpi.h."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
CODE = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def bare(code):
    return "".join(code.split())


def own_snippets():
    """Those that no example holds word for word, by the name under which snippets.cpp.in includes them."""
    examples = [bare(path.read_text()) for path in ROOT.glob("examples/*/*.?pp")]
    for page in PAGES:
        blocks = [code for language, code in CODE.findall(page.read_text()) if language == "cpp"]
        for number, code in enumerate(blocks, 1):
            if not any(bare(code) in example for example in examples):
                yield f"{page.stem}-{number}", code


def anchors(page):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_each_snippet_compiles(self):
        setting, snippets = HERE / "snippets.cpp.in", dict(own_snippets())
        self.assertCountEqual(re.findall(r'#include "(.*)"', setting.read_text()), snippets)
        with tempfile.TemporaryDirectory() as folder:
            for name, code in snippets.items():
                Path(folder, name).write_text(code)
            command = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", f"-I{folder}", "-x", "c++", setting]
            command += ["-DORIME_LIFTED_FILE"]  # Without it, an ordinary kernel is refused for skipping the lifter.
            command += [f"-I{path}" for path in ROOT.glob("*/include")] + shlex.split(os.environ.get("MPI_FLAGS", ""))
            run = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_each_link_leads_to_a_file_and_its_heading(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!https:)([^)]+)\)", CODE.sub("", page.read_text())):
                with self.subTest(page=page.name, link=link):
                    file, _, heading = link.partition("#")
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if heading:
                        self.assertIn(heading, anchors(target))

    def test_the_reference_names_each_public_header(self):
        reference = (ROOT / "docs" / "reference.md").read_text()
        headers = [header.name for header in ROOT.glob("*/include/orime/*.hpp")]
        self.assertTrue(headers)
        self.assertEqual([name for name in headers if not re.search(rf"[`/]{name}", reference)], [])
