#!/usr/bin/env python3
"""Times the two example applications against their OpenMP twins, and the sorts and scatter-adds against their peers."""

import sys

import machine
import programs
from notes import Notes
from table import cell, markdown_table

TITLES = {
    "flow": "Flow, 1,024² cells",
    "molecules": "Molecules, 108,000 atoms",
    "sort_u32": "Sort of `uint32_t`",
    "sort_f32": "Sort of `float`",
    "sort_u64": "Sort of `uint64_t`",
    "sort_f64": "Sort of `double`",
    "sort_pairs": "Sort of `uint32_t` with values",
    "assembly": "Scatter-add, assembly",
    "deposition": "Scatter-add, deposition",
}


def table(results, header, columns, peer):
    """The last column is the time in the first of `columns`, over the peer's."""
    rows = [
        [device, TITLES[name], *(cell(row.get(who, 0), ".3g") for who in [*columns, peer])]
        + [cell(row[columns[0]] / row[peer] if peer in row else 0, ".2f")]
        for device, found in results.items()
        for name, row in found.items()
    ]
    return markdown_table(["Device", *header], rows, text_columns=2)


def main():
    arguments = programs.parse_arguments(__doc__)
    cpus, notes = machine.choose_cpus(), Notes()
    steps, calls = (programs.measure(arguments.build, name, arguments.devices, cpus, notes) for name in ("applications", "algorithms"))
    print(table(steps, ["Application", "Orime, ms", "In aos", "In soa", "OpenMP, ms", "Time / OpenMP's"], ["automatic", "aos", "soa"], "openmp"))
    print(table(calls, ["Algorithm", "Orime, ms", "Peer, ms", "Time / peer's"], ["orime"], "peer"))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
