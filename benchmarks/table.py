"""The Markdown tables of CG. `results` maps each problem's name to its best Measurement in each column."""

from statistics import geometric_mean

from contenders import END_TO_END


def markdown_table(header, rows, text_columns=1):
    alignment = ["---"] * text_columns + ["---:"] * (len(header) - text_columns)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, alignment, *rows])


def per_iteration(results):
    return {name: [each for each in found if each.variant != END_TO_END] for name, found in results.items()}


def end_to_end(results):
    chosen = {name: [each for each in found if each.variant == END_TO_END] for name, found in results.items()}
    return {name: found for name, found in chosen.items() if found}


def distinct(results, attribute):
    return list(dict.fromkeys(getattr(each, attribute) for found in results.values() for each in found))


def peers_and_orimes(results):
    names = distinct(results, "contender")
    orimes = [name for name in names if name.startswith("Orime")]
    return [name for name in names if name not in orimes], orimes


def speedups(results, orime, peers, figure="us_per_iteration"):
    """For each problem, the best time of the peers over Orime's; None where either is missing."""
    ratios = {}
    for name, found in results.items():
        ours, theirs = ([getattr(each, figure) for each in found if each.contender in who] for who in ([orime], peers))
        ratios[name] = min(theirs) / min(ours) if ours and theirs else None
    return ratios


def cell(value, form):
    return format(value, form) if value else "none"


def mean_cell(ratios):
    known = [ratio for ratio in ratios.values() if ratio]
    if not known:
        return "none"
    coverage = "" if len(known) == len(ratios) else f" ({len(known)} of {len(ratios)})"
    return f"**{geometric_mean(known):.2f}**{coverage}"


def times_table(results, figure):
    peers, orimes = peers_and_orimes(results)
    columns = sorted(distinct(results, "column"), key=lambda column: column.startswith("Orime"))
    pairs = {f"{peer} / {orime}": speedups(results, orime, [peer], figure) for orime in orimes for peer in peers}
    labels = ["Rows", "Nonzeros", "Iterations", *columns]
    rows = []
    for name, found in results.items():
        # Orime runs last, so the count of iterations is Orime's wherever it ran.
        sizes = [f"{getattr(found[-1], size):,}" if found else "" for size in ("rows", "nonzeros", "iterations")]
        times = {each.column: getattr(each, figure) for each in found}
        ratios = [cell(pair[name], ".2f") for pair in pairs.values()]
        rows.append([name, *sizes, *(cell(times.get(column), ",.1f") for column in columns), *ratios])
    if pairs:
        rows.append(["**Geometric mean**", *[""] * len(labels), *map(mean_cell, pairs.values())])
    return markdown_table(["Problem", *labels, *pairs], rows)


def cg_tables(results):
    text = "CG, in µs per iteration. A ratio is the peer's best time over Orime's: above 1, Orime is faster.\n\n"
    text += times_table(per_iteration(results), "us_per_iteration")
    if whole := end_to_end(results):
        text += "\nFrom CSR in the host's memory to x there, in ms.\n\n" + times_table(whole, "milliseconds")
    return text
