"""BLEU against the share of words that get synthetic noise."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from noisymt.core.settings import Names
from noisymt.corpora.test_sets import NOISED
from noisymt.experiment.analyses import Call, Lines, Results, Texts, score_rows
from noisymt.experiment.analyses.tables import OtherTextTable
from noisymt.metrics import Bleu, count
from noisymt.report import Table, plots
from noisymt.text.languages import Tokeniser


def bleu_by_rate(
    outputs: Lines, references: Iterable[Lines], rates: list[float], tokeniser: Tokeniser = "13a"
) -> pd.DataFrame:
    """The texts hold one copy of the test for each rate, one after another."""
    whole = count(Bleu(tokeniser), outputs, references)
    copies = zip(rates, np.split(whole.rows, len(rates)), strict=True)
    return score_rows({f"bleu-noised-{rate:g}": whole._replace(rows=rows) for rate, rows in copies})


class NoiseRatesTable(OtherTextTable):
    ending, lacks = NOISED, "has no `noise_rates`"

    kind: Literal["noise-rates"]
    """BLEU against synthetic noise, as a table and a figure."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1, max_length=1)
    """One test, which has `noise_rates`."""

    def measure(self, texts: Texts) -> Call:
        given = texts.output(NOISED), texts.references(NOISED)
        rates = texts.study.tests[texts.test].noise_rates
        return partial(bleu_by_rate, *given, rates, texts.tokeniser)

    def _noised(self, results: Results) -> dict[float, str]:
        rates = results.study.tests[self.tests[0]].noise_rates
        return {rate: f"bleu-noised-{rate:g}" for rate in sorted(rates) if rate}

    def table(self, results: Results) -> Table:
        systems, [test] = self.shown_systems(results.view), self.tests
        table = Table(self.title, ["system"], [[system] for system in systems])
        group = f"BLEU on {results.study.label(test)}"
        table.add_column(group, "0%", [results.entry(s, test, "bleu") for s in systems])
        for rate, metric in self._noised(results).items():
            entries = [self.entry(results, system, test, metric, ".1f") for system in systems]
            table.add_column(group, f"{100 * rate:g}%", entries)
        table.notes.append(
            "Each column has synthetic noise in that share of the source's words. Its rules are "
            "those of `augment`, and input repair knows them too, so it flatters systems that use "
            f"either. {results.margin_note()}"
        )
        return table

    def figures(self, results: Results) -> Iterator[plots.Plot]:
        systems, [test] = self.shown_systems(results.view), self.tests
        curves: dict[str, dict[float, float]] = defaultdict(dict)
        for rate, metric in ({0.0: "bleu"} | self._noised(results)).items():
            for system, bleu in sorted(results.ranking(systems, test, metric).items()):
                curves[system][100 * rate] = bleu
        label, name = results.study.label(test), results.view.name_of(self)
        figure = plots.curves(label, "% of words with synthetic noise", "BLEU", curves)
        yield plots.Plot(f"noise-{name}", f"BLEU against synthetic noise, on {label}.", figure)
