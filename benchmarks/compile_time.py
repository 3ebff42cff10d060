"""Measures the time to compile the first program at -O2, beside the same program on Kokkos and in plain OpenMP."""

import os
import re
import subprocess
import time
from pathlib import Path

import machine

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 5
ORIME_FLAGS = [
    *"-ffp-contract=off -fno-trapping-math -fno-math-errno -fopenmp-simd".split(),
    *(f"-I{ROOT / folder / 'include'}" for folder in ("layouts", "core")),
]


def find_kokkos():
    """Returns Kokkos's version and compiler flags. Debian 12 has Kokkos only as a part of Trilinos."""
    prefix = Path(os.environ.get("Kokkos_ROOT", "/usr"))
    for folder in (prefix / "include" / name for name in ("", "kokkos", "trilinos")):
        if (settings := folder / "KokkosCore_config.h").exists():
            number = int(re.search(r"#define KOKKOS_VERSION (\d+)", settings.read_text())[1])
            return f"Kokkos {number // 10000}.{number // 100 % 100}", ["-fopenmp", f"-I{folder}"]
    raise RuntimeError("Kokkos is not installed: install libtrilinos-kokkos-dev, or set Kokkos_ROOT")


def seconds_to_compile(compiler, name, flags):
    source = ROOT / "benchmarks" / "compile_time" / f"{name}.cpp"
    start = time.perf_counter()
    subprocess.run([compiler, "-std=c++20", "-O2", "-w", *flags, "-c", source, "-o", os.devnull], check=True)
    return time.perf_counter() - start


def measure(build):
    compiler = machine.first_match(r"^CMAKE_CXX_COMPILER:\w+=(.+)", build / "CMakeCache.txt") or "g++"
    kokkos, kokkos_flags = find_kokkos()
    programs = {"with_orime": ORIME_FLAGS, "with_kokkos": kokkos_flags, "plain_openmp": ["-fopenmp"]}
    rounds = [[seconds_to_compile(compiler, *program) for program in programs.items()] for _ in range(ROUNDS)]
    ours, *theirs = map(min, zip(*rounds))
    return [
        {"what": "Compiling the first program", "unit": "s", "orime": ours, "peer_name": name, "peer": seconds}
        for name, seconds in zip([kokkos, "Plain OpenMP"], theirs)
    ]
