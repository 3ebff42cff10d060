"""Includes point one way: between folders, in the order of docs/architecture.md, and between units."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNTIME = "process device watch memory regions resolve proofs bind cpu jit launch graph captures api".split()
# Each folder may include those before it.
FOLDERS = [
    "core/environment",
    "core/support/",
    "core/ir/",
    "core/layout/",
    "core/lowering/",
    *(f"core/runtime/{room}/" for room in RUNTIME),
    "backends/common/",
    "backends/cuda_hip/",
    "backends/",
    "algorithms/",
    *(f"solvers/{part}/" for part in "io sparse multigrid krylov".split()),
    "distributed/",
    *(f"lifter/{part}/" for part in "llvm prepare analysis emit output driver".split()),
    "tools/",
]


def rank_of(unit):
    return next((rank for rank, folder in enumerate(FOLDERS) if unit.startswith(folder)), None)


def private_includes():
    """For each unit, which is a header with its source file, the other units that it includes."""
    graph = {}
    for top in ("core", "backends", "algorithms", "solvers", "distributed", "lifter", "tools"):
        for path in sorted((ROOT / top).rglob("*.?pp")):
            if "include" in path.relative_to(ROOT).parts:
                continue
            unit = path.relative_to(ROOT).with_suffix("").as_posix()
            for name in re.findall(r'^#include "(.*)\.hpp"', path.read_text(), re.MULTILINE):
                target = name if (ROOT / f"{name}.hpp").exists() else f"{Path(unit).parent}/{name}"
                graph.setdefault(unit, set()).add(target)
            graph.setdefault(unit, set()).discard(unit)
    return graph


class Includes(unittest.TestCase):
    graph = private_includes()

    def test_every_unit_is_in_a_known_folder(self):
        self.assertGreater(len(self.graph), 100)
        self.assertEqual([unit for unit in self.graph if rank_of(unit) is None], [])

    def test_no_folder_includes_a_later_one(self):
        edges = [(unit, target) for unit, targets in self.graph.items() for target in targets]
        self.assertEqual([(unit, target) for unit, target in edges if rank_of(target) > rank_of(unit)], [])

    def test_no_backend_includes_another(self):
        for unit, targets in self.graph.items():
            for target in targets:
                if target.startswith("backends/") and not target.startswith(("backends/common/", "backends/cuda_hip/")):
                    self.assertEqual(Path(target).parent, Path(unit).parent, f"{unit} includes {target}")

    def test_units_form_no_cycle(self):
        try:
            graphlib.TopologicalSorter(self.graph).prepare()
        except graphlib.CycleError as error:
            self.fail("these include each other: " + " <- ".join(error.args[1]))

    def test_public_headers_include_no_private_one(self):
        for path in ROOT.glob("*/include/**/*.hpp"):
            self.assertNotRegex(path.read_text(), r'#include ["<](core|backends|algorithms|solvers|distributed|lifter|tools)/', path)

    def test_the_manual_lists_the_runtime_in_this_order(self):
        page = (ROOT / "docs/architecture.md").read_text()
        self.assertEqual(re.findall(r"^\| `(\w+)/` \|", page.split("## The runtime")[1].split("\n## ")[0], re.M), RUNTIME)
