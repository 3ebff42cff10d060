#!/usr/bin/env python3
"""Times Orime's CG beside its peers and prints a Markdown table. Progress goes to standard error.

The exit code is 1 if a run failed or the contenders disagreed. A missing peer or matrix is only announced."""

import argparse
import os
import sys
from collections import namedtuple
from pathlib import Path

import machine
from contenders import Eigen, Orime, Petsc, Vendor
from notes import Notes, progress
from programs import add_build_option
from table import cg_tables, problems_table

Suite = namedtuple("Suite", "peers device rounds small large times_end_to_end")
SUITES = {
    # One round is enough, because a GPU's times are steady. Each round would generate the large problems again.
    "gpu": Suite(
        peers=[Vendor],
        device="cuda",
        rounds=1,
        small="1138_bus bcsstk14 bcsstk16 s3rmt3m3 bcsstk18 bodyy6".split(),
        large="stencil7:100 stencil7:256 stencil27:160 mesh1:160 mesh3:90".split(),
        times_end_to_end=True,
    ),
    "cpu": Suite(
        peers=[Eigen, Petsc],
        device="openmp",
        rounds=3,
        small="1138_bus bcsstk16 bcsstk18".split(),
        large="stencil7:100 stencil27:100 mesh1:100 mesh3:50".split(),
        times_end_to_end=False,
    ),
}


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments(parser):
    """Adds the options that choose what CG is timed on, and how."""
    add_build_option(parser)
    matrices = os.environ.get("ORIME_MATRIX_DIR") or None
    add = parser.add_argument
    add("--matrices", type=Path, default=matrices, metavar="DIR", help="holds NAME.mtx (default: ORIME_MATRIX_DIR)")
    add("--threads", type=positive, metavar="N", help="threads or ranks of every contender (default: one a core)")
    add("--rounds", type=positive, metavar="N", help="runs of every contender (default: 1 for gpu, 3 for cpu)")
    add("--problems", nargs="+", metavar="NAME", help="matrix names, files or generated problems (default: the suite)")
    arguments = parser.parse_args()
    arguments.cpus = machine.choose_cpus(arguments.threads)
    if len(arguments.cpus) < (arguments.threads or 1):
        parser.error(f"--threads {arguments.threads} is more than the {len(arguments.cpus)} CPUs available")
    if not (arguments.build / "bin").is_dir():
        parser.error(f"there is no bin in {arguments.build}; scripts/benchmark builds it")
    return arguments


def locate(problem, matrices):
    """Returns the programs' argument for a problem's name, or None if its file is missing."""
    if ":" in problem or Path(problem).is_file():
        return problem
    file = matrices and matrices / f"{problem}.mtx"
    return str(file) if file and file.is_file() else None


def compete(name, problem, contenders, rounds, cpus, end_to_end, notes):
    """Returns the best measurement in each column. Contenders take turns, so that a slow spell hits all alike."""
    measurements = []
    running = list(contenders)
    for _ in range(rounds):
        for contender in list(running):
            latest, failure = contender.measure(problem, cpus, end_to_end)
            for each in latest:
                figures = f"{each.us_per_iteration:.1f} µs × {each.iterations} = {each.milliseconds:.1f} ms"
                progress(f"{name}: {each.column}: {figures}")
            measurements += latest
            if failure:
                notes.fail(f"{contender.name} on {name}: {failure}")
                running.remove(contender)
    if len({(each.rows, each.nonzeros) for each in measurements}) > 1:
        notes.fail(f"the contenders disagree on the size of {name}")
    hashes = sorted({(each.column, each.solution_hash) for each in measurements if each.solution_hash})
    if len({value for _, value in hashes}) > 1:
        notes.fail(f"solution_hash differs on {name}: " + ", ".join(f"{column} {value}" for column, value in hashes))
    columns = {}
    for each in measurements:
        columns.setdefault(each.column, []).append(each)
    return [min(found, key=lambda each: each.milliseconds) for found in columns.values()]


def measure(suite, devices, arguments, notes):
    """Maps each problem's name to its measurements."""
    contenders = []
    for contender in [*(peer(arguments.build) for peer in suite.peers), Orime(arguments.build, devices)]:
        if not (reason := contender.why_missing()):
            contenders.append(contender)
        elif isinstance(contender, Orime):
            notes.fail(f"{reason}; build the target orime_yardsticks")
            return {}
        else:
            notes.add(f"**Missing:** {contender.name}, because {reason}")

    results = {}
    for name in arguments.problems or suite.small + suite.large:
        if problem := locate(name, arguments.matrices):
            end_to_end = suite.times_end_to_end and name not in suite.small
            rounds = arguments.rounds or suite.rounds
            results[name] = compete(name, problem, contenders, rounds, arguments.cpus, end_to_end, notes)
        else:
            notes.add(f"**Missing:** {name}; give --matrices a folder with {name}.mtx of the SuiteSparse collection")
    if not results:
        notes.fail("there was no problem to run")
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--devices", nargs="+", metavar="NAME", help="Orime's (default: cuda for gpu, openmp for cpu)")
    arguments = parse_arguments(parser)
    suite = SUITES[arguments.suite]
    notes = Notes()
    results = measure(suite, arguments.devices or [suite.device], arguments, notes)
    print(problems_table(results), cg_tables(results), sep="\n")
    print(machine.describe(arguments.build, arguments.cpus))
    facts = [f"Each time is the best of {3 * (arguments.rounds or suite.rounds)} solves"]
    if not notes.failed:
        facts.append("Every solve converged, and all of Orime's runs of a problem gave one solution_hash")
    notes.lines[:0] = facts
    return notes.finish()


if __name__ == "__main__":
    sys.exit(main())
