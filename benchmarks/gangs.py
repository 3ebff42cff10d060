#!/usr/bin/env python3
"""Times the examples' kernels and the scan against plain CUDA, CUB or plain OpenMP, and prints a Markdown table."""

import sys

import machine
import programs
from notes import Notes
from table import markdown_table

# Each row has a title, the unit of its size, and the name of its peer on a GPU.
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


def table_rows(device, rows):
    has_cuda_peers = any("fast_math" in figures for figures in rows.values())
    for name, figures in rows.items():
        title, unit, gpu_peer = ROWS[name]
        if name == "one_thread":
            figures = {**rows.get("nbody", {}), "fast_math": None, **figures}
        if "orime" not in figures:
            continue
        ours, plain, fast = (figures.get(who) for who in ("orime", "plain", "fast_math"))
        peer = ["", "", ""]
        if name in ("one_thread", "pipeline"):
            peer = [gpu_peer, f"{plain:.4g}", f"{plain / ours:,.2f}×"]
        elif plain:
            peer = [gpu_peer if has_cuda_peers else "plain OpenMP", f"{plain:.4g}", f"{plain / ours:.0%}"]
        yield [device, title, f"{figures['size']:,.0f} {unit}", f"{ours:.4g}", *peer, f"{fast:.4g}" if fast else ""]


def main():
    arguments = programs.parse_arguments(__doc__, rows=f"one of {', '.join(ROWS)}")
    cpus, notes = machine.choose_cpus(), Notes()
    results = programs.measure(arguments.build, "gangs", arguments.devices, cpus, notes, arguments.only)
    header = ["Device", "Workload", "Size", "Orime, ms", "Peer", "Peer, ms", "Speed / peer's", "Fast maths, ms"]
    lines = [line for device, rows in results.items() for line in table_rows(device, rows)]
    print(markdown_table(header, lines, text_columns=2))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
