#!/usr/bin/env python3
"""Joins the files that run.py wrote, on any machines, into the table of targets and its charts.

It writes targets.md, details.md, cg-speed.svg and cg-bandwidth.svg. Of one machine, a later file's part replaces an
earlier one's."""

import argparse
import json
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase

import loops
import targets
from charts import Panel, bar_chart
from contenders import Measurement
from table import cell, cg_tables, markdown_table

MET = {True: "Yes", False: "**No**", None: ""}

METHOD = """\
Every ratio is of times from one run on one machine, and every result was checked.

- **CG** is Jacobi-preconditioned, in double precision, with b = A · ones, x0 = 0 and a tolerance of 1e-8. A time is the
  best of 3 solves on a GPU, and by default of 9 in alternating rounds on a CPU. Orime's is the whole `solve`, with the
  copies of b and x and the check of the true residual; "arrays" leaves out the copies. The vendor's is its iterations
  alone, in its best format.
- **From host to host** is the upload, the set-up and the solve, with kernels built and handles warm. The vendor has a
  warm memory pool and converts on the GPU. It has the best of CSR and its fastest format, pinned in place or not.
- **Stream kernels** have 2^28 doubles on a GPU and 2^26 on a CPU. They, the launch and Jacobi are timed in turns with
  their peers, and the best round counts. The plain Jacobi has one kernel and one copy of the residual for each sweep.
"""

KERNELS = """\
CG's kernels under `ORIME_PROFILE`, which runs a graph's loops one at a time. Times are medians, bytes are the profile's
estimate, and a share is of the fastest stream kernel's rate.
"""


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
        verdicts = [(host, target.judge(host.figures.get(target.part, {}))) for host in hosts]
        for host, verdict in (measured := [pair for pair in verdicts if pair[1]]):
            yield [target.what, target.goal, verdict.text, MET[verdict.met], host.letter]
        if not measured:
            yield [target.what, target.goal, "Not measured", "", ""]
    verdict = targets.hashes_agree(host.figures.get(part, {}) for host in hosts for part in ("gpu_cg", "cpu_cg"))
    yield ["One `solution_hash` on every device", "All", verdict.text, MET[verdict.met], ""]


def summary(hosts):
    table = markdown_table(["Measurement", "Target", "Measured", "Met", "Machine"], target_rows(hosts), text_columns=5)
    legend = ""
    for host in hosts:
        legend += f"- **{host.letter}:** {host.describe()}\n"
        legend += "".join(f"  - {line}\n" for lines in host.notes.values() for line in lines)
    return "\n".join([table, legend, METHOD])


def kernel_shares(host, kind):
    """Yields each problem, a kernel of it, its GB/s, and its share of the bandwidth or None."""
    peak = max(filter(None, map(loops.bandwidth, host.figures.get(f"{kind}_loops", {}).values())), default=None)
    for problem, kernels in host.figures.get(f"{kind}_kernels", {}).items():
        for kernel in kernels:
            rate = kernel["bytes"] / kernel["us"] / 1e3
            yield problem, kernel, rate, peak and rate / peak


def kernels_table(shares):
    rows = [
        [
            problem,
            kernel["kernel"],
            f"{kernel['bytes'] / 1e6:,.1f}",
            f"{kernel['us']:,.1f}",
            f"{rate:,.1f}",
            cell(share, ".0%"),
        ]
        for problem, kernel, rate, share in shares
    ]
    return KERNELS + "\n" + markdown_table(["Problem", "Kernel", "MB", "µs", "GB/s", "Share"], rows, text_columns=2)


def costs_table(rows):
    lines = [
        [row["what"], row["unit"], row["peer_name"], cell(row["orime"], ",.4g"), cell(row["peer"], ",.4g")]
        for row in rows
    ]
    return markdown_table(["Cost", "Unit", "Peer", "Orime's", "Peer's"], lines, text_columns=3)


def details(hosts):
    blocks = []
    for host in hosts:
        for kind in ("gpu", "cpu"):
            costs = [row for part in ("reading", "compile_time") for row in host.figures.get(f"{kind}_{part}", [])]
            sections = [
                (cg_tables, host.figures.get(f"{kind}_cg")),
                (loops.loops_table, host.figures.get(f"{kind}_loops")),
                (kernels_table, list(kernel_shares(host, kind))),
                (costs_table, costs),
            ]
            if tables := [make(figures) for make, figures in sections if figures]:
                blocks += [f"## The {kind.upper()} of machine {host.letter}\n", *tables]
    return "\n".join(blocks)


def speed_panels(hosts):
    comparisons = [
        ("gpu_cg", "the vendor's best, per iteration", targets.AGAINST_VENDOR),
        ("gpu_cg", "the vendor's best, from host to host", targets.whole_against_vendor),
        ("cpu_cg", "the better of Eigen and PETSc", targets.AGAINST_CPU_PEERS),
        ("cpu_cg", "Eigen's", targets.AGAINST_EIGEN),
    ]
    for part, peer, ratios_of in comparisons:
        for host in hosts:
            results = host.figures.get(part, {})
            is_outdone = ratios_of is targets.AGAINST_EIGEN and targets.AGAINST_CPU_PEERS(results)
            if not is_outdone and (bars := list(targets.known(ratios_of(results)).items())):
                yield Panel(f"CG's speed over {peer} (machine {host.letter}; the line is a tie)", bars, 1, "{:.2f}×")


def bandwidth_panels(hosts):
    for kind in ("gpu", "cpu"):
        for host in hosts:
            shares = kernel_shares(host, kind)
            if bars := [(f"{problem}, {kernel['kernel']}", share) for problem, kernel, _, share in shares if share]:
                title = (
                    f"Share of the measured bandwidth of the {kind.upper()} (machine {host.letter}; the line is all)"
                )
                yield Panel(title, bars, 1, "{:.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=argparse.FileType(), metavar="FILE")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    arguments = parser.parse_args()
    hosts = join(map(json.load, arguments.files))
    pages = {"targets.md": summary(hosts), "details.md": details(hosts)}
    for name, panels in {"cg-speed.svg": speed_panels, "cg-bandwidth.svg": bandwidth_panels}.items():
        if drawn := list(panels(hosts)):
            pages[name] = bar_chart(drawn)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, contents in pages.items():
        (arguments.out / name).write_text(contents, encoding="utf-8")
    print(f"wrote {', '.join(pages)} in {arguments.out}")


if __name__ == "__main__":
    main()
