"""hiprtc compiles the suite's kernels for AMD's GPUs, and their machine code keeps the bits.

ORIME_COMPILE names the program of compile_sources.cpp, ORIME_SOURCES its folder, and ORIME_LLVM_TOOLS a folder with llvm-objdump.
"""

import os
import re
import subprocess
import unittest
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TARGETS = "gfx90a", "gfx942", "gfx1100"
SOURCES = Path(os.environ["ORIME_SOURCES"])
Kernel = namedtuple("Kernel", "assembly descriptor spills")
FUSED = re.compile(r"\bv_(?:pk_|dual_)?(?:fma|mad|mac)\w*_f(?:32|64)")


def output_of(*command):
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if run.returncode != 0 or run.stdout.startswith("skipped"):
        raise RuntimeError(run.stdout)
    return run.stdout


def read_code(target):
    """For each kernel, its assembly, its descriptor's 64 bytes, and how many vector registers it spills."""
    output_of(os.environ["ORIME_COMPILE"], SOURCES, target)
    tools = Path(os.environ["ORIME_LLVM_TOOLS"])
    kernels = {}
    for file in SOURCES.glob(f"{target}_*.hsaco"):
        parts = re.split(r"(?m)^[0-9a-f]+ <(.+)>:$", output_of(tools / "llvm-objdump", "-d", f"--mcpu={target}", file))
        assembly = dict(zip(parts[1::2], parts[2::2]))
        listing = output_of(tools / "llvm-readelf", "--notes", "--dyn-syms", file)
        spills = dict(re.findall(r"(?s)\.symbol: +(\w+)\.kd.*?\.vgpr_spill_count: +(\d+)", listing))
        image = file.read_bytes()  # The descriptors lie in its first segment, where an address is also an offset.
        for address, name in re.findall(r"([0-9a-f]{16}) +64 OBJECT .* (\w+)\.kd", listing):
            kernels[name] = Kernel(assembly[name], image[int(address, 16) :][:64], int(spills[name]))
    return kernels


class Hip(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with ThreadPoolExecutor() as threads:
            cls.code = dict(zip(TARGETS, threads.map(read_code, TARGETS)))
        cls.names = sorted(f"orime_{file.stem}" for file in SOURCES.glob("*.hip"))

    def names_with(self, word, least):
        names = [name for name in self.names if word in name]
        self.assertGreaterEqual(len(names), least)
        return names

    def test_nothing_is_contracted(self):
        for target, kernels in self.code.items():
            self.assertEqual([name for name in self.names_with("unfused", 20) if FUSED.search(kernels[name].assembly)], [], target)
            self.assertTrue(any(FUSED.search(each.assembly) for each in kernels.values()), "the pattern finds no true fma")

    def test_denormals_are_kept_and_rounding_is_to_nearest(self):
        for target, kernels in self.code.items():
            for name in self.names_with("", 100):
                # Bits 12 to 19 of COMPUTE_PGM_RSRC1 are the modes of rounding and of denormals.
                modes = int.from_bytes(kernels[name].descriptor[48:52], "little") >> 12 & 0xFF
                self.assertEqual(modes, 0xF0, f"{target} {name}")

    def test_the_solver_spills_nothing_to_memory(self):
        for target, kernels in self.code.items():
            self.assertEqual([name for name in self.names_with("library", 20) if kernels[name].spills], [], target)
