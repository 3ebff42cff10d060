#!/usr/bin/env python3
"""Times each workload under each layout on 1 GiB of records, and prints Markdown tables."""

import sys

import machine
import programs
from notes import Notes
from table import markdown_table

FIXED = ["aos", "soa", "aosoa"]
WORKLOADS = {
    "stream4": "Stream, 4 fields",
    "stream16": "Stream, 16 fields",
    "gather": "Gather",
    "alternating": "Alternating",
    "himeno": "Himeno L",
}


def by_cell(rows):
    """Maps (workload, layout, who) to a figure."""
    return {(*row.split("/"), who): figure for row, figures in rows.items() for who, figure in figures.items()}


def time_rows(results):
    for device, figures in results.items():
        plain = results.get("cuda", {}) if device.startswith("opencl") else figures
        for workload, title in WORKLOADS.items():
            ours = {layout: figures.get((workload, layout, "orime")) for layout in [*FIXED, "automatic"]}
            theirs = {layout: plain.get((workload, layout, "plain")) for layout in FIXED}
            theirs["automatic"] = figures.get((workload, "automatic", "best_fixed"))
            if any(ours.values()):
                yield [
                    device,
                    title,
                    *(f"{time:.4g}" if time else "" for time in ours.values()),
                    *(f"{theirs[layout] / time:.0%}" if time and theirs[layout] else "" for layout, time in ours.items()),
                ]


def upload_rows(results):
    for device, figures in results.items():
        for layout in (layout for layout in FIXED if ("upload", layout, "bytes") in figures):
            ratios = [figures["upload", layout, what] / figures["upload", "aos", what] for what in ("orime", "bytes")]
            yield [device, layout, f"{figures['upload', layout, 'orime']:.1f}", *(f"{ratio:.2f}" for ratio in ratios)]


def main():
    arguments = programs.parse_arguments(__doc__, rows=f"WORKLOAD[/LAYOUT], of {', '.join(WORKLOADS)}; or upload")
    cpus, notes = machine.choose_cpus(), Notes()
    measured = programs.measure(arguments.build, "layouts", arguments.devices, cpus, notes, arguments.only)
    results = {device: by_cell(rows) for device, rows in measured.items()}
    times = ["Device", "Workload", *FIXED, "automatic", *(f"{layout} / plain" for layout in FIXED), "automatic / best"]
    uploads = ["Device", "Upload as", "Milliseconds", "Time / aos", "Memory / aos"]
    print("Times are in ms per launch, and percentages are speeds.\n")
    print(markdown_table(times, time_rows(results), text_columns=2))
    print(markdown_table(uploads, upload_rows(results), text_columns=2))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
