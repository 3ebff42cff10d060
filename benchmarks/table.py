"""The Markdown table of times per iteration, with Orime's speed relative to each peer."""

from statistics import geometric_mean


def best_time(contender, measurements):
    return min((measurements[c].us_per_iteration for c in contender.columns if c in measurements), default=None)


def speedup(orime, peer, measurements):
    ours, theirs = best_time(orime, measurements), best_time(peer, measurements)
    return theirs / ours if ours and theirs else None


def mean_cell(ratios):
    known = [ratio for ratio in ratios if ratio]
    if not known:
        return "none"
    coverage = "" if len(known) == len(ratios) else f" ({len(known)} of {len(ratios)})"
    return f"**{geometric_mean(known):.2f}**{coverage}"


def problem_row(name, measurements, columns, pairs):
    # Orime's columns come last, so the count of iterations is Orime's wherever it ran.
    measured = [measurements[column] for column in columns if column in measurements]
    sizes = [f"{getattr(measured[-1], size):,}" if measured else "" for size in ("rows", "nonzeros", "iterations")]
    times = [f"{measurements[c].us_per_iteration:,.1f}" if c in measurements else "failed" for c in columns]
    ratios = [speedup(orime, peer, measurements) for orime, peer in pairs]
    return [name, *sizes, *times, *(f"{ratio:.2f}" if ratio else "none" for ratio in ratios)]


def markdown_table(results, peers, orimes):
    """`results` maps each problem's name to its best measurement in each column."""
    columns = [column for contender in peers + orimes for column in contender.columns]
    pairs = [(orime, peer) for orime in orimes for peer in peers]
    labels = ["Rows", "Nonzeros", "Iterations", *columns]
    header = ["Problem", *labels, *(f"{peer.name} / {orime.name}" for orime, peer in pairs)]
    rows = [header, ["---"] + ["---:"] * (len(header) - 1)]
    rows += [problem_row(name, measurements, columns, pairs) for name, measurements in results.items()]
    if pairs:
        means = [mean_cell([speedup(*pair, measurements) for measurements in results.values()]) for pair in pairs]
        rows.append(["**Geometric mean**", *[""] * len(labels), *means])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
