#!/usr/bin/env python3
"""Measures the solvers and grids over MPI ranks: their speed against peers, memory, scaling, halos, and a model of many GPUs."""

import argparse
import json
import sys
from pathlib import Path
from statistics import geometric_mean

import machine
from contenders import Petsc, bound_threads, capture, capture_ranks, failure_of, pinned
from multigrid import FINITE_ELEMENTS
from programs import add_build_option
from ranks_model import SIDE, model_table
from table import markdown_table

LARGE = ["stencil7:100", "stencil27:100", "mesh1:100", "mesh3:50"]
# This prefix runs a command, and adds its peak of resident memory, in KiB, to standard error.
MEASURED = [
    sys.executable,
    "-c",
    "import os, sys; _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0);"
    "os.write(2, b'peak %d\\n' % usage.ru_maxrss); sys.exit(status != 0)",
]


def checked(run):
    if failure := failure_of(run):
        sys.exit(failure)
    return run


class Solves:
    """Times solves, and stops if two of one problem differ in their bits."""

    def __init__(self, build, rtol="1e-8"):
        self.build = build
        self.rtol = rtol
        self.hashes = {}

    def command(self, problem, device="openmp", repeat=3):
        options = ["--device", device, "--json", "--repeat", str(repeat), "--rtol", self.rtol]
        return [self.build / "bin" / "orime", "cg", problem, *options]

    def microseconds(self, problem, run):
        report = json.loads(checked(run).stdout)
        if self.hashes.setdefault(problem, report["solution_hash"]) != report["solution_hash"]:
            sys.exit(f"{problem}: the bits differ on {report['ranks']} ranks")
        return 1e6 * report["solve_seconds"] / report["iterations"]

    def on_threads(self, problem, cpus, device="openmp", repeat=3):
        return self.microseconds(problem, capture(pinned(cpus, self.command(problem, device, repeat)), bound_threads(cpus)))

    def on_ranks(self, problem, cpus, devices=None, repeat=3):
        commands = [self.command(problem, device, repeat) for device in devices or ["openmp"] * len(cpus)]
        return self.microseconds(problem, capture_ranks(commands, cpus))


def peers(solves, arguments):
    cpus, petsc = machine.choose_cpus(2), Petsc(solves.build)

    def on_petsc(problem):
        if petsc.why_missing():
            return float("nan")
        found, failure = petsc.measure(problem, cpus, False)
        return sys.exit(failure) if failure else min(each.us_per_iteration for each in found)

    rows = []
    for problem in LARGE:
        rounds = [(on_petsc(problem), solves.on_threads(problem, cpus), solves.on_ranks(problem, cpus)) for _ in range(arguments.rounds)]
        theirs, threads, ranks = map(min, zip(*rounds))
        rows.append([problem, theirs, threads, ranks, theirs / ranks, ranks / threads])
    cells = [[row[0], *(f"{time:,.0f}" for time in row[1:4]), *(f"{ratio:.2f}" for ratio in row[4:])] for row in rows]
    cells.append(["**Geometric mean**", "", "", "", *(f"**{geometric_mean(row[k] for row in rows):.2f}**" for k in (4, 5))])
    return markdown_table(["Problem", "PETSc, 2 ranks", "Orime, 2 threads", "Orime, 2 ranks", "PETSc / ranks", "Ranks / threads"], cells)


def lines_of(solves, program, *words, cpus=None, prefix=()):
    cpus = cpus or machine.choose_cpus(1)
    run = capture_ranks([[*prefix, solves.build / "bin" / program, *map(str, words)]] * len(cpus), cpus)
    return [json.loads(line) for line in checked(run).stdout.splitlines()]


def multigrid(solves, arguments):
    cpus = machine.choose_cpus()

    def best(program, problem):
        runs = [run for _ in range(arguments.rounds) for run in lines_of(solves, program, problem, cpus=cpus, prefix=["env", "ORIME_DEVICE=openmp"])]
        return min(runs, key=lambda run: run["set_up"] + run["solve"])

    rows, speeds = [], []
    for problem in FINITE_ELEMENTS:
        ours, theirs = best("ranks_multigrid_benchmark", problem), best("hypre_multigrid", problem)
        speeds.append((theirs["set_up"] + theirs["solve"]) / (ours["set_up"] + ours["solve"]))
        rows.append([problem, *(f"{1e3 * run[part]:,.0f}" for run in (ours, theirs) for part in ("set_up", "solve")), f"{speeds[-1]:.2f}"])
    rows.append(["**Geometric mean**", "", "", "", "", f"**{geometric_mean(speeds):.2f}**"])
    return markdown_table([f"Problem, on {len(cpus)} ranks", "Set-up, ms", "Solve, ms", "hypre's set-up, ms", "hypre's solve, ms", "Speed / hypre's"], rows)


def halos(solves, _):
    counts = (6, 16, 64, 256)
    rows = []
    for grid, mesh in zip(*(lines_of(solves, "halos_benchmark", *problem, *counts) for problem in (("grid", 256), ("mesh", 80)))):
        sizes = [grid["faces"], grid["all"], mesh["rows"], mesh["graph"], mesh["metis"]]
        rows.append([str(grid["ranks"]), *(f"{size['halo']:,}" for size in sizes), f"{mesh['graph']['halo'] / mesh['metis']['halo']:.2f}"])
    return markdown_table(["Ranks", "Grid, faces", "With edges and corners", "Mesh, by rows", "By graph", "METIS's own parts", "Graph / METIS"], rows)


def sweeps(solves, arguments):
    rows = []
    for device in dict.fromkeys(["openmp", arguments.device]):
        for side in (256, 512):
            (found,) = lines_of(solves, "sweeps_benchmark", side, prefix=["env", f"ORIME_DEVICE={device}"])
            rows.append([device, f"{side}³", *(f"{found[kind][k]:,}" for k in (0, 1) for kind in ("grid", "alone"))])
    return markdown_table(["Device", "Grid", "Sweep, µs", "In `orime::loop`", "With a sum, µs", "In `orime::loop`"], rows, text_columns=2)


def memory(solves, arguments):
    def peak(run):
        return max(int(line.split()[1]) for line in checked(run).stderr.splitlines() if line.startswith("peak ")) * 1024 / 1e6

    rows = []
    for problem in LARGE + arguments.files:
        command = [*MEASURED, *Solves(solves.build, rtol="0.1").command(problem, repeat=1)]
        alone, shared = peak(capture(command, {})), peak(capture_ranks([command] * 4, machine.choose_cpus(4)))
        rows.append([Path(problem).name, f"{alone:,.0f}", f"{shared:,.0f}", f"{shared / alone:.0%}"])
    return markdown_table(["Problem", "One process, MB", "The largest of 4 ranks, MB", "Share"], rows)


def scaling(solves, _):
    solves = Solves(solves.build, rtol="1e-2")
    strong, rows, first = "stencil27:128", [], None
    for count in (count for count in (1, 2, 4, 8, 16) if count <= len(machine.choose_cpus(16))):
        cpus, side = machine.choose_cpus(count), round(80 * count ** (1 / 3))
        fixed, threads = solves.on_ranks(strong, cpus, repeat=2), solves.on_threads(strong, cpus, repeat=2)
        grown = solves.on_ranks(f"stencil27:{side}", cpus, repeat=2)
        first = first or (fixed, grown / side**3)
        efficiency = first[1] * side**3 / count / grown
        rows.append([str(count), f"{fixed:,.0f}", f"{first[0] / fixed:.1f}×", f"{threads:,.0f}", f"stencil27:{side}", f"{grown:,.0f}", f"{efficiency:.0%}"])
    return markdown_table(["Ranks", f"{strong}, µs", "Speed-up", "As many threads, µs", "Grown problem", "µs", "Efficiency"], rows)


def model(solves, arguments):
    cpus, device = machine.choose_cpus(2), arguments.device
    lines = checked(capture_ranks([[solves.build / "bin" / "links_benchmark", device]] * 2, cpus)).stdout.splitlines()
    measured = {name: float(value) for name, value in map(str.split, lines)}
    measured["us_per_row"] = solves.on_threads("stencil7:256", machine.choose_cpus(), device) / 256**3
    # This problem is so small that only the fixed cost of an iteration is left.
    measured["fixed_us"] = solves.on_ranks("stencil7:8", cpus, [device, "openmp"], repeat=20)
    return model_table(lines_of(solves, "halos_benchmark", "grid", SIDE, 16, 64, 256, 1024), **measured)


PARTS = {part.__name__: part for part in (peers, multigrid, halos, sweeps, memory, scaling, model)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    add_build_option(parser)
    parser.add_argument("--rounds", type=int, default=3, help="of the comparison with peers")
    parser.add_argument("--files", nargs="*", default=[], help="more matrices, for the table of memory")
    parser.add_argument("--device", default="cuda", help="the GPU of the model and the sweeps")
    arguments = parser.parse_args()
    solves = Solves(arguments.build.resolve())
    for part in arguments.parts:
        print(PARTS[part](solves, arguments), flush=True)
    print(machine.describe(arguments.build, machine.choose_cpus()))


if __name__ == "__main__":
    main()
