"""Compiles and links OpenCL C files for AMD's GPUs, which needs none, and reports the kernels that spill registers.

usage: compile_kernels.py CLANG DEVICE_LIBRARIES FOLDER
"""

import re
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TARGETS = "gfx90a", "gfx1030"  # 64 lanes and 32.
# Starting the compiler and loading the device libraries costs more than most kernels do.
KERNELS_IN_A_UNIT = 200
KERNEL_NAME = re.compile(r"(?<=\) void )\w+(?=\()")
FILE_SCOPE_NAME = re.compile(r"\b(orime_kernel|aligned\d+_\w+|table\d+)\b")
USAGE = re.compile(r"Function Name: orime_kernel_(\d+).*?SGPRs Spill: (\d+).*?VGPRs Spill: (\d+)", re.DOTALL)


def distinct_kernels(folder):
    """Pairs of a source without its kernel's name, and a file that has it."""
    return list({KERNEL_NAME.sub("orime_kernel", file.read_text()): file for file in sorted(folder.glob("*.cl"))}.items())


def compile_unit(compiler, target, kernels):
    """For each kernel's file, the scalar and the vector registers that it spills."""
    # With #line, an error names the kernel's own file.
    unit = "".join(
        f'#line 1 "{file.name}"\n' + FILE_SCOPE_NAME.sub(rf"\1_{number}", source)
        for number, (source, file) in enumerate(kernels)
    )
    with tempfile.TemporaryDirectory() as scratch:
        command = [*compiler, f"-mcpu={target}", "-o", f"{scratch}/kernels.hsaco", "-x", "cl", "-"]
        run = subprocess.run(command, input=unit, capture_output=True, text=True)
    usage = {kernels[int(number)][1]: (int(scalar), int(vector)) for number, scalar, vector in USAGE.findall(run.stderr)}
    if run.returncode != 0 or len(usage) != len(kernels):
        errors = [line for line in run.stderr.splitlines() if not re.search("remark: |note: could not", line)]
        sys.exit("\n".join([f"{target}: {len(usage)} of {len(kernels)} kernels were compiled", *errors]))
    return usage


def compile_all(compiler, target, kernels):
    usage = {}
    for first in range(0, len(kernels), KERNELS_IN_A_UNIT):
        usage |= compile_unit(compiler, target, kernels[first : first + KERNELS_IN_A_UNIT])
    return usage


def main(clang, libraries, folder):
    compiler = [clang, "-cl-std=CL1.2", "-cl-fp32-correctly-rounded-divide-sqrt", "-w", "-O2"]
    compiler += ["-target", "amdgcn-amd-amdhsa", f"--rocm-device-lib-path={libraries}", "-Wl,--no-undefined"]
    compiler += ["-Rpass-analysis=kernel-resource-usage", "-fno-caret-diagnostics"]
    kernels = distinct_kernels(Path(folder))
    if not kernels:
        sys.exit(f"{folder} has no OpenCL source")
    with ThreadPoolExecutor() as threads:
        usages = list(threads.map(lambda target: compile_all(compiler, target, kernels), TARGETS))
    details = []  # After the totals, because CTest keeps only the start of an output.
    for target, usage in zip(TARGETS, usages):
        spills = {file: counts for file, counts in usage.items() if any(counts)}
        in_memory = sum(vector > 0 for _, vector in spills.values())
        print(f"{target}: {len(usage)} kernels linked; {len(spills)} spill registers, {in_memory} of them to memory")
        details += [f"{target} {file.name}: {each[0]} scalar, {each[1]} vector" for file, each in spills.items()]
    print(f"{sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]):.0f} CPU seconds", *details, sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
