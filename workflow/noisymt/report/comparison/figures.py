"""The figures of a comparison."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from noisymt.evaluation.results import Results
from noisymt.report.comparison.noise_kinds import by_cost
from noisymt.report.plots import COLOURS, GUIDE, WIDTH, Plot, drawable, heat_map, start
from noisymt.report.wording import capitalised

MOST_LABELS_DRAWN = 16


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
    axes.scatter(clean, places, 16, "white", edgecolors=COLOURS[0], label="clean source")
    figure.legend(loc="outside lower center", ncols=2)
    label = capitalised(results.metric(metric).label)
    yield Plot("drops", f"{label} from the noisy and the clean source, on {results.title}.", figure)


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
    if not results.drop_metrics:
        return
    metric = results.drop_metrics[0]
    rows, systems = results.labels(metric), list(results.drops(metric))
    known = [label for label in rows if rows[label]["cost"].notna().all()]
    if drawn := [label for label in by_cost(results, metric) if label in known[:MOST_LABELS_DRAWN]]:
        costs = np.array([rows[label]["cost"][systems] for label in drawn]).T
        names = [f"{label} ({rows[label]['lines'].iloc[0]:,})" for label in drawn]
        kinds = f"the {len(drawn)} commonest kinds" if len(known) > len(drawn) else "each kind"
        caption = (
            f"The cost in {results.metric(metric).label} of {kinds} of noise on {results.title}, "
            "with the others held fixed. Darker is costlier. Brackets hold a kind's number of "
            "lines."
        )
        figure = heat_map(results.title, systems, names, costs, results.style(metric))
        yield Plot("labels", caption, figure)
