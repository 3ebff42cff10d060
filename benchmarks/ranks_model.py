"""A model of CG's time per iteration on many GPUs. docs/performance.md explains its terms."""

from math import log2

from table import markdown_table

SIDE = 1290  # This is the largest stencil7 that the limit on rows allows.
RECOMPUTED = 1.5  # Gathering, recomputing and storing a boundary row moves about this many iterations' bytes.


def model_table(blocks, us_per_row, fixed_us, latency_us, bytes_per_us, staged_bytes_per_us):
    """`blocks` has the busiest rank of each real partition, as halos_benchmark prints it."""

    def microseconds(gpus, points, halo, messages):
        work = us_per_row * points
        transfer = max(0, messages * latency_us + 8 * halo / bytes_per_us - work / 2)
        staging = 8 * halo / staged_bytes_per_us
        boundary = RECOMPUTED * us_per_row * min(halo, points)
        return work + boundary + transfer + staging + fixed_us + 2 * (log2(gpus) - 1) * latency_us

    rows = []
    for partition in blocks:
        gpus = partition["ranks"]
        cells = [f"{gpus:,}", f"{us_per_row * SIDE**3 / gpus:,.0f}"]
        for load in ({"points": SIDE**3 / gpus, "halo": 2 * SIDE**2, "messages": 2}, partition["faces"]):
            cells += [f"{8 * load['halo'] / 1e6:.1f}", f"{microseconds(gpus, **load):,.0f}"]
        rows.append([*cells, str(partition["faces"]["messages"])])
    header = ["GPUs", "Work alone, µs", "Slabs: halo, MB", "Slabs, µs", "Blocks: halo, MB", "Blocks, µs", "Messages"]
    return (
        f"Measured: {1e6 * us_per_row:.1f} µs for a million rows; {fixed_us:.0f} µs fixed; a latency of {latency_us:.2f} µs; "
        f"{bytes_per_us / 1e3:.1f} GB/s between ranks; {staged_bytes_per_us / 1e3:.1f} GB/s to the host and back.\n\n"
    ) + markdown_table(header, rows)
