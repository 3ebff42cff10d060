"""A model of CG's time per iteration on many GPUs. docs/performance.md explains its terms."""

from math import log2

from table import markdown_table

SIDE = 1290  # This is the largest stencil7 that the limit on rows allows.
RECOMPUTED = 1.5  # Gathering, recomputing and storing a boundary row moves about this many iterations' bytes.


def model_table(us_per_row, fixed_us, latency_us, bytes_per_us, staged_bytes_per_us):
    def microseconds(gpus, ghosts):
        rows = SIDE**3 / gpus
        work = us_per_row * rows
        transfer = max(0, 8 * ghosts / bytes_per_us - work / 2)
        staging = 8 * ghosts / staged_bytes_per_us
        boundary = RECOMPUTED * us_per_row * min(ghosts, rows)
        return work + boundary + transfer + staging + fixed_us + 2 * (log2(gpus) - 1) * latency_us

    rows = []
    for gpus in (16, 64, 256, 1024):
        cells = [f"{gpus:,}", f"{us_per_row * SIDE**3 / gpus:,.0f}"]
        for ghosts in (2 * SIDE**2, 6 * (SIDE**3 / gpus) ** (2 / 3)):
            cells += [f"{8 * ghosts / 1e6:.1f}", f"{microseconds(gpus, ghosts):,.0f}"]
        rows.append(cells)
    return (
        f"Measured: {1e6 * us_per_row:.1f} µs for a million rows; {fixed_us:.0f} µs fixed; a latency of {latency_us:.2f} µs; "
        f"{bytes_per_us / 1e3:.1f} GB/s between ranks; {staged_bytes_per_us / 1e3:.1f} GB/s to the host and back.\n\n"
    ) + markdown_table(["GPUs", "Work alone, µs", "Slabs: halo, MB", "Slabs, µs", "Cubes: halo, MB", "Cubes, µs"], rows)
