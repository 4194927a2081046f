"""What each kind of synthetic noise does to each system, with no references."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field

from noisymt.core.settings import Names
from noisymt.corpora.test_sets import CLEAN, STRESSED
from noisymt.evaluation.stress import costs, stress_rows
from noisymt.experiment.analyses import Call, Results, Texts, View, source_of
from noisymt.experiment.analyses.examination import frames_of
from noisymt.experiment.analyses.tables import ListedSystems
from noisymt.noise.settings import NoiseName
from noisymt.report import NONE, Number, Plot, Table
from noisymt.report.comparison import stress as presenting
from noisymt.report.page import NOISE


class StressTable(ListedSystems):
    section = NOISE

    kind: Literal["stress"]
    """How much each kind of synthetic noise changes the output, and what fails."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1, max_length=1)
    """One test, which has `stress`."""
    real: dict[NoiseName, str] = Field(default={})
    """For a test with real noise too: the label that each kind of synthetic noise imitates."""

    def needs_references(self) -> bool:
        return bool(self.real)

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        yield from super().mistakes(key, view)
        [test], texts = self.tests, view.study.texts()
        if test + STRESSED not in texts:
            yield f"{key}.tests: '{test}' has no `stress`; give it `stress: {{}}`."
        if self.real and test + CLEAN not in texts:
            yield f"{key}.real: '{test}' needs both a `clean` and a `noisy` column."

    def surveys(self, view: View) -> dict[str, Call]:
        [test], study, calls = self.tests, view.study, {}
        stress, source = study.tests[test].stress, source_of(view.layout.corpus(test + STRESSED))
        for system in filter(view.systems.__contains__, self.shown_systems(view)):
            if stress and study.system(system).translates(test + STRESSED):
                output = Texts(study, view.layout, system, test).output(STRESSED)
                calls[system] = partial(
                    stress_rows, system, source, output, stress.rates, study.languages
                )
        return calls

    def reads(self, view: View) -> list[Path]:
        return view.sheet_surveys if self.real else []

    def table(self, results: Results) -> Table:
        if (rows := results.surveyed(self)).empty:
            return Table(self.title, ["system"], [])
        table = presenting.table(self.title, rows)
        if self.real:
            real = self._real_costs(results)
            entries = (
                real.get((str(system), str(noise)), NONE) for system, noise, *_ in table.rows
            )
            last = [row.pop() for row in table.rows], table.header.pop()
            table.add_column("", "cost of real noise", entries, main=True)
            table.add_column("", last[1], last[0], main=True)
            pairs = "; ".join(f"{noise}: {label}" for noise, label in self.real.items())
            table.notes.append(
                f"The cost of real noise is the BLEU that a line loses by having a label ({pairs})."
            )
        return table

    def _real_costs(self, results: Results) -> dict[tuple[str, str], Number]:
        labels = {f"{self.tests[0]}/{label}": noise for noise, label in self.real.items()}
        found = frames_of(results).robustness.dropna(subset="cost")
        rows: Any = found[(found["metric"] == "bleu") & found["test"].isin(labels)].itertuples()
        return {
            (row.system, labels[row.test]): Number(row.cost, interval=(row.cost_low, row.cost_high))
            for row in rows
        }

    def figures(self, results: Results) -> Iterator[Plot]:
        rows, name = results.surveyed(self), results.view.name_of(self)
        for plot in [] if rows.empty else presenting.figures(rows):
            yield plot._replace(name=f"stress-{name}-{plot.name}")

    def findings(self, results: Results) -> Iterator[str]:
        if not (rows := results.surveyed(self)).empty:
            yield from presenting.findings(rows)
            yield from _agreement(costs(rows), self._real_costs(results) if self.real else {})


def _agreement(synthetic: pd.DataFrame, real: dict[tuple[str, str], Number]) -> Iterator[str]:
    for system, own in synthetic.groupby("system", sort=False):
        in_order = [real[key].value for n in own["noise"] if (key := (str(system), n)) in real]
        if pairs := [first > second for first, second in combinations(in_order, 2)]:
            yield (
                f"For {system}, synthetic noise orders {sum(pairs)} of {len(pairs)} pairs of kinds "
                "as real noise does. Chance would order half."
            )
