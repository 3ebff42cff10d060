#!/usr/bin/env python3
"""Times what the runtime adds to a launch and to a data region, and prints a Markdown table."""

import sys

import machine
import programs
from notes import Notes
from table import cell, markdown_table


def main():
    arguments = programs.parse_arguments(__doc__, rows="a row of the table, such as add or region_1MiB")
    cpus, notes = machine.choose_cpus(), Notes()
    results = programs.measure(arguments.build, "overheads", arguments.devices, cpus, notes, arguments.only)
    lines = [
        [f"`{name}`", *(cell(rows.get(name, {}).get("microseconds"), ",.2f") for rows in results.values())]
        for name in dict.fromkeys(name for rows in results.values() for name in rows)
    ]
    print(markdown_table(["Row", *(f"{device}, µs" for device in results)], lines))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
