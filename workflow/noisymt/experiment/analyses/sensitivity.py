"""What each kind of synthetic noise does to each system, with no references."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
from pydantic import Field

from noisymt.core.settings import Names
from noisymt.corpora.test_sets import CLEAN, STRESSED
from noisymt.evaluation.results import Results
from noisymt.evaluation.sensitivity import documents_by_text, sensitivities, stress_rows
from noisymt.evaluation.test_set import TestSet
from noisymt.experiment.analyses import Call, ExperimentResults, Lines, Texts, View, source_of
from noisymt.experiment.analyses.auditing import audit_call
from noisymt.experiment.analyses.gathering import test_set_call
from noisymt.experiment.analyses.tables import ListedSystems
from noisymt.experiment.study import COPY_SOURCE
from noisymt.noise.settings import NoiseName
from noisymt.report import NONE, Number, Plot, Table, sensitivity
from noisymt.report.comparison.cells import as_estimate, estimate_notes, estimated
from noisymt.report.page import NOISE
from noisymt.text.languages import Languages


def _stress_test(
    system: str,
    sources: Lines,
    runs: dict[str, Lines],
    rates: list[float],
    languages: Languages,
    whole_text: Lines,
    read_test_set: Call,
    audit: Call,
) -> pd.DataFrame:
    audit(TestSet("", list(sources), [], {run: list(text) for run, text in runs.items()}))
    documents = documents_by_text(whole_text, read_test_set().documents)
    return stress_rows(system, sources, list(runs.values()), rates, languages, documents)


class StressTable(ListedSystems):
    section = NOISE

    kind: Literal["stress"]
    """How much each kind of synthetic noise changes the output, and what fails."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1, max_length=1)
    """One test, which has `stress`."""
    real: dict[NoiseName, str] = Field(default={})
    """For a test with real noise too: the label that each kind of synthetic noise imitates."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {"real": ["bleu"]} if self.real else {}

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        yield from super().validation_errors(key, view)
        [test], texts = self.tests, view.study.texts()
        if test + STRESSED not in texts:
            yield f"{key}.tests: '{test}' has no `stress`; give it `stress: {{}}`."
        if self.real and test + CLEAN not in texts:
            yield f"{key}.real: '{test}' needs both a `clean` and a `noisy` column."

    def jobs(self, view: View) -> dict[str, Call]:
        [test], study, layout = self.tests, view.study, view.layout
        if not (stress := study.tests[test].stress):
            return {}
        texts = Texts(study, layout, COPY_SOURCE, test)
        whole_text = texts.column("clean") if "clean" in study.columns(test) else texts.source()
        sources, calls = source_of(layout.corpus(test + STRESSED)), {}
        for system in filter(view.systems.__contains__, self.shown_systems(view)):
            if study.system(system).translates(test + STRESSED):
                runs = [Texts(study, layout, run, test) for run in study.replicas(system)]
                calls[system] = partial(
                    _stress_test,
                    *(system, sources, {r.system: r.output(STRESSED) for r in runs}, stress.rates),
                    *(study.languages, whole_text, test_set_call(study, layout, test, {})),
                    audit_call(study, test + STRESSED, study.replicas(system)),
                )
        return calls

    def reads(self, view: View) -> list[Path]:
        return super().reads(view) if self.real else []

    def table(self, results: ExperimentResults) -> Table:
        if (rows := results.frames(self)).empty:
            return Table(self.title, ["system"], [])
        table = sensitivity.table(self.title, rows)
        if results.seeds > 1:
            table.notes.append(
                "Figures and counts are means over any seeds, which intervals cover."
            )
        if self.real:
            real = self._real_costs(results)
            entries = (
                real.get((str(system), str(noise)), NONE) for system, noise, *_ in table.rows
            )
            last = [row.pop() for row in table.rows], table.header.pop()
            cost = estimated("cost of real noise", *self._scored(results))
            table.add_column("", cost, entries)
            table.add_column("", last[1], last[0])
            pairs = "; ".join(f"{noise}: {label}" for noise, label in self.real.items())
            table.notes.append(
                f"The cost of real noise is the BLEU that a line loses by having a label ({pairs})."
            )
            table.notes += estimate_notes(*self._scored(results))
        return table

    def _scored(self, results: ExperimentResults) -> list[Results]:
        return list(filter(None, map(results.of, self.tests)))

    def _real_costs(self, results: ExperimentResults) -> dict[tuple[str, str], Number]:
        labels = {f"{self.tests[0]}/{label}": noise for noise, label in self.real.items()}
        test = results.of(self.tests[0])
        return {
            (row.system, labels[row.test]): Number(row.cost, interval=(row.cost_low, row.cost_high))
            for row in (test.rows.robustness if test else ())
            if row.metric == "bleu" and row.test in labels and not math.isnan(row.cost)
        }

    def figures(self, results: ExperimentResults) -> Iterator[Plot]:
        if not (rows := results.frames(self)).empty:
            for plot in sensitivity.figures(rows):
                yield plot._replace(name=f"stress-{results.view.name_of(self)}-{plot.name}")

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        if not (rows := results.frames(self)).empty:
            yield from sensitivity.findings(rows)
            real = self._real_costs(results) if self.real else {}
            for text in _agreement(sensitivities(rows), real):
                yield as_estimate(text, *self._scored(results))


def _agreement(synthetic: pd.DataFrame, real: dict[tuple[str, str], Number]) -> Iterator[str]:
    for system, rows in synthetic.groupby("system", sort=False):
        in_order = [real[key].value for n in rows["noise"] if (key := (str(system), n)) in real]
        if pairs := [first > second for first, second in combinations(in_order, 2)]:
            yield (
                f"For {system}, synthetic noise orders {sum(pairs)} of {len(pairs)} pairs of kinds "
                "as real noise does. Chance would order half."
            )
