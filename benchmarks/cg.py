#!/usr/bin/env python3
"""Times Orime's CG beside its peers and prints a Markdown table. Progress goes to standard error.

The exit code is 1 if a run failed or the contenders disagreed. A missing peer or matrix is only announced."""

import argparse
import os
import sys
from collections import namedtuple
from pathlib import Path

import machine
from contenders import Eigen, Orime, Petsc, RunFailed, Vendor
from table import markdown_table

Suite = namedtuple("Suite", "peers device rounds problems")
SUITES = {
    # A GPU's times are steady, and every round generates the large problems again.
    "gpu": Suite(
        peers=[Vendor],
        device="cuda",
        rounds=1,
        problems="1138_bus bcsstk14 bcsstk16 s3rmt3m3 bcsstk18 bodyy6 "
        "stencil7:100 stencil7:256 stencil27:160 mesh1:160 mesh3:90".split(),
    ),
    "cpu": Suite(
        peers=[Eigen, Petsc],
        device="openmp",
        rounds=3,
        problems="1138_bus bcsstk16 bcsstk18 stencil7:100 stencil27:100 mesh1:100 mesh3:50".split(),
    ),
}


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments():
    build = os.environ.get("ORIME_BUILD_DIR") or Path(__file__).resolve().parent.parent / "build"
    matrices = os.environ.get("ORIME_MATRIX_DIR") or None
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("suite", choices=SUITES)
    add("--build", type=Path, default=build, metavar="DIR", help="configured with -DORIME_BUILD_BENCHMARKS=ON")
    add("--matrices", type=Path, default=matrices, metavar="DIR", help="holds NAME.mtx (default: ORIME_MATRIX_DIR)")
    add("--threads", type=positive, metavar="N", help="threads or ranks of every contender (default: one a core)")
    add("--rounds", type=positive, metavar="N", help="runs of every contender (default: 1 for gpu, 3 for cpu)")
    add("--devices", nargs="+", metavar="NAME", help="Orime's devices (default: cuda for gpu, openmp for cpu)")
    add("--problems", nargs="+", metavar="NAME", help="matrix names, files or generated problems (default: the suite)")
    arguments = parser.parse_args()
    arguments.cpus = machine.choose_cpus(arguments.threads)
    if len(arguments.cpus) < (arguments.threads or 1):
        parser.error(f"--threads {arguments.threads} is more than the {len(arguments.cpus)} CPUs available")
    if not (arguments.build / "bin" / "orime").exists():
        parser.error(f"there is no bin/orime in {arguments.build}; scripts/benchmark builds it")
    return arguments


def locate(problem, matrices):
    """What to pass to the programs for a problem's name, or None if its file is missing."""
    if ":" in problem or Path(problem).is_file():
        return problem
    file = matrices and matrices / f"{problem}.mtx"
    return str(file) if file and file.is_file() else None


class Notes:
    """What a reader of the table must know: said at once, and again below the table."""

    def __init__(self):
        self.lines = []
        self.failed = False

    def add(self, line):
        progress(line)
        self.lines.append(line)

    def fail(self, line):
        self.failed = True
        self.add(f"**Failed:** {line}")


def progress(line):
    print(line, file=sys.stderr, flush=True)


def compete(name, problem, contenders, rounds, cpus, notes):
    """Returns the best measurement in each column. Contenders take turns, so that a slow spell hits all alike."""
    measurements = []
    running = list(contenders)
    for _ in range(rounds):
        for contender in list(running):
            try:
                latest = contender.measure(problem, cpus)
            except RunFailed as failure:
                notes.fail(f"{contender.name} on {name}: {failure}")
                running.remove(contender)
                continue
            for each in latest:
                progress(f"{name}: {each.column}: {each.us_per_iteration:.1f} µs, {each.iterations} iterations")
            measurements += latest
    if len({(each.rows, each.nonzeros) for each in measurements}) > 1:
        notes.fail(f"the contenders disagree on the size of {name}")
    hashes = sorted({(each.column, each.solution_hash) for each in measurements if each.solution_hash})
    if len({value for _, value in hashes}) > 1:
        notes.fail(f"solution_hash differs on {name}: " + ", ".join(f"{column} {value}" for column, value in hashes))
    return {each.column: each for each in sorted(measurements, key=lambda each: each.us_per_iteration, reverse=True)}


def main():
    arguments = parse_arguments()
    suite = SUITES[arguments.suite]
    rounds = arguments.rounds or suite.rounds
    notes = Notes()

    orimes = [Orime(arguments.build, device) for device in arguments.devices or [suite.device]]
    peers = []
    for peer in (kind(arguments.build) for kind in suite.peers):
        if reason := peer.why_missing():
            notes.add(f"**Missing:** {peer.name}, because {reason}")
        else:
            peers.append(peer)

    results = {}
    for name in arguments.problems or suite.problems:
        if problem := locate(name, arguments.matrices):
            results[name] = compete(name, problem, peers + orimes, rounds, arguments.cpus, notes)
        else:
            notes.add(f"**Missing:** {name}; give --matrices a folder with {name}.mtx of the SuiteSparse collection")
    if not results:
        notes.fail("there was no problem to run")

    facts = [f"GPU: {machine.describe_nvidia_gpu()}"] if arguments.suite == "gpu" else []
    facts.append(f"CPU: {machine.describe_cpu()}; threads or ranks: {len(arguments.cpus)}")
    facts.append(f"Build: {machine.describe_build(arguments.build)}")
    if not notes.failed:
        facts.append("Every solve converged, and all of Orime's runs of a problem gave one solution_hash")
    print(f"Times are µs per iteration, the best of {3 * rounds} solves.")
    print("A ratio is the peer's best time over Orime's: above 1, Orime is faster.\n")
    print(markdown_table(results, peers, orimes) + "\n")
    print("".join(f"- {line}\n" for line in facts + notes.lines), flush=True)
    return 1 if notes.failed else 0


if __name__ == "__main__":
    sys.exit(main())
