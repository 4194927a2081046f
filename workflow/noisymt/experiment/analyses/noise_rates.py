"""A score against the share of words that get synthetic noise."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from noisymt.core.settings import Names
from noisymt.corpora.test_sets import NOISED
from noisymt.evaluation.catalogue import metric_named
from noisymt.experiment.analyses import Call, ExperimentResults, Measures, Texts
from noisymt.experiment.analyses.tables import ScoredOtherText
from noisymt.report import Table, plots


def scores_by_rate(counted: Call, names: list[str]) -> Measures:
    """The text holds one copy of the test for each name, one after another."""
    whole = counted()
    copies = zip(names, np.split(whole.rows, len(names)), strict=True)
    return {name: whole._replace(rows=rows) for name, rows in copies}


class NoiseRatesTable(ScoredOtherText):
    ending, lacks = NOISED, "has no `noise_rates`"

    kind: Literal["noise-rates"]
    """A score against synthetic noise, as a table and a figure."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1, max_length=1)
    """One test, which has `noise_rates`."""

    def measure_translated(self, texts: Texts) -> Call:
        rates = texts.study.tests[texts.test].noise_rates
        return partial(scores_by_rate, self.counted(texts), [*map(self._name, rates)])

    def _name(self, rate: float) -> str:
        return f"{self.metric}-noised-{rate:g}"

    def _noised(self, results: ExperimentResults) -> dict[float, str]:
        rates = results.study.tests[self.tests[0]].noise_rates
        return {rate: self._name(rate) for rate in sorted(rates) if rate}

    def table(self, results: ExperimentResults) -> Table:
        systems, [test] = self.shown_systems(results.view), self.tests
        table = Table(self.title, ["system"], [[system] for system in systems])
        group = f"{metric_named(self.metric).label} on {results.study.label(test)}"
        table.add_column(group, "0%", [results.entry(s, test, self.metric) for s in systems])
        style = results.style(test, self.metric)
        for rate, metric in self._noised(results).items():
            entries = [self.entry(results, system, test, metric, style) for system in systems]
            table.add_column(group, f"{100 * rate:g}%", entries)
        table.notes.append(
            "Each column has synthetic noise in that share of the source's words. Its rules are "
            "those of `augment`, and input repair knows them too, so it flatters systems that use "
            f"either. {results.interval_note()}"
        )
        return table

    def figures(self, results: ExperimentResults) -> Iterator[plots.Plot]:
        systems, [test] = self.shown_systems(results.view), self.tests
        curves: dict[str, dict[float, float]] = defaultdict(dict)
        for rate, metric in ({0.0: self.metric} | self._noised(results)).items():
            for system, value in sorted(results.ranking(systems, test, metric).items()):
                curves[system][100 * rate] = value
        label, name = results.study.label(test), results.view.name_of(self)
        shown = metric_named(self.metric).label
        figure = plots.curves(label, "% of words with synthetic noise", shown, curves)
        yield plots.Plot(f"noise-{name}", f"{shown} against synthetic noise, on {label}.", figure)
