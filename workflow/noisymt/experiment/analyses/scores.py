"""A table of scores, with how sure each is."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Literal

from noisymt.corpora.test_sets import CLEAN
from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.counts import DROP
from noisymt.evaluation.results import needs_clean_source
from noisymt.evaluation.significance import TestFamily
from noisymt.experiment.analyses import ExperimentResults, View
from noisymt.experiment.analyses.base import Shown
from noisymt.experiment.analyses.metric_names import label_for
from noisymt.experiment.analyses.published import Published
from noisymt.experiment.analyses.tables import SEEDS_NOTE, ListedSystems, Marks
from noisymt.experiment.analyses.unknowns import KEPT
from noisymt.experiment.study import COPY_SOURCE
from noisymt.metrics import Metric, metrics
from noisymt.report import NONE, SCORES, Entry, Number, Table
from noisymt.report.comparison.cells import bold_note, sample_notes
from noisymt.report.wording import capitalised


class ScoreTable(ListedSystems):
    section, takes_subsets = SCORES, True

    kind: Literal["scores"]
    """Scores with intervals. `copy-source` is a row too, except in a table of drops."""
    metric: str = "bleu"
    """Any metric, or its drop, such as `bleu-drop`. Masked BLEU stands beside BLEU."""
    unknowns: Literal["replaced", "kept"] = "replaced"
    """`kept` scores the output before its unknown tokens were replaced."""
    published: Published | None = None
    """Adds a paper's figures."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {"metric": [self.metric]}

    def shown_metrics(self) -> dict[str, Metric]:
        """The table's metrics, by their names in scores.tsv."""
        if self.unknowns == "kept":
            return {self.metric + KEPT: metric_named(self.metric)}
        scored = self.metric.removesuffix(DROP)
        ending = self.metric.removeprefix(scored)
        names = [name + ending for name in (scored, *metric_named(scored).beside)]
        return {name: metric_named(name) for name in names}

    def shown_systems(self, view: View) -> list[str]:
        """A copy has next to no score to lose, so it would have the least drop."""
        yardstick = [] if needs_clean_source(self.metric) else [COPY_SOURCE]
        return list(dict.fromkeys([*super().shown_systems(view), *yardstick]))

    def shown_tests(self, view: View) -> list[str]:
        return self.tests or view.study.with_subsets(super().shown_tests(view))

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        yield from super().validation_errors(key, view)
        metric = metric_named(self.metric)
        if not metric.better:
            yield f"{key}.metric: no value of {self.metric} is best; a claim can compare it."
        if self.unknowns == "kept" and not (self.metric in metrics() and metric.is_quality):
            yield f"{key}.unknowns: {self.metric} is not measured with unknowns kept."

    def families(self, view: View) -> Iterator[TestFamily]:
        pairs = list(combinations(self.shown_systems(view), 2))
        for metric in self.shown_metrics():
            for test in self.shown_tests(view):
                yield TestFamily(self.purpose(view), test, metric, pairs)

    def shown_scores(self, view: View) -> set[Shown]:
        return set(product(self.shown_systems(view), self.shown_tests(view), self.shown_metrics()))

    def table(self, results: ExperimentResults) -> Table:
        study, view, shown = results.study, results.view, self.shown_metrics()
        main, systems, tests = next(iter(shown)), self.shown_systems(view), self.shown_tests(view)
        if tests and not self.systems:
            systems = list(dict.fromkeys([*results.ranking(systems, tests[0], main), *systems]))
        table = Table(self.title, ["system", "engine"], [], text_columns=2)
        table.rows = [[system, study.system(system).engine_name()] for system in systems]
        marks = Marks(results)
        for name, metric in shown.items():
            for test in tests:
                column = self._column(results, systems, test, name)
                entries = [marks.marked(entry, system, test) for system, entry in column.items()]
                table.add_column(metric.label, label_for(study, test, name), entries, name == main)
        if main.endswith(DROP):
            _add_both_scores(table, results, systems, tests, main.removesuffix(DROP))

        note = []
        if shown[main].is_quality:
            label = capitalised(shown[main].label)
            note.append(f"{label} by {shown[main].credit} ({results.signatures(main)}).")
        note += dict.fromkeys(metric.meaning for metric in shown.values() if metric.meaning)
        note += sample_notes(results.signatures(main))
        if COPY_SOURCE in systems:
            note.append("copy-source is the source, untranslated.")
        if shown[main].is_quality:
            note.append(results.interval_note())
        elif results.seeds > 1:
            note.append(SEEDS_NOTE)
        table.notes += [" ".join(note), bold_note("the best system scored here"), *marks.notes()]
        if self.published:
            others, theirs = self.published.others, self.metric.removesuffix("-intl")
            table.rows += [[other, *[NONE] * (len(table.header) - 1)] for other in others]
            columns = {test: [(s, test, theirs) for s in [*systems, *others]] for test in tests}
            self.published.add_to(table, columns)
        return table

    def _column(
        self, results: ExperimentResults, systems: list[str], test: str, metric: str
    ) -> dict[str, Entry]:
        of_test, purpose = results.of(test), self.purpose(results.view)
        leaders = of_test.leaders(metric, systems, purpose, test) if of_test else []
        entries = {system: results.entry(system, test, metric) for system in systems}
        return {
            s: replace(entry, is_bold=s in leaders) if isinstance(entry, Number) else entry
            for s, entry in entries.items()
        }


def _add_both_scores(
    table: Table, results: ExperimentResults, systems: list[str], tests: list[str], metric: str
) -> None:
    """A bad system has little to lose, so a drop never stands without them."""
    for side, ending in {"clean": CLEAN, "noisy": ""}.items():
        for test in tests:
            entries = [results.entry(system, test + ending, metric) for system in systems]
            group = f"{side} {metric_named(metric).label}"
            heading = label_for(results.study, test, metric + DROP if ending else metric)
            table.add_column(group, heading, entries)
