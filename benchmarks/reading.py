"""Measures the time to read Matrix Market files of over 500 MB beside SciPy's, and the peak memory of `orime cg`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import scipy

from notes import progress

ROUNDS = 5
# Each entry has a problem, the symmetry of its file, and the order of the file's entries.
FILES = [
    ("mesh1:105", "general", "rows"),
    ("mesh1:130", "symmetric", "columns"),
    ("mesh1:105", "general", "shuffled"),
]
LARGE_FILE = ("mesh1:150", "symmetric", "columns")
GENERATED = ["stencil7:180", "stencil27:120", "mesh3:72"]

# SciPy gets a new process for each read, as Orime does.
WITH_SCIPY = """
import sys, time, scipy.io
start = time.perf_counter()
entries = scipy.io.mmread(sys.argv[1])
read = time.perf_counter()
entries.tocsr()
print(read - start, time.perf_counter() - start)
"""


def numbers_from(*command):
    return [float(word) for word in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()]


def time_reading(program, file, what):
    rounds = [numbers_from(program, file) + numbers_from(sys.executable, "-c", WITH_SCIPY, file) for _ in range(ROUNDS)]
    ours, *theirs = map(min, zip(*rounds))
    what = f"Reading {file.stat().st_size / 1e6:.0f} MB, {what}"
    progress(f"{what}: {ours:.2f} s against {theirs[0]:.2f} s")
    peers = [f"SciPy {scipy.__version__}'s `mmread`", "The same, and `tocsr`"]
    return [
        {"what": what, "unit": "s", "orime": ours, "peer_name": name, "peer": seconds}
        for name, seconds in zip(peers, theirs)
    ]


def peak_memory(build, matrix, what):
    command = [build / "bin" / "orime", "cg", matrix, "--device", "openmp", "--rtol", "1e-2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        report = json.load(run.stdout)
        usage = os.wait4(run.pid, 0)[2]
    # The size of CSR assumes 32-bit indices throughout, which is the smallest that it can be.
    ours, csr = usage.ru_maxrss * 1024 / 1e6, (12 * report["nonzeros"] + 4 * report["rows"]) / 1e6
    progress(f"{what}: {ours:.0f} MB against {csr:.0f} MB")
    return {"what": f"Peak memory, {what}", "unit": "MB", "orime": ours, "peer_name": "The matrix in CSR", "peer": csr}


def measure(build):
    if tuple(map(int, scipy.__version__.split(".")[:2])) < (1, 12):
        raise RuntimeError(f"SciPy {scipy.__version__} reads in Python, which is no fair peer: install 1.12 or later")
    program = build / "bin" / "reading_benchmark"
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "matrix.mtx"
        for problem, symmetry, order in FILES:
            subprocess.run([program, file, problem, symmetry, order], check=True)
            rows += time_reading(program, file, f"{symmetry}, {order if order == 'shuffled' else 'by ' + order}")
        subprocess.run([program, file, *LARGE_FILE], check=True)
        rows.append(peak_memory(build, file, f"{LARGE_FILE[0]} from a file"))
    return rows + [peak_memory(build, problem, problem) for problem in GENERATED]
