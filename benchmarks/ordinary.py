#!/usr/bin/env python3
"""Times ordinary kernels against their traced twins and plain CUDA, and their builds against plain OpenMP's."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import machine
import programs
from compile_time import ORIME_FLAGS
from notes import Notes
from table import cell, markdown_table

TITLES = {
    "triad": "Triad",
    "dot": "Dot product",
    "stencil": "7-point stencil",
    "product": "CSR product",
    "nbody": "N-body",
    "black_scholes": "Black-Scholes",
    "launch": "One iteration",
}
LOOP = "y[i] += a * x[i] + #;"
BRANCH = "if (x[i] > #) y[i] = a * std::sqrt(x[i]); else y[i] -= x[i];"
STENCIL = "if (i > 0 && i < n - 1) y[i] = a * (x[i - 1] + x[i + 1]) - # * x[i];"
ROW = "double s = #; for (int k = start[i]; k < start[i + 1]; ++k) s += a * x[k]; y[i] = s;"
SUM = "x[i] * y[i] + #"


def times_table(results):
    rows = [
        [device, TITLES[name], *(cell(1e3 * row.get(who, 0), ",.2f") for who in ("ordinary", "traced", "plain"))]
        + [cell(row["ordinary"] / row["traced"], ".2f"), cell(row.get("plain", 0) / row["ordinary"], ".0%")]
        for device, found in results.items()
        for name, row in found.items()
    ]
    header = ["Device", "Workload", "Ordinary, µs", "Traced, µs", "CUDA, µs", "Time / traced", "Speed / CUDA's"]
    return markdown_table(header, rows, text_columns=2)


def function(number, body, is_orime):
    is_sum = body.startswith("x[")
    if is_orime:
        loop = f"t = orime::loop(n).sum([&](int i) {{ return {body}; }}).get();" if is_sum else f"orime::loop(n).run([&](int i) {{ {body} }});"
    else:
        loop = f"#pragma omp parallel for {'reduction(+ : t)' * is_sum}\nfor (int i = 0; i < n; ++i) {{ {f't += {body};' if is_sum else body} }}"
    parameters = "int n, double a, const std::vector<int>& start, const std::vector<double>& x, std::vector<double>& y"
    return f"double f{number}({parameters}) {{\ndouble t = 0;\n{loop}\nreturn t;\n}}\n"


def many_kernels(count):
    return [(LOOP, BRANCH, STENCIL, ROW, SUM)[k % 5].replace("#", str(k)) for k in range(count)]


def long_kernel(lines):
    steps = ("s = s * a + x[i + #];", "if (s > #) s -= x[i];", "u += s / (# + u * u);", "s = std::min(s, u + #);")
    return ["double s = 0, u = 1;\n" + "\n".join(steps[k % 4].replace("#", str(k)) for k in range(lines)) + "\ny[i] = s + u;"]


def seconds_to_build(build, bodies, is_orime, rounds):
    clang = machine.first_match(r"^ORIME_CLANG:\w+=(.+)", build / "CMakeCache.txt")
    with tempfile.TemporaryDirectory() as folder:
        source, listing = Path(folder) / "kernels.cpp", Path(folder) / "list"
        headers = ["orime/orime.hpp"] * is_orime + ["algorithm", "cmath", "vector"]
        source.write_text("".join(f"#include <{name}>\n" for name in headers) + "".join(function(*each, is_orime) for each in enumerate(bodies)))
        listing.write_text(f"{source}\n")
        start = [build / "bin" / "orime-c++", "--launch", clang, listing, clang, *ORIME_FLAGS] if is_orime else [clang, "-fopenmp"]
        times = []
        for _ in range(rounds):
            begin = time.perf_counter()
            subprocess.run([*start, "-std=c++20", "-O2", "-w", "-c", source, "-o", os.devnull], check=True)
            times.append(time.perf_counter() - begin)
    return min(times)


def builds_table(build):
    files = {f"{count} kernels": many_kernels(count) for count in (10, 50, 100)}
    files |= {f"A kernel of {lines:,} lines": long_kernel(lines) for lines in (500, 1000, 2000)}
    rows = [
        [name, *(f"{seconds_to_build(build, bodies, is_orime, 5 if len(bodies) == 10 else 1):.2f}" for is_orime in (True, False))]
        for name, bodies in files.items()
    ]
    return markdown_table(["File", "Ordinary kernels, s", "OpenMP, s"], rows)


def main():
    arguments = programs.parse_arguments(__doc__, rows=f"one of {', '.join(TITLES)} and build")
    cpus, notes = machine.choose_cpus(), Notes()
    if arguments.only != "build":
        print(times_table(programs.measure(arguments.build, "ordinary", arguments.devices, cpus, notes, arguments.only)))
    if arguments.only in (None, "build"):
        print(builds_table(arguments.build))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
