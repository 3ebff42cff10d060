"""The performance targets, and how each is judged from a part's figures."""

from collections import namedtuple
from statistics import geometric_mean

import table
from cg import SUITES
from loops import STREAMS

# `judge` takes the figures of `part` and returns the verdict, or None if the figures say nothing about this target.
Target = namedtuple("Target", "part what goal judge")


def verdict(met):
    return "Met" if met else "**Missed**"


def known(ratios, names):
    return {name: ratios[name] for name in names if ratios.get(name)}


def partial(ratios, names):
    """Measuring some of a target's problems is not enough to meet it."""
    return f"Only {len(ratios)} of {len(names)} were measured" if len(ratios) < len(names) else None


def mean_of(ratios_of, names, least):
    def judge(figures):
        if ratios := known(ratios_of(figures), names):
            return partial(ratios, names) or verdict(geometric_mean(ratios.values()) >= least)

    return judge


def each_of(ratios_of, names, least):
    def judge(figures):
        if ratios := known(ratios_of(figures), names):
            if short := [name for name, ratio in ratios.items() if ratio < least]:
                return f"{verdict(False)} on {', '.join(short)}"
            return partial(ratios, names) or verdict(True)

    return judge


def cg_against(orime, *peers):
    """The ratios are empty unless all the peers ran."""

    def ratios(results):
        times = table.per_iteration(results)
        return table.speedups(times, orime, peers) if set(peers) <= set(table.distinct(times, "contender")) else {}

    return ratios


def end_to_end_against_vendor(results):
    return table.speedups(table.end_to_end(results), "Orime cuda", ["Vendor"], "milliseconds")


def streams_on(device):
    return lambda results: {name: row.get("plain", 0) / row["orime"] for name, row in results.get(device, {}).items()}


def hashes_agree(suites):
    """`suites` are the results of CG on any machines. A problem counts if it was solved on more than one device."""
    hashes = {}
    for results in suites:
        for name, found in results.items():
            hashes.setdefault(name, set()).update(
                (one.contender.partition(",")[0], one.solution_hash) for one in found if one.solution_hash
            )
    compared = [found for found in hashes.values() if len({device for device, _ in found}) > 1]
    if not compared:
        return "Not measured"
    agreeing = sum(len({value for _, value in found}) == 1 for found in compared)
    devices = ", ".join(sorted({device.removeprefix("Orime ") for found in compared for device, _ in found}))
    return f"{verdict(agreeing == len(compared))}: {agreeing} of {len(compared)} agree among {devices}"


def launch(who, most_us):
    def judge(results):
        row = results.get("cuda", {}).get("launch", {})
        if who in row and "plain" in row:
            return verdict(1e3 * (row[who] - row["plain"]) <= most_us)

    return judge


def jacobi(results):
    row = results.get("cuda", {}).get("jacobi", {})
    if "plain" in row:
        return verdict(row["plain"] / row["orime"] >= 3)


def worst_against(peer, most):
    """This judges the parts whose figures are rows of costs beside a peer's."""

    def judge(rows):
        if chosen := [row for row in rows if peer in row["peer_name"] and row["orime"] and row["peer"]]:
            return verdict(all(row["orime"] / row["peer"] <= most for row in chosen))

    return judge


GPU_LARGE = SUITES["gpu"].large
GPU_ALL, CPU_ALL = (SUITES[kind].small + SUITES[kind].large for kind in ("gpu", "cpu"))
AGAINST_VENDOR = cg_against("Orime cuda", "Vendor")
ARRAYS_AGAINST_VENDOR = cg_against("Orime cuda, arrays", "Vendor")
OPENCL_AGAINST_VENDOR = cg_against("Orime opencl:0", "Vendor")
AGAINST_CPU_PEERS = cg_against("Orime openmp", "Eigen", "PETSc")

TARGETS = [
    Target("gpu_cg", "CG against the vendor's best", "2.3 times as fast on average", mean_of(AGAINST_VENDOR, GPU_ALL, 2.3)),
    Target("gpu_cg", "The same", "1.5 times on each problem", each_of(AGAINST_VENDOR, GPU_ALL, 1.5)),
    Target(
        "gpu_cg",
        "CG against the vendor's best, with b and x on the GPU",
        "2.3 times as fast on average",
        mean_of(ARRAYS_AGAINST_VENDOR, GPU_ALL, 2.3),
    ),
    Target("gpu_cg", "The same", "1.5 times on each problem", each_of(ARRAYS_AGAINST_VENDOR, GPU_ALL, 1.5)),
    Target(
        "gpu_cg",
        "CG against the vendor's best, end to end",
        "As fast on each large problem",
        each_of(end_to_end_against_vendor, GPU_LARGE, 1),
    ),
    Target(
        "gpu_cg",
        "CG through NVIDIA's OpenCL against the vendor's best",
        "1.25 times as fast on average",
        mean_of(OPENCL_AGAINST_VENDOR, GPU_ALL, 1.25),
    ),
    Target("gpu_cg", "The same", "0.8 times on each problem", each_of(OPENCL_AGAINST_VENDOR, GPU_ALL, 0.8)),
    Target(
        "gpu_cg",
        "CG through NVIDIA's OpenCL against CUDA",
        "90% of the speed on each large problem",
        each_of(cg_against("Orime opencl:0", "Orime cuda"), GPU_LARGE, 0.9),
    ),
    Target(
        "cpu_cg",
        "CG on a CPU against the better of Eigen and PETSc",
        "1.7 times as fast on average",
        mean_of(AGAINST_CPU_PEERS, CPU_ALL, 1.7),
    ),
    Target("cpu_cg", "The same", "1.1 times on each problem", each_of(AGAINST_CPU_PEERS, CPU_ALL, 1.1)),
    Target(
        "gpu_loops", "Stream kernels against plain CUDA", "98% of the speed", each_of(streams_on("cuda"), STREAMS, 0.98)
    ),
    Target(
        "cpu_loops",
        "Stream kernels against plain OpenMP",
        "95% of the speed",
        each_of(streams_on("openmp"), STREAMS, 0.95),
    ),
    Target("gpu_loops", "A launch against `cuLaunchKernel`", "At most 0.5 µs more", launch("orime", 0.5)),
    Target(
        "gpu_loops", "The same, with no context current", "At most 0.5 µs more", launch("orime_without_context", 0.5)
    ),
    Target("gpu_loops", "Jacobi under `run_until` against plain CUDA", "3 times as fast", jacobi),
    Target("cpu_reading", "Reading a Matrix Market file against SciPy", "As fast", worst_against("SciPy", 1)),
    Target("cpu_reading", "Peak memory of `orime cg`", "At most 2.5 times the matrix in CSR", worst_against("CSR", 2.5)),
    Target(
        "cpu_compile_time",
        "Compiling the first program against Kokkos",
        "At most half of the time",
        worst_against("Kokkos", 0.5),
    ),
]
