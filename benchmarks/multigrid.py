#!/usr/bin/env python3
"""Times CG with multigrid, beside Jacobi on each device and beside hypre on the CPU."""

import json
import sys
from statistics import geometric_mean

import machine
import programs
from contenders import capture, capture_ranks, failure_of, pinned, threads_for
from notes import Notes, progress
from table import cell, markdown_table

# Each problem, and the same with an eighth of the rows.
FINITE_ELEMENTS = {"poisson:80": "poisson:40", "neumann:76": "neumann:38", "jump:80": "jump:40", "elast:28": "elast:14"}
ON_GPU = {**FINITE_ELEMENTS, "stencil7:256": "stencil7:128"}


def lines_of(run, what, notes):
    progress(run.stdout.rstrip())
    if failure := failure_of(run):
        notes.fail(f"{what}: {failure}")
    return [json.loads(line) for line in run.stdout.splitlines()]


def row_for(build, device, problem, cpus, notes):
    """Gives the cells, and the speed over hypre's best configuration."""

    def orime(variant, name):
        command = pinned(cpus, [build / "bin" / "multigrid_benchmark", device, variant, name])
        return lines_of(capture(command, threads_for([device], cpus)), f"{name} on {device}", notes)

    runs = orime("multigrid", problem) + orime("multigrid", ON_GPU[problem]) + orime("jacobi", problem)
    if len(runs) < 3:
        return None, 0
    own, small, jacobi = runs
    on_cpu, peer, hypre = device.startswith("openmp"), build / "bin" / "hypre_multigrid", []
    if on_cpu and peer.exists():
        hypre = lines_of(capture_ranks([[peer, problem]] * len(cpus), cpus), f"hypre on {problem}", notes)
    best = min((run["set_up"] + run["solve"] for run in hypre), default=0)
    speed = best / (own["set_up"] + own["solve"])
    times = own["set_up"], own["solve"], jacobi["set_up"] + jacobi["solve"], best
    ratios = speed, own["small_update"] / own["set_up"], own["update"] / own["set_up"], jacobi["small_update"] / jacobi["set_up"]
    memory = own["host_bytes"] / jacobi["host_bytes"] if on_cpu else 0
    cells = [device, problem, f"{own['rows']:,}", f"{own['iterations']} ({small['iterations']})"]
    return cells + [cell(1e3 * time, ",.0f") for time in times] + [cell(each, ".2f") for each in (*ratios, memory)], speed


def main():
    arguments = programs.parse_arguments(__doc__, rows="one problem, such as poisson:80")
    cpus, notes, rows = machine.choose_cpus(), Notes(), []
    for device in arguments.devices:
        problems = [arguments.only] if arguments.only else FINITE_ELEMENTS if device.startswith("openmp") else ON_GPU
        found = [row_for(arguments.build, device, problem, cpus, notes) for problem in problems]
        rows += [cells for cells, _ in found if cells]
        if all(speeds := [speed for _, speed in found]):
            notes.add(f"{device} is {geometric_mean(speeds):.2f} times as fast as hypre, as a geometric mean")
    header = ["Device", "Problem", "Rows", "Iterations", "Set-up, ms", "Solve, ms", "Jacobi, both, ms", "hypre, both, ms"]
    header += ["Speed / hypre's", "Small update / set-up", "Large update / set-up", "Update / set-up, Jacobi", "Memory / Jacobi's"]
    print(markdown_table(header, rows, text_columns=2))
    print(machine.describe(arguments.build, cpus))
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
