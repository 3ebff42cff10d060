#!/usr/bin/env python3
"""Times Black-Scholes against plain CUDA or plain OpenMP, then each elementary function, and prints Markdown tables."""

import sys

import machine
import programs
from notes import Notes
from table import markdown_table

COLUMNS = ["float", "fast float", "double", "fast double"]


def price_row(device, count, figures):
    ours, plain, fast = (figures.get(who) for who in ("orime", "plain", "fast_math"))
    peer = ["plain OpenMP" if fast else "plain CUDA", f"{plain:.4g}", f"{plain / ours:.2f}×"] if plain else [""] * 3
    return [device, f"{int(count):,}", f"{ours:.4g}", *peer, f"{fast:.4g}" if fast else ""]


def function_row(device, name, figures):
    return [device, f"`{name}`", *(f"{figures[column]:.3g}" if column in figures else "failed" for column in COLUMNS)]


TABLES = {
    "black_scholes": (["Options", "Orime, ms", "Peer", "Peer, ms", "Speed / peer's", "Fast maths, ms"], price_row),
    "functions": (["Function", *(f"{column}, ns" for column in COLUMNS)], function_row),
}


def main():
    arguments = programs.parse_arguments(__doc__)
    cpus, notes = machine.choose_cpus(), Notes()
    for name, (header, make_row) in TABLES.items():
        results = programs.measure(arguments.build, name, arguments.devices, cpus, notes)
        lines = [make_row(device, *row) for device, rows in results.items() for row in rows.items()]
        print(markdown_table(["Device", *header], lines, text_columns=2))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
