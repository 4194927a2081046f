"""What a system gains or loses by each change to its settings."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Field

from noisymt.core.settings import Name, Names, SystemName, mapping, merged
from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.counts import DROP
from noisymt.evaluation.significance import TestFamily
from noisymt.experiment.analyses import ExperimentResults, View
from noisymt.experiment.analyses.metric_names import label_for
from noisymt.experiment.analyses.tables import Marks, SystemTable
from noisymt.report import SCORES, Entry, Table
from noisymt.report.comparison.cells import difference_entry


class AblationTable(SystemTable):
    section, takes_subsets = SCORES, True

    kind: Literal["ablation"]
    """What each change to one system gains or loses."""
    system: Annotated[SystemName, Names("system")]
    """The system to change."""
    changes: dict[Name, dict[str, Any]] = Field(min_length=1)
    """Each change is laid over the system's settings, and makes a system called SYSTEM-NAME."""
    metrics: list[str] = Field(default=["bleu", "bleu-masked", "chrf"], min_length=1)
    """The metrics, or drops, to show."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {"metrics": self.metrics}

    @classmethod
    def new_systems(cls, declared: Any, systems: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
        if (whole := str(declared.get("system"))) in systems:
            for change, settings in mapping(declared.get("changes")).items():
                yield f"changes.{change}", f"{whole}-{change}", merged({"extends": whole}, settings)

    def changed_systems(self) -> dict[str, str]:
        return {f"{self.system}-{change}": self.system for change in self.changes}

    def shown_systems(self, view: View) -> list[str]:
        return [self.system, *self.changed_systems()]

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        if self.system not in view.study.systems:
            yield f"{key}.system: '{self.system}' has no settings to change."
        whole, *changed = (view.study.systems[name].as_json() for name in self.shown_systems(view))
        for change, settings in zip(self.changes, changed, strict=True):
            if "extends" in self.changes[change]:
                yield f"{key}.changes.{change}.extends: a change always extends '{self.system}'."
            if settings == whole:
                yield f"{key}.changes.{change}: it changes nothing in '{self.system}'."
        yield from super().validation_errors(key, view)

    def shown_metrics(self) -> list[str]:
        """A bad system has little to lose, so a drop never stands without its score."""
        return list(dict.fromkeys([*self.metrics, *(m.removesuffix(DROP) for m in self.metrics)]))

    def families(self, view: View) -> Iterator[TestFamily]:
        pairs = [(self.system, changed) for changed in self.changed_systems()]
        for test, metric in product(self.shown_tests(view), self.shown_metrics()):
            yield TestFamily(self.purpose(view), test, metric, pairs)

    def table(self, results: ExperimentResults) -> Table:
        whole, marks, purpose = self.system, Marks(results), self.purpose(results.view)
        table = Table(self.title, ["change"], [[n] for n in [f"none: {whole}", *self.changes]])

        def difference(system: str, test: str, metric: str) -> Entry:
            of_test = results.of(test)
            if not (of_test and results.is_scored(system, test) and results.is_scored(whole, test)):
                return results.missing
            tested = of_test.paired_test(system, whole, metric, purpose, test)
            return difference_entry(tested, of_test.style(metric))

        for metric, test in product(self.shown_metrics(), self.shown_tests(results.view)):
            entries = [marks.marked(results.entry(whole, test, metric), whole, test)]
            entries += [difference(system, test, metric) for system in self.changed_systems()]
            heading, is_main = label_for(results.study, test, metric), metric == self.metrics[0]
            table.add_column(metric_named(metric).label, heading, entries, is_main)
        table.notes.append(
            "An ablation shows what a part of a system is worth, by leaving it out. "
            f"The first row is the system's {metric_named(self.metrics[0]).label}, and each other "
            "row what one change adds to it. A difference in bold is significant (p < 0.05, "
            f"Holm-corrected over the column). {results.interval_note()}"
        )
        table.notes += marks.notes()
        return table
