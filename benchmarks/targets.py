"""The performance targets, and how each is judged from a part's figures."""

from collections import namedtuple
from statistics import geometric_mean

import table
from cg import SUITES
from loops import STREAMS

# `met` is None where there is no target, or too little was measured to tell.
Verdict = namedtuple("Verdict", "text met")
# `judge` takes the figures of `part`, and gives a Verdict, or None if they say nothing about this.
Target = namedtuple("Target", "part what goal judge")


def known(ratios):
    return {name: ratio for name, ratio in ratios.items() if ratio}


def covering(verdict, ratios, names):
    """A target is not met on a part of its problems."""
    if len(ratios) == len(names):
        return verdict
    return Verdict(f"{verdict.text} ({len(ratios)} of {len(names)})", None)


def mean_of(ratios_of, names, least):
    def judge(figures):
        if ratios := known({name: ratios_of(figures).get(name) for name in names}):
            mean = geometric_mean(ratios.values())
            return covering(Verdict(f"{mean:.2f}×", mean >= least if least else None), ratios, names)

    return judge


def each_of(ratios_of, names, least, form="{:.2f}×"):
    def judge(figures):
        if ratios := known({name: ratios_of(figures).get(name) for name in names}):
            low, high = min(ratios.values()), max(ratios.values())
            short = ", ".join(name for name, ratio in ratios.items() if ratio < least)
            text = f"{form.format(low)} to {form.format(high)}" + (f"; short on {short}" if short else "")
            return Verdict(text, False) if short else covering(Verdict(text, True), ratios, names)

    return judge


def cg_against(orime, *peers):
    """Says nothing unless all the peers ran."""

    def ratios(results):
        times = table.per_iteration(results)
        return table.speedups(times, orime, peers) if set(peers) <= set(table.distinct(times, "contender")) else {}

    return ratios


def whole_against_vendor(results):
    return table.speedups(table.end_to_end(results), "Orime cuda", ["Vendor"], "milliseconds")


def streams_on(device):
    return lambda results: {name: row.get("plain", 0) / row["orime"] for name, row in results.get(device, {}).items()}


def hashes_agree(suites):
    """`suites` are the results of CG on any machines. A problem counts if it was solved on more than one device."""
    hashes = {}
    for results in suites:
        for name, found in results.items():
            hashes.setdefault(name, set()).update(
                (one.contender, one.solution_hash) for one in found if one.solution_hash
            )
    compared = [found for found in hashes.values() if len({device for device, _ in found}) > 1]
    agreeing = sum(len({value for _, value in found}) == 1 for found in compared)
    if not compared:
        return Verdict("Not measured", None)
    devices = sorted({device.removeprefix("Orime ").partition(",")[0] for found in compared for device, _ in found})
    return Verdict(f"{agreeing} of {len(compared)} problems, among {', '.join(devices)}", agreeing == len(compared))


def launch(who):
    def judge(results):
        row = results.get("cuda", {}).get("launch", {})
        if who in row and "plain" in row:
            ours, theirs = 1e3 * row[who], 1e3 * row["plain"]
            return Verdict(f"{ours - theirs:+.2f} µs ({ours:.2f} against {theirs:.2f})", ours - theirs <= 0.5)

    return judge


def jacobi(results):
    row = results.get("cuda", {}).get("jacobi", {})
    if "plain" in row:
        ours, theirs = (1e3 * row[who] / row["sweeps"] for who in ("orime", "plain"))
        return Verdict(f"{theirs / ours:.2f}× ({ours:.2f} µs a sweep against {theirs:.2f})", theirs / ours >= 3)


def first_runs(results):
    runs = [f"{name}: {found['empty']:.2f} s, then {found['full']:.2f} s" for name, found in results.items()]
    return Verdict("; ".join(runs), None) if runs else None


def worst_against(peer, most):
    """For the parts that give rows of costs beside a peer's."""

    def judge(rows):
        if chosen := [row for row in rows if peer in row["peer_name"] and row["orime"] and row["peer"]]:
            row = max(chosen, key=lambda row: row["orime"] / row["peer"])
            ratio = row["orime"] / row["peer"]
            return Verdict(
                f"{ratio:.2f}× ({row['orime']:,.4g} {row['unit']} against {row['peer']:,.4g})", ratio <= most
            )

    return judge


GPU_LARGE = SUITES["gpu"].large
GPU_ALL, CPU_ALL = (SUITES[kind].small + SUITES[kind].large for kind in ("gpu", "cpu"))
AGAINST_VENDOR = cg_against("Orime cuda", "Vendor")
ARRAYS_AGAINST_VENDOR = cg_against("Orime cuda, arrays", "Vendor")
AGAINST_CPU_PEERS = cg_against("Orime openmp", "Eigen", "PETSc")
AGAINST_EIGEN = cg_against("Orime openmp", "Eigen")
OPENCL_AGAINST_CUDA = cg_against("Orime opencl:0", "Orime cuda")
PERCENT = "{:.1%}"

TARGETS = [
    Target("gpu_cg", "CG's speed over the vendor's best, geometric mean", "2.0×", mean_of(AGAINST_VENDOR, GPU_ALL, 2)),
    Target("gpu_cg", "The same, on each problem", "1.3×", each_of(AGAINST_VENDOR, GPU_ALL, 1.3)),
    Target(
        "gpu_cg",
        "The mean with b and x on the GPU, as the vendor's are",
        "2.0×",
        mean_of(ARRAYS_AGAINST_VENDOR, GPU_ALL, 2),
    ),
    Target("gpu_cg", "The same, on each problem", "1.3×", each_of(ARRAYS_AGAINST_VENDOR, GPU_ALL, 1.3)),
    Target(
        "gpu_cg",
        "CG's speed over the vendor's from CSR on the host to x on the host, on each large problem",
        "1.0×",
        each_of(whole_against_vendor, GPU_LARGE, 1),
    ),
    Target(
        "gpu_cg",
        "CG's speed through NVIDIA's OpenCL over that through CUDA, on each large problem",
        "90%",
        each_of(OPENCL_AGAINST_CUDA, GPU_LARGE, 0.9, PERCENT),
    ),
    Target(
        "gpu_loops",
        "Speed of copy, scale, add, triad and dot over plain CUDA's (for dot, cuBLAS's)",
        "98%",
        each_of(streams_on("cuda"), STREAMS, 0.98, PERCENT),
    ),
    Target("gpu_loops", "A launch over three arrays, beyond `cuLaunchKernel`", "At most 0.5 µs", launch("orime")),
    Target(
        "gpu_loops", "The same, on a thread with no current context", "At most 0.5 µs", launch("orime_without_context")
    ),
    Target("gpu_loops", "Speed of a 128×128 Jacobi iteration under `run_until` over plain CUDA's", "3×", jacobi),
    Target("gpu_first_run", "`orime cg` with an empty kernel cache, and again", "", first_runs),
    Target(
        "cpu_cg",
        "CG's speed on the CPU over the better of Eigen and PETSc, geometric mean",
        "1.5×",
        mean_of(AGAINST_CPU_PEERS, CPU_ALL, 1.5),
    ),
    Target("cpu_cg", "The same, on each problem", "1.0×", each_of(AGAINST_CPU_PEERS, CPU_ALL, 1)),
    Target(
        "cpu_cg",
        "CG's speed on the CPU over Eigen's, geometric mean",
        "",
        mean_of(AGAINST_EIGEN, CPU_ALL, None),
    ),
    Target(
        "cpu_loops",
        "Speed of copy, scale, add, triad and dot over plain OpenMP's",
        "95%",
        each_of(streams_on("openmp"), STREAMS, 0.95, PERCENT),
    ),
    Target("cpu_reading", "Time to read a Matrix Market file over SciPy's", "At most 1.0×", worst_against("SciPy", 1)),
    Target(
        "cpu_reading", "Peak memory of `orime cg` over the matrix in CSR", "At most 2.5×", worst_against("CSR", 2.5)
    ),
    Target(
        "cpu_compile_time",
        "Time to compile the first program over Kokkos's",
        "At most 0.5×",
        worst_against("Kokkos", 0.5),
    ),
]
