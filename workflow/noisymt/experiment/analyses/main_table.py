"""A paper's main table in an experiment: its ranked systems by its tests, with means."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from noisymt.core.settings import Names
from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.means import means, summary_of
from noisymt.evaluation.results import Results
from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.experiment.analyses.base import Shown
from noisymt.experiment.analyses.comparison import ranked_cells
from noisymt.experiment.analyses.tables import Marks, SystemTable
from noisymt.report import SCORES, Number, Table
from noisymt.report.comparison.main_table import main_table


def _table(results: ExperimentResults, tests: Sequence[Results], metric: str) -> Table:
    if not (tests := [test for test in tests if test.ranking(metric)]):
        return Table("", ["system"], [])
    averaged = means([summary_of(test, [metric]) for test in tests])
    table, marks = main_table(tests, averaged, metric), Marks(results)
    for row in table.rows:
        for column, test in enumerate(tests, 1):
            row[column] = marks.marked(row[column], str(row[0]), test.test)
        for column, mean in enumerate(averaged, 1 + len(tests)):
            of_tests = (row[at] for at, test in enumerate(tests, 1) if test.test in mean.tests)
            signs = {
                sign for each in of_tests if isinstance(each, Number) for sign in each.marks.split()
            }
            if isinstance(entry := row[column], Number):
                row[column] = replace(entry, marks="".join(f" {sign}" for sign in sorted(signs)))
    table.notes += marks.notes()
    return table


class MainBleu(Analysis):
    name, section = "compare.main", SCORES

    def applies(self, view: View) -> bool:
        return len({test for _, test in ranked_cells(view) if view.study.references(test)}) > 1

    def table(self, results: ExperimentResults) -> Table:
        return _table(results, results.compared, "bleu")


class MainTable(SystemTable):
    section = SCORES

    kind: Literal["main"]
    """Every system by tests, with the mean over those tests."""
    tests: Annotated[list[str], Names("test")] = Field(default=[])
    """The tests to show and to average. By default, all that suit it and are not blind."""
    metric: str = "bleu"
    """A metric of quality, or its drop, such as `bleu-drop`."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {"metric": [self.metric]}

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        yield from super().validation_errors(key, view)
        if not metric_named(self.metric).is_quality:
            yield f"{key}.metric: {self.metric} ranks no systems; show it in a `scores` table."

    def shown_scores(self, view: View) -> set[Shown]:
        return {(system, test, self.metric) for system, test in self.cells(view)}

    def table(self, results: ExperimentResults) -> Table:
        tests = filter(None, map(results.of, self.shown_tests(results.view)))
        return replace(_table(results, list(tests), self.metric), title=self.title)
