#!/usr/bin/env python3
"""Measures what the performance targets need, writes it as JSON for report.py, and prints this machine's tables.

The exit code is 1 if a part failed. The file is written after each part, so what was measured before is kept."""

import argparse
import importlib
import json
import sys
import time
from dataclasses import asdict
from pathlib import Path

import cg
import cg_command
import machine
import programs
import report
from contenders import capture, failure_of
from notes import Notes, progress

FIRST_RUN_PROBLEMS = ["stencil7:16", "stencil7:100"]


def time_cg(kind, devices, arguments, notes):
    results = cg.measure(cg.SUITES[kind], devices, arguments, notes)
    return {name: [asdict(each) for each in found] for name, found in results.items()}


def time_loops(kind, devices, arguments, notes):
    return programs.measure(arguments.build, "loops", devices, arguments.cpus, notes)


def profile_kernels(kind, devices, arguments, notes):
    suite = cg.SUITES[kind]
    problems = [name for name in arguments.problems or suite.large if ":" in name]
    return cg_command.profile_kernels(arguments.build, problems, devices[0], arguments.cpus, notes)


def time_first_runs(kind, devices, arguments, notes):
    return cg_command.time_first_runs(arguments.build, FIRST_RUN_PROBLEMS, devices[0], arguments.cpus, notes)


def from_module(name):
    """The module is imported only when its part runs, because it may need packages that the other parts do not."""
    return lambda kind, devices, arguments, notes: importlib.import_module(name).measure(arguments.build)


PARTS = {
    "gpu_cg": time_cg,
    "gpu_loops": time_loops,
    "gpu_kernels": profile_kernels,
    "gpu_first_run": time_first_runs,
    "cpu_cg": time_cg,
    "cpu_loops": time_loops,
    "cpu_kernels": profile_kernels,
    "cpu_reading": from_module("reading"),
    "cpu_compile_time": from_module("compile_time"),
}


def kind_of(part):
    return part.partition("_")[0]


def find_gpus(build):
    listing = capture([build / "bin" / "orime", "devices", "--json"], {})
    if failure := failure_of(listing):
        sys.exit(f"`orime devices` failed with {failure}")
    gpus = [device["name"] for device in json.loads(listing.stdout)["devices"] if device["kind"] == "gpu"]
    return [name for name, listed in {"cuda": "cuda:0", "opencl:0": "opencl:0"}.items() if listed in gpus]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"gpu, cpu, or any of {', '.join(PARTS)} (default: all that can run)")
    add("--out", type=Path, metavar="FILE", help="default: benchmark.json in the build folder")
    add("--gpus", nargs="+", metavar="NAME", help="Orime's devices for the gpu parts (default: cuda and opencl:0)")
    arguments = cg.parse_arguments(parser)
    for name in arguments.parts:
        if name not in [*PARTS, *cg.SUITES]:
            parser.error(f"there is no part called {name}")
    if not (arguments.build / "bin" / "orime").exists():
        parser.error(f"there is no bin/orime in {arguments.build}; scripts/benchmark builds it")
    arguments.out = arguments.out or arguments.build / "benchmark.json"
    return arguments


def main():
    arguments = parse_arguments()
    devices = {"gpu": arguments.gpus or find_gpus(arguments.build), "cpu": ["openmp"]}
    wanted = arguments.parts or [kind for kind in devices if devices[kind]]
    if not arguments.parts and not devices["gpu"]:
        progress("skipped the gpu parts: `orime devices` lists no GPU")
    run = {
        "machine": {
            "gpu": machine.describe_nvidia_gpu() if devices["gpu"] else None,
            "cpu": machine.describe_cpu(),
            "threads": len(arguments.cpus),
            "build": machine.describe_build(arguments.build),
        },
        "parts": {},
    }
    failed = False
    for part in (part for part in PARTS if part in wanted or kind_of(part) in wanted):
        notes, figures, start, kind = Notes(), None, time.perf_counter(), kind_of(part)
        try:
            if not devices[kind]:
                raise RuntimeError("`orime devices` lists no GPU")
            figures = PARTS[part](kind, devices[kind], arguments, notes)
        except (Exception, SystemExit) as failure:  # The other parts must still be run.
            notes.fail(f"{part}: {type(failure).__name__}: {failure}")
        run["parts"][part] = {"figures": figures, "notes": notes.lines}
        arguments.out.write_text(json.dumps(run, indent=1) + "\n")
        progress(f"{part} took {time.perf_counter() - start:.0f} s")
        failed |= notes.failed
    print(report.page(report.join([run])))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
