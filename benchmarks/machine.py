"""The processors that a benchmark may use, and a description of the hardware and the build."""

import os
import platform
import re
import subprocess
from pathlib import Path


def cpus_by_core():
    """Returns the CPUs that this process may use, as one list for each physical core."""
    cores = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        cores.setdefault(siblings.read_text() if siblings.exists() else cpu, []).append(cpu)
    return list(cores.values())


def choose_cpus(count=None):
    """Chooses one CPU of each core by default. Two threads share a core only when every core has one."""
    cores = cpus_by_core()
    ranked = sorted((rank, cpu) for core in cores for rank, cpu in enumerate(core))
    return [cpu for _, cpu in ranked[: count or len(cores)]]


def first_match(pattern, path):
    match = re.search(pattern, path.read_text(), re.MULTILINE) if path.exists() else None
    return match[1] if match else None


def first_line_of(*command):
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")[0]
    except (OSError, subprocess.CalledProcessError):
        return None


def describe_cpu():
    return first_match(r"^model name\s*: (.*)", Path("/proc/cpuinfo")) or platform.machine()


def describe_nvidia_gpu():
    line = first_line_of("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
    return line.replace(", ", ", driver ") if line else "none that nvidia-smi reports"


def describe_build(build):
    """The compiler's name is read from the programs, because they may have been built on another machine."""
    build_type = first_match(r"^CMAKE_BUILD_TYPE:\w+=(.+)", build / "CMakeCache.txt")
    programs = sorted(path for path in build.glob("bin/*") if path.is_file())
    contents = programs[0].read_bytes() if programs else b""
    # A program from clang also has start-up code from GCC.
    signature = re.search(rb"clang version [\d.]+", contents) or re.search(rb"GCC: \([^)]*\) [\d.]+", contents)
    compiler = re.sub(r": \(.*\)| version", "", signature[0].decode()) if signature else "unknown compiler"
    return f"{build_type}, {compiler}" if build_type else compiler


def describe(build, cpus):
    """Returns the Markdown list that ends a table."""
    return f"- GPU: {describe_nvidia_gpu()}\n- CPU: {describe_cpu()}; threads: {len(cpus)}\n- Build: {describe_build(build)}"
