#!/usr/bin/env python3
"""Joins the files that run.py wrote, on any machines, and prints their tables as docs/performance.md has them.

If two files have the same part from the same machine, the later file's counts."""

import argparse
import json
from dataclasses import dataclass, field
from string import ascii_uppercase

import loops
import targets
from contenders import Measurement
from table import cell, cg_tables, markdown_table, problems_table


@dataclass
class Host:
    letter: str
    machine: dict
    figures: dict = field(default_factory=dict)
    notes: dict = field(default_factory=dict)

    def describe(self):
        gpu = f"{self.machine['gpu']}; " if self.machine["gpu"] else ""
        return f"{gpu}{self.machine['cpu']}, {self.machine['threads']} threads; {self.machine['build']}"


def join(runs):
    hosts = []
    for run in runs:
        host = next((host for host in hosts if host.machine == run["machine"]), None)
        if host is None:
            hosts.append(host := Host(ascii_uppercase[len(hosts)], run["machine"]))
        for name, part in run["parts"].items():
            figures = part["figures"] or {}
            if name.endswith("_cg"):
                figures = {problem: [Measurement(**each) for each in found] for problem, found in figures.items()}
            host.figures[name], host.notes[name] = figures, part["notes"]
    return hosts


def target_rows(hosts):
    for target in targets.TARGETS:
        verdicts = [(target.judge(host.figures.get(target.part, {})), host.letter) for host in hosts]
        for verdict, letter in [pair for pair in verdicts if pair[0]] or [("Not measured", "")]:
            yield [target.what, target.goal, verdict, letter]
    yield ["CG's `solution_hash`", "The same on every device", targets.hashes_agree(cg_results(hosts)), ""]


def cg_results(hosts):
    return [host.figures.get(part, {}) for host in hosts for part in ("gpu_cg", "cpu_cg")]


def kernels_table(problems, devices):
    """`devices` holds the figures of the stream kernels. Without them there is no column of shares."""
    peak = max(filter(None, map(loops.bandwidth, devices.values())), default=None)
    rows = []
    for problem, kernels in problems.items():
        for kernel in kernels:
            megabytes, rate = kernel["bytes"] / 1e6, kernel["bytes"] / kernel["us"] / 1e3
            numbers = [f"{number:,.1f}" for number in (megabytes, kernel["us"], rate)]
            rows.append([problem, kernel["kernel"], *numbers, *([f"{rate / peak:.0%}"] if peak else [])])
    header = ["Problem", "Kernel", "MB", "µs", "GB/s", *(["Share"] if peak else [])]
    return markdown_table(header, rows, text_columns=2)


def first_runs_table(problems):
    rows = [[name, f"{seconds['empty']:.2f}", f"{seconds['full']:.2f}"] for name, seconds in problems.items()]
    return markdown_table(["Problem", "Empty cache, s", "Second run, s"], rows)


def costs_table(rows):
    lines = [
        [row["what"], row["unit"], row["peer_name"], cell(row["orime"], ",.4g"), cell(row["peer"], ",.4g")]
        for row in rows
    ]
    return markdown_table(["Cost", "Unit", "Peer", "Orime's", "Peer's"], lines, text_columns=3)


def sections(host, kind):
    """Yields the heading of each part of the page, and its tables for the host's GPU or CPU."""

    def part(name):
        return host.figures.get(f"{kind}_{name}") or {}

    if part("cg"):
        yield "Conjugate gradients", cg_tables(part("cg"))
    if part("kernels"):
        yield "Where an iteration's time goes", kernels_table(part("kernels"), part("loops"))
    if part("first_run"):
        yield "The first run", first_runs_table(part("first_run"))
    if part("loops"):
        yield "Loops", loops.loops_table(part("loops"))
    if costs := [*part("reading"), *part("compile_time")]:
        yield "Reading, memory and compiling", costs_table(costs)


def page(hosts):
    machines = ""
    for host in hosts:
        machines += f"- **{host.letter}:** {host.describe()}\n"
        machines += "".join(f"  - {line}\n" for lines in host.notes.values() for line in lines)
    verdicts = markdown_table(["Measurement", "Target", "Result", "Machine"], target_rows(hosts), text_columns=4)
    blocks = ["## Machines\n", machines, "## Targets\n", verdicts]
    if problems := {name: found for results in cg_results(hosts) for name, found in results.items() if found}:
        blocks += ["## Problems\n", problems_table(problems)]
    for host in hosts:
        for kind in ("gpu", "cpu"):
            for heading, tables in sections(host, kind):
                blocks += [f"## {heading}: the {kind.upper()} of machine {host.letter}\n", tables]
    return "\n".join(blocks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=argparse.FileType(), metavar="FILE")
    print(page(join(map(json.load, parser.parse_args().files))))


if __name__ == "__main__":
    main()
