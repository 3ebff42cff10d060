#!/usr/bin/env python3
"""Times the examples' kernels and the scan against plain CUDA, CUB or plain OpenMP, and prints a Markdown table."""

import argparse
import os
import sys
from pathlib import Path

import machine
from layouts import markdown, run_benchmark

# A title, what the size counts, and the peer on a GPU.
ROWS = {
    "matrix_product": ("Tiled matrix product", "rows", "plain CUDA"),
    "nbody": ("N-body", "bodies", "plain CUDA"),
    "histogram": ("Histogram", "words", "plain CUDA"),
    "scan_int": ("Scan, int", "items", "CUB"),
    "scan_float": ("Scan, float", "items", "CUB"),
    "scan_double": ("Scan, double", "items", "CUB"),
    "launch": ("Launch", "iteration", "plain CUDA"),
    "one_thread": ("N-body", "bodies", "one CPU thread"),
    "pipeline": ("Pipeline", "floats", "one queue"),
}


def measure(program, device, cpus):
    """Maps each row to its figures, and gives whether all went well."""
    lines, succeeded = run_benchmark(program, device, cpus)
    rows = {}
    for row, what, value in lines:
        rows.setdefault(row, {})[what] = float(value)
    return rows, succeeded


def table_rows(device, rows):
    has_cuda_peers = any("fast_math" in figures for figures in rows.values())
    for name, figures in rows.items():
        title, unit, gpu_peer = ROWS[name]
        if name == "one_thread":
            figures = {**rows["nbody"], "fast_math": None, **figures}
        if "failed" in figures or "orime" not in figures:
            yield [device, title, "", "failed", "", "", "", ""]
            continue
        ours, plain, fast = (figures.get(who) for who in ("orime", "plain", "fast_math"))
        peer = ["", "", ""]
        if name in ("one_thread", "pipeline"):
            peer = [gpu_peer, f"{plain:.4g}", f"{plain / ours:,.2f}×"]
        elif plain:
            peer = [gpu_peer if has_cuda_peers else "plain OpenMP", f"{plain:.4g}", f"{plain / ours:.0%}"]
        yield [device, title, f"{figures['size']:,.0f} {unit}", f"{ours:.4g}", *peer, f"{fast:.4g}" if fast else ""]


def parse_arguments(description):
    build = os.environ.get("ORIME_BUILD_DIR") or Path(__file__).resolve().parent.parent / "build"
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("devices", nargs="+", metavar="DEVICE", help="NVIDIA's OpenCL is compared with plain CUDA")
    parser.add_argument("--build", type=Path, default=build, metavar="DIR", help="built with ORIME_BUILD_BENCHMARKS")
    return parser.parse_args()


def main():
    arguments = parse_arguments(__doc__)
    cpus = machine.choose_cpus()
    results = {device: measure(arguments.build / "bin" / "gangs_benchmark", device, cpus) for device in arguments.devices}

    header = ["Device", "Workload", "Size", "Orime, ms", "Peer", "Peer, ms", "Speed / peer's", "Fast maths, ms"]
    print(markdown(header, [line for device, (rows, _) in results.items() for line in table_rows(device, rows)]))
    print(machine.describe(arguments.build, cpus))
    failed = [device for device, (_, succeeded) in results.items() if not succeeded]
    if failed:
        sys.exit(f"the benchmark failed on {', '.join(failed)}")


if __name__ == "__main__":
    main()
