"""How often each system drops its source, runs away, or hands the source back."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.counts import Key
from noisymt.evaluation.flags import SHORTENED_BELOW
from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.experiment.analyses.tables import table_of_systems
from noisymt.metrics import Floats
from noisymt.report import Table
from noisymt.report.plots import COLOURS, GUIDE, WIDTH, Plot, start

SHOWN = ("shortened", "runaway", "untranslated", "length-ratio")
LONGEST_RATIO = 2


class Failures(Analysis):
    name = "failures"
    gallery = (
        "Output lengths",
        f"The share of lines at each ratio. A line left of {SHORTENED_BELOW} is badly shortened.",
    )

    def shown_tests(self, view: View) -> list[str]:
        return view.study.open_tests()

    def table(self, results: ExperimentResults) -> Table:
        table = table_of_systems("Dropping and runaway repetition", results.systems, results)
        for metric in map(metric_named, SHOWN):
            for test in results.tests_with_references if metric.needs_references else results.tests:
                entries = [
                    results.counted(s, test, metric.name, metric.name)
                    if metric.better
                    else results.entry(s, test, metric.name)
                    for s in results.systems
                ]
                table.add_column(metric.label, results.study.label(test), entries)
        table.notes.append(" ".join(metric_named(name).meaning for name in SHOWN))
        return table

    def figures(self, results: ExperimentResults) -> Iterator[Plot]:
        for test in results.tests_with_references:
            ratios = {}
            for system in results.systems_on(test):
                runs = results.by_test[test].counts.statistics[Key(system, "length-ratio")]
                output, reference = np.concatenate([run.rows for run in runs]).T
                ratios[system] = output[reference > 0] / reference[reference > 0]
            label = results.study.label(test)
            yield Plot(f"lengths-{test}", f"Output lengths on {label}.", _histograms(label, ratios))


def _histograms(title: str, ratios: Mapping[str, Floats]) -> Any:
    """A histogram for each system, all to one scale."""
    figure, axes = start(WIDTH, 0.8 + 0.2 * len(ratios), title)
    edges = np.arange(LONGEST_RATIO * 10 + 2) / 10
    shares = [
        np.histogram(np.minimum(lines, LONGEST_RATIO), edges)[0] / max(len(lines), 1)
        for lines in ratios.values()
    ]
    short = round(SHORTENED_BELOW * 10)
    for row, heights in enumerate(np.array(shares) * 0.9 / (np.max(shares) or 1)):
        for part, colour in ((slice(short), COLOURS[1]), (slice(short, None), COLOURS[0])):
            bins = edges[part.start : part.stop and part.stop + 1]
            axes.stairs(heights[part] - row, bins, baseline=-row, fill=True, color=colour)
        axes.axhline(-row, color="0.8", linewidth=0.5, zorder=0)
    for x in (SHORTENED_BELOW, 1):
        axes.axvline(x, **GUIDE)
    axes.set_yticks(0.3 - np.arange(len(ratios)), list(ratios))
    axes.set_xticks([0, SHORTENED_BELOW, 1, 1.5, 2], ["0", str(SHORTENED_BELOW), "1", "1.5", "2+"])
    axes.set(xlabel="output / reference length", xlim=(0, edges[-1]))
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    return figure
