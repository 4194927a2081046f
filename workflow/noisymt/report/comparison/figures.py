"""The figures of a comparison."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

import numpy as np

from noisymt.evaluation.results import Results
from noisymt.report.comparison.cells import estimated
from noisymt.report.comparison.noise_kinds import costs_by_kind
from noisymt.report.plots import (
    COLOURS,
    GUIDE,
    WIDTH,
    Link,
    Plot,
    drawable,
    heat_map,
    most_columns,
    start,
)
from noisymt.report.table import is_bold
from noisymt.report.wording import capitalised


def _rows(results: Results, metric: str, systems: list[str]) -> tuple[Any, Any]:
    """A figure with a row for each system, the first at the top."""
    figure, axes = start(WIDTH, 0.95 + 0.15 * len(systems), "")
    figure.suptitle(drawable(results.title), fontsize=8)
    axes.set_yticks(range(len(systems)), [drawable(system, 24) for system in systems])
    axes.set(xlabel=results.metric(metric).label, ylim=(len(systems) - 0.4, -0.6))
    return figure, axes


def drops(results: Results) -> Iterator[Plot]:
    if not (metric := results.fair_drop_metric):
        return
    rows = results.drops(metric)
    systems = [system for system in results.ranking(metric) if system in rows]
    figure, axes = _rows(results, metric, systems)
    clean, noisy = np.array([(rows[s].clean, rows[s].noisy) for s in systems]).T
    axes.hlines(places := range(len(systems)), noisy, clean, color="0.5", linewidth=1, zorder=1)
    axes.scatter(noisy, places, 16, COLOURS[1], label="noisy source", zorder=3)
    source = estimated("clean source", results)
    axes.scatter(clean, places, 16, "white", edgecolors=COLOURS[0], label=source)
    figure.legend(loc="outside lower center", ncols=2)
    label = capitalised(results.metric(metric).label)
    yield Plot("drops", f"{label} from the noisy and the {source}, on {results.title}.", figure)


def ranking(results: Results) -> Iterator[Plot]:
    if not results.metrics:
        return
    systems = list(results.ranking(metric := results.metrics[0]))
    figure, axes = _rows(results, metric, systems)
    leaders = results.leaders(metric)
    for place, system in enumerate(systems):
        if row := results.score(system, metric):
            margin, fill = (row.ci_high - row.ci_low) / 2, COLOURS[0] if system in leaders else "w"
            axes.hlines(place, row.value - margin, row.value + margin, COLOURS[0], linewidth=1)
            axes.plot(row.value, place, "o", color=COLOURS[0], markerfacecolor=fill, markersize=4)
    for place, (ahead, behind) in enumerate(pairwise(systems)):
        if results.differ(ahead, behind, metric):
            axes.axhline(place + 0.5, **GUIDE)
    caption = f"{results.metric(metric).label} on {results.title}"
    caption += ", with 95% intervals." if results.has_intervals else "."
    if results.has_pairs:
        caption += (
            " A dotted line parts neighbours that differ significantly. A filled point is not "
            "significantly behind the best."
        )
    yield Plot("ranking", caption, figure)


def labels(results: Results) -> Iterator[Plot]:
    """Each system's costliest kind, and as many of the commonest as fit beside those."""
    if not results.drop_metrics or not (costs := costs_by_kind(results)):
        return
    systems = list(results.drops(metric := results.drop_metrics[0]))
    by_size, unit = results.labels(metric), estimated(results.metric(metric).label, results)
    room = most_columns(systems, (cell for cells in costs.values() for cell in cells.values()))
    costliest = [kind for kind, cells in costs.items() if any(map(is_bold, cells.values()))]
    others = [kind for kind in by_size if kind in costs and kind not in costliest]
    chosen = costliest + others[: max(room - len(costliest), 0)]
    kinds = "each kind of noise"
    if len(chosen) < len(costs):
        kinds = f"{len(chosen)} of {len(costs)} kinds of noise (the costliest, and the commonest)"
    caption = (
        f"The {unit} lost to {kinds} on {results.title}, with the others held fixed. Darker is "
        "costlier, and a frame marks each system's costliest kind. * marks a cost whose 95% "
        "interval leaves out 0, with no correction for the number of cells. Brackets hold a "
        "kind's number of lines."
    )
    ordered = [kind for kind in costs if kind in chosen]
    for part, first in enumerate(range(0, len(ordered), room), 1):
        drawn = ordered[first : first + room]
        cells = [[costs[kind][system] for kind in drawn] for system in systems]
        names = [f"{drawable(kind, 24)} ({by_size[kind]['lines'].iloc[0]:,})" for kind in drawn]
        figure = heat_map(f"{capitalised(unit)} lost on {results.title}", systems, names, cells)
        links = [
            Link(row, column, cell.link, f"{system}, {kind}: {cell} {unit}")
            for (row, system), (column, kind) in product(enumerate(systems), enumerate(drawn))
            if (cell := costs[kind][system]).link
        ]
        yield Plot("labels" if part == 1 else f"labels-{part}", caption, figure, links)
