#!/usr/bin/env python3
"""Times the stream kernels, one launch and a small iteration against plain CUDA or OpenMP, and prints a table."""

import sys

import machine
import programs
from notes import Notes
from table import cell, markdown_table

STREAMS = ["copy", "scale", "add", "triad", "dot"]


def gigabytes_per_second(row, who):
    return row["bytes"] / row[who] / 1e6 if who in row else None


def bandwidth(rows):
    """Returns the highest GB/s that a stream kernel reached, whether Orime's or the peer's."""
    rates = [gigabytes_per_second(rows[name], who) for name in STREAMS if name in rows for who in ("orime", "plain")]
    return max(filter(None, rates), default=None)


def table_rows(device, rows):
    def line(title, row, form, figure, who="orime"):
        ours, theirs = (figure(row, each) if each in row else None for each in (who, "plain"))
        return [device, title, cell(ours, form), cell(theirs, form), cell(row.get("plain", 0) / row[who], ".1%")]

    for name, row in rows.items():
        if name in STREAMS:
            yield line(f"{name}, {row['size']:,.0f} doubles, GB/s", row, ",.1f", gigabytes_per_second)
        elif name == "jacobi":
            title = f"Jacobi, {row['sweeps']:,.0f} sweeps, µs a sweep"
            yield line(title, row, ".2f", lambda row, who: 1e3 * row[who] / row["sweeps"])
        else:
            titles = {"orime": "launch, µs", "orime_without_context": "launch with no context current, µs"}
            for who in filter(row.get, titles):
                yield line(titles[who], row, ".2f", lambda row, who: 1e3 * row[who], who)


def loops_table(results):
    rows = [line for device, rows in results.items() for line in table_rows(device, rows)]
    return markdown_table(["Device", "Workload", "Orime", "Peer", "Speed / peer's"], rows, text_columns=2)


def main():
    arguments = programs.parse_arguments(__doc__, rows=f"one of {', '.join(STREAMS)}, launch and jacobi")
    cpus, notes = machine.choose_cpus(), Notes()
    print(loops_table(programs.measure(arguments.build, "loops", arguments.devices, cpus, notes, arguments.only)))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
