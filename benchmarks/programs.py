"""Runs the programs that are built on harness/program.hpp, and parses the options that their scripts share."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from contenders import bound_threads, pinned


def add_build_option(parser):
    build = os.environ.get("ORIME_BUILD_DIR") or Path(__file__).resolve().parent.parent / "build"
    parser.add_argument("--build", type=Path, default=build, metavar="DIR", help="built with ORIME_BUILD_BENCHMARKS=ON")


def parse_arguments(description, rows=None):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("devices", nargs="+", metavar="DEVICE", help="NVIDIA's OpenCL is compared with plain CUDA")
    add_build_option(parser)
    if rows:
        parser.add_argument("--only", metavar="ROW", help=rows)
    return parser.parse_args()


def measure(build, name, devices, cpus, notes, only=None):
    """Maps each device to its rows, and each row to its figures. The lines also go to standard error."""
    results = {}
    for device in devices:
        variables = bound_threads(cpus) if device.startswith("openmp") else {}
        command = pinned(cpus, [build / "bin" / f"{name}_benchmark", *(["--only", only] if only else []), device])
        rows = results[device] = {}
        with subprocess.Popen(command, env={**os.environ, **variables}, stdout=subprocess.PIPE, text=True) as run:
            for line in run.stdout:
                print(line, end="", file=sys.stderr, flush=True)
                _, row, what, value = line.split("\t")
                rows.setdefault(row, {})[what] = float(value)
        if run.returncode != 0:
            notes.fail(f"{name}_benchmark on {device}")
    return results
