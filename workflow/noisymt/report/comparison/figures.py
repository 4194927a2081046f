"""The figures of a comparison."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from noisymt.report.comparison.sheet import Sheet, label_of
from noisymt.report.comparison.tables import by_cost
from noisymt.report.plots import COLOURS, GUIDE, WIDTH, Plot, drawable, heat_map, start

MOST_LABELS_DRAWN = 16


def _rows(sheet: Sheet, metric: str, systems: list[str]) -> tuple[Any, Any]:
    """A figure with a row for each system, the first at the top."""
    figure, axes = start(WIDTH, 0.95 + 0.15 * len(systems), "")
    figure.suptitle(drawable(sheet.title), fontsize=8)
    axes.set_yticks(range(len(systems)), [drawable(system, 24) for system in systems])
    axes.set(xlabel=label_of(metric), ylim=(len(systems) - 0.4, -0.6))
    return figure, axes


def drop_figures(sheet: Sheet) -> Iterator[Plot]:
    for metric in sheet.drop_metrics[:1]:
        found = sheet.by_drop(metric)
        systems = [system for system in sheet.ranking(metric) if system in found]
        figure, axes = _rows(sheet, metric, systems)
        clean, noisy = np.array([(found[s].clean, found[s].noisy) for s in systems]).T
        axes.hlines(places := range(len(systems)), noisy, clean, color="0.5", linewidth=1, zorder=1)
        axes.scatter(noisy, places, 16, COLOURS[1], label="noisy source", zorder=3)
        axes.scatter(clean, places, 16, "white", edgecolors=COLOURS[0], label="clean source")
        figure.legend(loc="outside lower center", ncols=2)
        caption = f"{label_of(metric)} from the noisy and the clean source, on {sheet.title}."
        yield Plot("drops", caption, figure)


def ranking_figures(sheet: Sheet) -> Iterator[Plot]:
    for metric in sheet.metrics[:1]:
        systems = list(sheet.ranking(metric))
        figure, axes = _rows(sheet, metric, systems)
        leaders = {systems[0], *sheet.level_with(systems[0], metric)}
        for place, system in enumerate(systems):
            row = sheet.scores[system, sheet.test, metric]
            margin, fill = (row.ci_high - row.ci_low) / 2, COLOURS[0] if system in leaders else "w"
            axes.hlines(place, row.value - margin, row.value + margin, COLOURS[0], linewidth=1)
            axes.plot(row.value, place, "o", color=COLOURS[0], markerfacecolor=fill, markersize=4)
        for place, (ahead, behind) in enumerate(pairwise(systems)):
            if behind not in sheet.level_with(ahead, metric):
                axes.axhline(place + 0.5, **GUIDE)
        caption = f"{label_of(metric)} on {sheet.title}"
        caption += ", with 95% intervals." if sheet.has_intervals else "."
        if sheet.has_rivals:
            caption += (
                " A dotted line parts neighbours that differ significantly. A filled point is not "
                "significantly behind the best."
            )
        yield Plot("ranking", caption, figure)


def label_figures(sheet: Sheet) -> Iterator[Plot]:
    for metric in sheet.drop_metrics[:1]:
        found, systems = sheet.labels(metric), list(sheet.by_drop(metric))
        known = [label for label in found if found[label]["cost"].notna().all()]
        if labels := [own for own in by_cost(sheet, metric) if own in known[:MOST_LABELS_DRAWN]]:
            costs = np.array([found[label]["cost"][systems] for label in labels]).T
            names = [f"{label} ({found[label]['lines'].iloc[0]:,})" for label in labels]
            commonest = (
                f"the {len(labels)} commonest kinds" if known[len(labels) :] else "each kind"
            )
            caption = (
                f"The cost in {label_of(metric)} of {commonest} of noise on {sheet.title}, with "
                "the others held fixed. Darker is costlier. Brackets hold a kind's number of lines."
            )
            figure = heat_map(sheet.title, systems, names, costs, sheet.style(metric))
            yield Plot("labels", caption, figure)
