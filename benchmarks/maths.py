#!/usr/bin/env python3
"""Times Black-Scholes against plain CUDA or plain OpenMP, then each elementary function, and prints Markdown tables."""

import sys

import machine
from gangs import measure, parse_arguments
from layouts import markdown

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
    arguments = parse_arguments(__doc__)
    cpus = machine.choose_cpus()
    failed = []
    for name, (header, make_row) in TABLES.items():
        lines = []
        for device in arguments.devices:
            rows, succeeded = measure(arguments.build / "bin" / f"{name}_benchmark", device, cpus)
            lines += [make_row(device, *row) for row in rows.items()]
            failed += [] if succeeded else [f"{name} on {device}"]
        print(markdown(["Device", *header], lines))
    print(machine.describe(arguments.build, cpus))
    if failed:
        sys.exit(f"these benchmarks failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
