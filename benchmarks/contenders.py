"""Running Orime or a peer on one problem, on the same CPUs for all."""

import csv
import json
import os
import shutil
import subprocess
from dataclasses import dataclass


class RunFailed(Exception):
    pass


@dataclass
class Measurement:
    column: str
    rows: int
    nonzeros: int
    iterations: int
    us_per_iteration: float
    solution_hash: str = ""


def pinned(cpus, command):
    return ["taskset", "--cpu-list", ",".join(map(str, cpus)), *command]


def bound_threads(cpus):
    places = ",".join(f"{{{cpu}}}" for cpu in cpus)
    return {"OMP_NUM_THREADS": str(len(cpus)), "OMP_PLACES": places, "OMP_PROC_BIND": "close"}


def free_threads(count):
    return {"OMP_NUM_THREADS": str(count), "OMP_PROC_BIND": "false"}


def output_of(command, variables):
    run = subprocess.run(
        command, env={**os.environ, **variables}, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if run.returncode != 0:
        raise RunFailed(f"exit code {run.returncode}: {' '.join((run.stderr + run.stdout).split())}")
    return run.stdout


class Orime:
    def __init__(self, build, device):
        self.name = f"Orime {device}"
        self.columns = [self.name]
        self.program = build / "bin" / "orime"
        self.device = device

    def measure(self, problem, cpus):
        if self.device.startswith("openmp"):
            variables = bound_threads(cpus)
        else:
            # A driver's threads would inherit the single CPU to which OpenMP binds the first thread.
            variables = {**free_threads(len(cpus)), "POCL_MAX_PTHREAD_COUNT": str(len(cpus))}
        command = [self.program, "cg", problem, "--device", self.device, "--repeat", "3", "--json"]
        report = json.loads(output_of(pinned(cpus, command), variables))
        iterations = report["iterations"]
        if report["status"] != "converged" or iterations == 0:
            raise RunFailed(f"{report['status']} after {iterations} iterations")
        us = 1e6 * report["solve_seconds"] / iterations
        return [Measurement(self.name, report["rows"], report["nonzeros"], iterations, us, report["solution_hash"])]


class Peer:
    """A program of yardsticks/, which checks its own answer. It has a column for each of its variants."""

    def __init__(self, build):
        self.program = build / "bin" / self.program_name
        self.columns = [f"{self.name}, {variant}" for variant in self.variants]

    def why_missing(self):
        return None if self.program.exists() else f"{self.program_name} is not built"

    def run(self, problem, cpus):
        return output_of(pinned(cpus, [self.program, problem]), bound_threads(cpus))

    def measure(self, problem, cpus):
        lines = csv.DictReader(self.run(problem, cpus).splitlines(), delimiter="\t")
        return [
            Measurement(
                f"{self.name}, {line['variant']}",
                int(line["rows"]),
                int(line["nonzeros"]),
                int(line["iterations"]),
                float(line["us_per_iteration"]),
            )
            for line in lines
        ]


class Vendor(Peer):
    name, program_name, variants = "Vendor", "vendor_cg", ["textbook", "tuned CSR", "tuned sliced ELLPACK"]


class Eigen(Peer):
    name, program_name, variants = "Eigen", "eigen_cg", ["CSR"]


class Petsc(Peer):
    name, program_name, variants = "PETSc", "petsc_cg", ["general", "symmetric"]

    def why_missing(self):
        return super().why_missing() or (None if shutil.which("mpiexec") else "mpiexec is not on the PATH")

    def run(self, problem, cpus):
        # Rank k gets the CPU that thread k has in the other contenders.
        ranks = [word for cpu in cpus for word in [":", "-n", "1", *pinned([cpu], [self.program, problem])]]
        variables = {
            **free_threads(1),
            "OPENBLAS_NUM_THREADS": "1",
            # Open MPI 4 and 5 count cores, not hardware threads, and containers often have no user but root.
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        }
        return output_of(["mpiexec", "--bind-to", "none", *ranks[1:]], variables)
