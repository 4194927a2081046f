"""What one error of each kind costs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from noisymt.core.settings import Names
from noisymt.corpora.test_sets import VARIANTS
from noisymt.corpora.variants import read_isolated
from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.resampling import FEWEST_DOCUMENTS
from noisymt.experiment.analyses import Call, ExperimentResults, Measures, Stored, Texts
from noisymt.experiment.analyses.jobs import Loss
from noisymt.experiment.analyses.tables import ScoredOtherText
from noisymt.report import NONE, Number, Table
from noisymt.report.plots import Plot, heat_map

COST, ROWS, GROUPS = "noise-cost-", "noise-rows-", "noise-groups-"  # Each is followed by a label.


def error_losses(counted: Call, errors: Iterable[tuple[str, int, int]], prefix: str) -> Measures:
    """Each of `errors` is a label, the position of a line with it, and that of its correction."""
    whole = counted()
    kinds: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for label, row, corrected in errors:
        kinds[label][corrected].append(row)
    measures: dict[str, Loss | float] = {}
    for label, groups in kinds.items():
        clean = np.array([whole.rows[corrected] * len(rows) for corrected, rows in groups.items()])
        noisy = np.array([whole.rows[rows].sum(axis=0) for rows in groups.values()])
        measures[prefix + label] = Loss(whole._replace(rows=clean), whole._replace(rows=noisy))
        measures[ROWS + label] = sum(map(len, groups.values()))
        measures[GROUPS + label] = len(groups)
    return measures


class NoiseKindsTable(ScoredOtherText):
    ending, lacks = VARIANTS, "has no `variants`"

    kind: Literal["noise-kinds"]
    """What each kind of noise costs."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1, max_length=1)
    """One test, which has `variants`."""

    @property
    def _prefix(self) -> str:
        return COST if self.metric == "bleu" else f"{self.metric}-{COST}"

    def measure_translated(self, texts: Texts) -> Call:
        errors = Stored(texts.layout.corpus(texts.test + VARIANTS), read_isolated)
        return partial(error_losses, self.counted(texts), errors, self._prefix)

    def _costs(self, results: ExperimentResults) -> Iterator[tuple[str, str, dict[str, Number]]]:
        """Each kind's label, its meaning, and its cost for the systems that have been scored."""
        systems, [test] = self.shown_systems(results.view), self.tests
        variants = results.study.tests[test].variants
        if not variants:
            return
        of_test, style = results.of(test), results.style(test, self.metric)
        for label, kind in variants.kinds.items():
            rows = {s: of_test and of_test.score(s, self._prefix + label) for s in systems}
            costs = {
                system: Number(row.value, style, interval=(row.ci_low, row.ci_high))
                for system, row in rows.items()
                if row
            }
            yield label, kind, costs

    def table(self, results: ExperimentResults) -> Table:
        [test], costs = self.tests, list(self._costs(results))
        shown = metric_named(self.metric).label
        table = Table(self.title, [f"noise in {results.study.label(test)}", "rows", "groups"], [])
        for label, kind, by_system in costs:
            sizes = (
                results.value(next(iter(by_system), ""), test, n + label) for n in (ROWS, GROUPS)
            )
            table.rows.append([kind, *(Number(size, ",.0f") if size else NONE for size in sizes)])
        for system in self.shown_systems(results.view):
            scored = any(system in by_system for *_, by_system in costs)
            absent = NONE if scored else results.absent(system, test + VARIANTS)
            entries = [by_system.get(system, absent) for *_, by_system in costs]
            table.add_column(f"{shown} lost", system, entries, main=True)
        table.notes.append(
            f"How much worse the {shown} of fully corrected sentences gets with one error of that "
            "kind. Each is scored against its own reference. Whole groups are resampled, as the "
            "rows of a group share a sentence. The intervals are not corrected for their number, "
            f"and a kind with under {FEWEST_DOCUMENTS} groups has none, nor has a rate. "
            f"{results.interval_note()}"
        )
        return table

    def figures(self, results: ExperimentResults) -> Iterator[Plot]:
        if rows := {kind: by_system for _, kind, by_system in self._costs(results) if by_system}:
            test = results.study.label(self.tests[0])
            systems = list(dict.fromkeys(system for row in rows.values() for system in row))
            absent, shown = Number(np.nan), metric_named(self.metric).label
            cells = [[row.get(system, absent) for row in rows.values()] for system in systems]
            figure = heat_map(f"{shown} lost on {test}", systems, list(rows), cells)
            caption = (
                f"The {shown} that one error of each kind costs on {test}. * marks a cost whose "
                "95% interval leaves out 0, with no correction for the number of cells."
            )
            yield Plot(f"noise-{results.view.name_of(self)}", caption, figure)
