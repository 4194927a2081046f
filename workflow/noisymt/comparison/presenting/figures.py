"""The figures of a comparison."""

from collections.abc import Iterator

import numpy as np

from noisymt.comparison.presenting.sheet import Sheet, label_of
from noisymt.comparison.presenting.tables import by_cost
from noisymt.report.plots import COLOURS, WIDTH, Plot, drawable, start

MOST_LABELS_DRAWN = 20


def drop_figures(sheet: Sheet) -> Iterator[Plot]:
    for metric in sheet.drop_metrics[:1]:
        found = sheet.by_drop(metric)
        rows = [found[system] for system in sheet.ranking(metric) if system in found]
        figure, axes = start(WIDTH, 1.2 + 0.2 * len(rows), drawable(sheet.title))
        places, clean, noisy = (
            -np.arange(len(rows)),
            [r.clean for r in rows],
            [r.noisy for r in rows],
        )
        axes.hlines(places, noisy, clean, color="0.6", linewidth=1, zorder=1)
        axes.scatter(clean, places, 22, "white", edgecolors=COLOURS[0], label="clean source")
        axes.scatter(noisy, places, 22, COLOURS[1], label="noisy source")
        axes.set_yticks(places, [drawable(row.system) for row in rows])
        axes.set(xlabel=label_of(metric), ylim=(0.4 - len(rows), 0.6))
        figure.legend(loc="outside lower center", ncols=2)
        yield Plot(
            "drops",
            f"{label_of(metric)} from the clean and the noisy source, on {sheet.title}.",
            figure,
        )


def ranking_figures(sheet: Sheet) -> Iterator[Plot]:
    for metric in [] if sheet.drop_metrics else sheet.metrics[:1]:
        rows = [sheet.scores[system, sheet.test, metric] for system in sheet.ranking(metric)]
        figure, axes = start(WIDTH, 1 + 0.2 * len(rows), drawable(sheet.title))
        places, margins = -np.arange(len(rows)), [(r.ci_high - r.ci_low) / 2 for r in rows]
        axes.errorbar(
            [r.value for r in rows],
            places,
            xerr=margins,
            fmt="o",
            color=COLOURS[0],
            markersize=4,
            linewidth=1,
        )
        axes.set_yticks(places, [drawable(row.system) for row in rows])
        axes.set(xlabel=label_of(metric), ylim=(0.4 - len(rows), 0.6))
        yield Plot("ranking", f"{label_of(metric)} on {sheet.title}, with 95% intervals.", figure)


def label_figures(sheet: Sheet) -> Iterator[Plot]:
    for metric in sheet.drop_metrics[:1]:
        found, systems = sheet.labels(metric), list(sheet.by_drop(metric))
        common = [label for label in found if found[label]["cost"].notna().all()][
            :MOST_LABELS_DRAWN
        ]
        if not (labels := [label for label in by_cost(sheet, metric) if label in common]):
            continue
        costs = np.array([found[label]["cost"][systems] for label in labels])
        size = max(WIDTH, 2.4 + 0.3 * len(systems)), 1.6 + 0.19 * len(labels)
        figure, axes = start(*size, drawable(sheet.title))
        limit = abs(costs).max() or 1
        axes.pcolormesh(costs, cmap="RdBu_r", vmin=-limit, vmax=limit)
        for (row, column), cost in np.ndenumerate(costs):
            text, colour = (
                format(cost, sheet.style(metric)),
                "white" if abs(cost) > 0.6 * limit else "black",
            )
            axes.text(
                column + 0.5, row + 0.55, text, color=colour, ha="center", va="center", size=7
            )
        names = [f"{drawable(label)} ({found[label]['lines'].iloc[0]:,})" for label in labels]
        axes.set_yticks(np.arange(len(labels)) + 0.5, names)
        axes.set_xticks(
            np.arange(len(systems)) + 0.5,
            [*map(drawable, systems)],
            rotation=40,
            ha="right",
            rotation_mode="anchor",
        )
        axes.invert_yaxis()
        axes.tick_params(length=0, labelsize=8)
        axes.spines[:].set_visible(False)
        caption = (
            f"The {label_of(metric)} that each kind of noise costs on {sheet.title}, with the "
            "others held fixed. Each kind has its number of lines in brackets."
        )
        yield Plot("labels", caption, figure)
