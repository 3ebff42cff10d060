#!/usr/bin/env python3
"""Times workload x layout x device on 1 GiB of records, and prints Markdown tables. Progress goes to standard error."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import machine
from contenders import bound_threads, pinned

FIXED = ["aos", "soa", "aosoa"]
WORKLOADS = {
    "stream4": "Stream, 4 fields",
    "stream16": "Stream, 16 fields",
    "gather": "Gather",
    "alternating": "Alternating",
    "himeno": "Himeno L",
}


def run_benchmark(program, device, cpus, only=None):
    """Gives its tab-separated lines without the device, which also go to standard error, and whether all went well."""
    variables = bound_threads(cpus) if device.startswith("openmp") else {}
    command = pinned(cpus, [program, *(["--only", only] if only else []), device])
    lines = []
    with subprocess.Popen(command, env={**os.environ, **variables}, stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout:
            print(line, end="", file=sys.stderr, flush=True)
            lines.append(line.split("\t")[1:])
    return lines, run.returncode == 0


def measure(program, device, cpus, only):
    """Maps (workload, layout, who) to a figure, and gives whether all went well."""
    lines, succeeded = run_benchmark(program, device, cpus, only)
    return {tuple(key): float(value) for *key, value in lines}, succeeded


def markdown(header, rows):
    lines = [header, ["---", "---"] + ["---:"] * (len(header) - 2), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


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
    build = os.environ.get("ORIME_BUILD_DIR") or Path(__file__).resolve().parent.parent / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="+", metavar="DEVICE", help="an OpenCL GPU is compared with cuda's plain kernels")
    parser.add_argument("--build", type=Path, default=build, metavar="DIR", help="built with ORIME_BUILD_BENCHMARKS")
    parser.add_argument("--only", metavar="WORKLOAD[/LAYOUT]", help=f"one of {', '.join(WORKLOADS)} and upload")
    arguments = parser.parse_args()
    cpus = machine.choose_cpus()
    program = arguments.build / "bin" / "layouts_benchmark"
    runs = {device: measure(program, device, cpus, arguments.only) for device in arguments.devices}
    results = {device: figures for device, (figures, _) in runs.items()}

    against_plain = [f"{layout} / plain" for layout in FIXED]
    print("Milliseconds per launch, and then speeds as ratios.\n")
    print(markdown(["Device", "Workload", *FIXED, "automatic", *against_plain, "automatic / best"], time_rows(results)))
    print(markdown(["Device", "Upload as", "Milliseconds", "Time / aos", "Memory / aos"], upload_rows(results)))
    print(machine.describe(arguments.build, cpus))
    failed = [device for device, (_, succeeded) in runs.items() if not succeeded]
    if failed:
        sys.exit(f"the benchmark failed on {', '.join(failed)}")


if __name__ == "__main__":
    main()
