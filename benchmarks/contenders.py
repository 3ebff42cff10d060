"""Runs Orime or a peer on one problem. All contenders get the same CPUs."""

import csv
import os
import shutil
import subprocess
from dataclasses import dataclass
from itertools import cycle


END_TO_END = "end to end"


@dataclass
class Measurement:
    contender: str
    variant: str
    rows: int
    nonzeros: int
    iterations: int
    us_per_iteration: float
    solution_hash: str

    @property
    def column(self):
        return f"{self.contender}, {self.variant}" if self.variant else self.contender

    @property
    def milliseconds(self):
        return self.us_per_iteration * self.iterations / 1e3


def pinned(cpus, command):
    return ["taskset", "--cpu-list", ",".join(map(str, cpus)), *command]


def bound_threads(cpus):
    places = ",".join(f"{{{cpu}}}" for cpu in cpus)
    return {"OMP_NUM_THREADS": str(len(cpus)), "OMP_PLACES": places, "OMP_PROC_BIND": "close"}


def free_threads(count):
    return {"OMP_NUM_THREADS": str(count), "OMP_PROC_BIND": "false"}


def threads_for(devices, cpus):
    if all(device.startswith("openmp") for device in devices):
        return bound_threads(cpus)
    # A driver's threads would inherit the single CPU to which OpenMP binds the first thread.
    return {**free_threads(len(cpus)), "POCL_MAX_PTHREAD_COUNT": str(len(cpus))}


def capture(command, variables):
    return subprocess.run(
        command, env={**os.environ, **variables}, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def capture_ranks(commands, cpus):
    """Rank k has one thread, on the CPU that thread k has in the other contenders."""
    ranks = [word for command, cpu in zip(commands, cycle(cpus)) for word in [":", "-n", "1", *pinned([cpu], command)]]
    variables = {
        **free_threads(1),
        "OPENBLAS_NUM_THREADS": "1",
        # Open MPI 4 and 5 count cores, not hardware threads, and containers often have no user but root.
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    }
    return capture(["mpiexec", "--bind-to", "none", *ranks[1:]], variables)


def failure_of(run):
    return f"exit code {run.returncode}: {' '.join(run.stderr.split())}" if run.returncode != 0 else None


class Contender:
    """Runs a program of yardsticks/, which checks its own answer and prints a line for each variant of its solver."""

    def __init__(self, build):
        self.program = build / "bin" / self.program_name

    def why_missing(self):
        return None if self.program.exists() else f"{self.program_name} is not built"

    def run(self, words, cpus):
        return capture(pinned(cpus, [self.program, *words]), bound_threads(cpus))

    def identify(self, variant):
        return self.name, variant

    def measure(self, problem, cpus, end_to_end):
        """Returns the measurements, and a message if the program failed."""
        run = self.run(["--end-to-end", problem] if end_to_end else [problem], cpus)
        measurements = [
            Measurement(
                *self.identify(line["variant"]),
                int(line["rows"]),
                int(line["nonzeros"]),
                int(line["iterations"]),
                float(line["us_per_iteration"]),
                line["solution_hash"],
            )
            for line in csv.DictReader(run.stdout.splitlines(), delimiter="\t")
            if line["solution_hash"] is not None  # A library's own messages have no columns.
        ]
        return measurements, failure_of(run)


class Orime(Contender):
    name, program_name = "Orime", "orime_cg"

    def __init__(self, build, devices):
        super().__init__(build)
        self.devices = devices

    def run(self, words, cpus):
        return capture(pinned(cpus, [self.program, *words, *self.devices]), threads_for(self.devices, cpus))

    def identify(self, variant):
        return (f"Orime {self.devices[0]}", variant) if variant == END_TO_END else (f"Orime {variant}", "")


class Vendor(Contender):
    name, program_name = "Vendor", "vendor_cg"


class Eigen(Contender):
    name, program_name = "Eigen", "eigen_cg"


class Petsc(Contender):
    name, program_name = "PETSc", "petsc_cg"

    def why_missing(self):
        return super().why_missing() or (None if shutil.which("mpiexec") else "mpiexec is not on the PATH")

    def run(self, words, cpus):
        return capture_ranks([[self.program, *words]] * len(cpus), cpus)
