"""A table of scores, with how sure each is."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from noisymt.experiment.analyses import Contest, Results, View
from noisymt.experiment.analyses.published import Published
from noisymt.experiment.analyses.tables import ListedSystems, Marks
from noisymt.experiment.analyses.unknowns import KEPT
from noisymt.experiment.study import COPY_SOURCE
from noisymt.metrics import Metric, metric_names, metrics
from noisymt.report import NONE, SCORES, Number, Table

_BOLD = (
    "Bold marks the best system scored here, and those not significantly worse (approximate "
    "randomisation, Holm-corrected, p < 0.05)."
)
_UNTESTED = "Differences have not been tested for significance."


class ScoreTable(ListedSystems):
    section, takes_subsets = SCORES, True

    kind: Literal["scores"]
    """Scores with intervals. `copy-source` is always a row."""
    metric: Annotated[str, metric_names(lambda metric: metric.better)] = "bleu"
    """The metric to show. Masked BLEU stands beside BLEU."""
    unknowns: Literal["replaced", "kept"] = "replaced"
    """`kept` scores the output before its unknown tokens were replaced."""
    published: Published | None = None
    """Adds a paper's figures."""

    def shown_metrics(self) -> dict[str, type[Metric]]:
        """The table's metrics, by their names in scores.tsv."""
        metric = metrics()[self.metric]
        if self.unknowns == "kept":
            return {self.metric + KEPT: metric}
        return {name: metrics()[name] for name in (self.metric, *metric.beside)}

    def needs_references(self) -> bool:
        return metrics()[self.metric].needs_references

    def shown_systems(self, view: View) -> list[str]:
        return list(dict.fromkeys([*super().shown_systems(view), COPY_SOURCE]))

    def shown_tests(self, view: View) -> list[str]:
        return self.tests or view.study.with_subsets(super().shown_tests(view))

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        yield from super().mistakes(key, view)
        if self.unknowns == "kept" and not metrics()[self.metric].is_quality:
            yield f"{key}.unknowns: {self.metric} is not measured with unknowns kept."

    def contests(self, view: View) -> Iterator[Contest]:
        systems = self.shown_systems(view)
        for name, metric in self.shown_metrics().items():
            for test in self.shown_tests(view):
                yield Contest(test, name, systems, lower_is_better=metric.better == "lower")

    def table(self, results: Results) -> Table:
        study, systems = results.study, self.shown_systems(results.view)
        for first in [] if self.systems else list(self.contests(results.view))[:1]:
            ranked = results.ranking(systems, first.test, first.metric, first.lower_is_better)
            systems = list(dict.fromkeys([*ranked, *systems]))
        table = Table(self.title, ["system", "engine"], [], text_columns=2)
        table.rows = [[system, study.system(system).engine_name()] for system in systems]
        marks, shown = Marks(results), self.shown_metrics()
        main = next(iter(shown))
        for contest in self.contests(results.view):
            test, name, metric = contest.test, contest.metric, shown[contest.metric]
            leaders, entries = results.leaders(contest), []
            for system in systems:
                if isinstance(entry := results.entry(system, test, name, metric.style), Number):
                    entry = replace(entry, is_bold=system in leaders)
                entries.append(marks.marked(entry, system, test))
            table.add_column(metric.label, study.label(test), entries, name == main)

        note = []
        if shown[main].is_quality:
            note += [f"{shown[main].label} by {shown[main].credit} ({results.signatures(main)})."]
        note += [metric.meaning for metric in shown.values() if metric.meaning]
        note += ["copy-source is the source, untranslated."]
        note += [results.margin_note()] * (shown[main].is_quality or study.seeds > 1)
        table.notes += [" ".join(note), _UNTESTED if results.comparisons.empty else _BOLD]
        table.notes += marks.notes()
        if self.published:
            others, theirs = self.published.others, self.metric.removesuffix("-intl")
            table.rows += [[other, *[NONE] * (len(table.header) - 1)] for other in others]
            tests = self.shown_tests(results.view)
            columns = {test: [(s, test, theirs) for s in [*systems, *others]] for test in tests}
            self.published.add_to(table, columns)
        return table
