"""The topics of `noisymt compare`, for each test of an experiment that is not blind."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from noisymt.core.errors import InputError
from noisymt.evaluation import learnt
from noisymt.evaluation.catalogue import error_in_name
from noisymt.evaluation.counts import DROP
from noisymt.evaluation.imported import direction_errors
from noisymt.evaluation.results import Results
from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.experiment.analyses.method import of_experiment, without_drops
from noisymt.experiment.analyses.metric_names import imported_metrics
from noisymt.experiment.analyses.tables import Marks
from noisymt.report import Plot, Table
from noisymt.report.comparison import findings, gaps, noisiness, tables, topics
from noisymt.report.comparison.cells import estimate_notes
from noisymt.report.comparison.method import method
from noisymt.report.page import METHOD, Finding, Importance
from noisymt.report.table import anchor_of

RANKING = anchor_of("compare.ranking")


class Compared(Analysis):
    topic: ClassVar[topics.Topic]

    def __init_subclass__(cls) -> None:
        cls.name = f"compare.{cls.topic.name}"
        cls.section, cls.lead = cls.topic.section, cls.topic.lead

    def applies(self, view: View) -> bool:
        return bool(ranked_cells(view))

    def figures(self, results: ExperimentResults) -> Iterator[Plot]:
        for test in results.compared:
            for plot in self.topic.figures(test):
                yield plot._replace(name=f"{plot.name}-{test.test}")

    def table(self, results: ExperimentResults) -> Table | None:
        marks, parts = Marks(results), {}
        for test in results.compared:
            title, part = self._part(test)
            parts[title] = part
            if part.header[0] == "system":
                part.rows = [[f"{s}{marks.of(str(s), test.test)}", *row] for s, *row in part.rows]
        if not parts:
            return None
        table = tables.joined(parts)
        table.notes += marks.notes()
        return table

    def _part(self, test: Results) -> tuple[str, Table]:
        """What the table calls a test, and that test's own table."""
        return test.title, self.topic.table(test)


def ranked_cells(view: View) -> list[tuple[str, str]]:
    study = view.study
    tests = [test for test in view.tests if not study.tests[test].blind]
    systems = filter(view.is_ranked, view.systems)
    return [(s, test) for s in systems for test in tests if study.system(s).translates(test)]


class Ranking(Compared):
    topic, importance = topics.RANKING, Importance.TYPOGRAPHY

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        study = view.study
        for name, system in study.systems.items():
            imported = [
                metric for text in study.texts() for metric in system.imported_metrics(text)
            ]
            yield from (f"systems.{name}.scores: {e}" for e in map(error_in_name, imported) if e)
        yield from direction_errors(
            study.lower_is_better or [], study.higher_is_better or [], imported_metrics(study)
        )
        for request in study.metrics or []:
            if learnt.name_of(request) in imported_metrics(study):
                yield f"metrics: scores called {learnt.name_of(request)} are imported too."
            try:
                learnt.check(request, any(map(study.references, study.tests)))
            except InputError as error:
                yield f"metrics: {error}"

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        return (text for test in results.compared for text in findings.typography(test))


class Drops(Compared):
    topic, importance = topics.DROPS, Importance.ROBUSTNESS

    def applies(self, view: View) -> bool:
        return any(view.has_clean_twin(*cell) for cell in ranked_cells(view))

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        return (text for test in results.compared for text in findings.robustness(test))

    def table(self, results: ExperimentResults) -> Table | None:
        if table := super().table(results):
            table.notes += [note for test in results.tests for note in without_drops(results, test)]
        return table

    def _part(self, test: Results) -> tuple[str, Table]:
        """An estimate is marked by its rows, as all tests share the columns."""
        table = self.topic.table(replace(test, facts=test.facts._replace(is_estimated=False)))
        table.notes += estimate_notes(test)
        return test.title_for(DROP), table


class LabelEffects(Drops):
    topic, importance = topics.LABELS, Importance.KIND_OF_NOISE

    def applies(self, view: View) -> bool:
        are_labelled = (view.study.tests[test].labels for _, test in ranked_cells(view))
        return super().applies(view) or any(are_labelled)

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        return (text for test in results.compared for text in findings.costliest(test))


class Noisiness(Compared):
    topic, importance = topics.NOISINESS, Importance.KIND_OF_NOISE

    def applies(self, view: View) -> bool:
        return any(view.study.references(test) for _, test in ranked_cells(view))

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        if results.compared and not any(test.drop_metrics for test in results.compared):
            yield from noisiness.without_drops(results.compared[0])


class Leads(Noisiness):
    topic, importance = topics.LEADS, Importance.DECISIVE_LINE

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        return (text for test in results.compared for text in gaps.decisive_lines(test))


class DropCauses(Drops):
    topic = topics.DROP_CAUSES

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        yield from ()


class Flags(Compared):
    topic, importance = topics.FLAGS, Importance.FAILURE

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        yield from findings.outliers(*results.compared)
        for test in results.compared:
            for text in findings.disagreement(test):
                yield Finding.of(text, RANKING, importance=Importance.DISAGREEMENT)


class Method(Analysis):
    section = METHOD

    def html(self, results: ExperimentResults) -> str:
        study, blind = results.study, [test for test in results.by_test.values() if test.is_blind]
        tests = [*results.compared, *(test for test in blind if test.systems)]
        sources = {test.test: study.lineage([("corpus", test.test)], "source") for test in tests}
        credits = {
            t: " ".join(study.sources[n].credit for n in names) for t, names in sources.items()
        }
        return method(tests, credits, of_experiment(results))
