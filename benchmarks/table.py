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
    """Maps each problem to the best time of the peers over Orime's, or to None where either is missing."""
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


def problems_table(results):
    # Orime runs last, so the count of iterations is Orime's wherever it ran.
    rows = [
        [name, *(f"{getattr(found[-1], size):,}" for size in ("rows", "nonzeros", "iterations"))]
        for name, found in results.items()
        if found
    ]
    return markdown_table(["Problem", "Rows", "Nonzeros", "Iterations"], rows)


def times_table(results, figure):
    peers, orimes = peers_and_orimes(results)
    columns = sorted(distinct(results, "column"), key=lambda column: column.startswith("Orime"))
    rivals = {peer: [peer] for peer in peers} | ({"Best peer": peers} if len(peers) > 1 else {})
    pairs = {
        f"{title} / {orime}": speedups(results, orime, group, figure)
        for orime in orimes
        for title, group in rivals.items()
    }
    rows = []
    for name, found in results.items():
        times = {each.column: getattr(each, figure) for each in found}
        ratios = [cell(pair[name], ".2f") for pair in pairs.values()]
        rows.append([name, *(cell(times.get(column), ",.1f") for column in columns), *ratios])
    if pairs:
        rows.append(["**Geometric mean**", *[""] * len(columns), *map(mean_cell, pairs.values())])
    return markdown_table(["Problem", *columns, *pairs], rows)


def cg_tables(results):
    text = "Times are in µs per iteration. A ratio is the peer's best time over Orime's, so above 1 Orime is faster.\n\n"
    text += times_table(per_iteration(results), "us_per_iteration")
    if whole := end_to_end(results):
        text += "\nEnd-to-end times are in ms.\n\n" + times_table(whole, "milliseconds")
    return text
