"""Runs `orime cg` to profile its kernels, and to measure the cost of an empty kernel cache."""

import json
import re
import tempfile
import time
from pathlib import Path
from statistics import median

from contenders import capture, failure_of, pinned, threads_for
from notes import progress


def solve(build, problem, device, cpus, variables, notes):
    """Returns the command's JSON report, or None if it failed."""
    command = pinned(cpus, [build / "bin" / "orime", "cg", problem, "--device", device, "--json"])
    run = capture(command, {**threads_for([device], cpus), **variables})
    if failure := failure_of(run):
        notes.fail(f"orime cg {problem} on {device}: {failure}")
        return None
    return json.loads(run.stdout)


def short_name(description):
    label = re.search(r'"(.*)"', description)
    return label[1] if label else Path(description.rpartition(" at ")[2]).name


def kernels_of_iteration(events, iterations):
    """Returns the kernels that the iterations run, without those of the set-up and those that move no array."""
    calls = {}
    for event in events:
        if event.get("cat") == "kernel" and event["args"]["bytes"] > 0:
            calls.setdefault((event["name"], event["args"]["bytes"]), []).append(event["dur"])
    return [
        {"kernel": short_name(name), "calls": len(times), "bytes": size, "us": median(times)}
        for (name, size), times in calls.items()
        if len(times) >= iterations / 4
    ]


def profile_kernels(build, problems, device, cpus, notes):
    """Maps each problem to its kernels."""
    results = {}
    for problem in problems:
        with tempfile.TemporaryDirectory() as folder:
            timeline = Path(folder) / "timeline.json"
            if report := solve(build, problem, device, cpus, {"ORIME_PROFILE": str(timeline)}, notes):
                events = json.loads(timeline.read_text())["traceEvents"]
                results[problem] = kernels_of_iteration(events, report["iterations"])
                progress(f"{problem}: " + ", ".join(f"{k['kernel']} {k['us']:.1f} µs" for k in results[problem]))
    return results


def time_first_runs(build, problems, device, cpus, notes):
    """Maps each problem to the seconds of the whole command, with all kernel caches empty and then full."""
    results = {}
    for problem in problems:
        with tempfile.TemporaryDirectory() as folder:
            caches = {name: f"{folder}/{name}" for name in ("ORIME_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR")}
            seconds = {}
            for state in ("empty", "full"):
                start = time.perf_counter()
                if solve(build, problem, device, cpus, caches, notes):
                    seconds[state] = time.perf_counter() - start
            progress(f"{problem}: seconds by the state of the cache: {seconds}")
            if len(seconds) == 2:
                results[problem] = seconds
    return results
