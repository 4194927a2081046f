"""What the declared tables of systems on tests share."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Annotated, ClassVar

from pydantic import Field

from noisymt.core.settings import Names, SystemName
from noisymt.corpora.test_sets import whole_test
from noisymt.evaluation.results import needs_clean_source
from noisymt.experiment.analyses import Analysis, Call, Cell, ExperimentResults, Texts, View
from noisymt.experiment.analyses.auditing import audit_call
from noisymt.experiment.analyses.gathering import count_text, test_set_call
from noisymt.experiment.analyses.metric_names import (
    learnt_metrics,
    name_errors,
    system_lacks,
    test_lacks,
)
from noisymt.report import Entry, Number, Table

SEEDS_NOTE = "Means over seeds; sd is their spread."


class SystemTable(Analysis):
    takes_subsets: ClassVar[bool] = False

    kind: str
    title: str
    """The table's title."""
    tests: Annotated[list[str], Names("test or subset")] = Field(default=[])
    """The tests to show. By default, all that suit the table and are not blind."""

    def named_metrics(self) -> dict[str, list[str]]:
        """The metrics that its tests must suit, by the key that chooses them."""
        return {"tests": ["bleu"]}

    def shown_systems(self, view: View) -> list[str]:
        return view.usual_systems

    def shown_tests(self, view: View) -> list[str]:
        return self.tests or [t for t in view.study.open_tests() if not self._lacks(view, t)]

    def _lacks(self, view: View, test: str) -> list[str]:
        metrics = (metric for named in self.named_metrics().values() for metric in named)
        return [reason for metric in metrics if (reason := test_lacks(view.study, test, metric))]

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        for name, metrics in self.named_metrics().items():
            for metric in metrics:
                yield from name_errors(f"{key}.{name}", metric, view.study)
        for test in self.tests:
            if "/" in test and not self.takes_subsets:
                yield f"{key}.tests: '{test}' is a subset, and this table shows only whole tests."
            yield from (f"{key}.tests: {reason}" for reason in self._lacks(view, test))

    def purpose(self, view: View) -> str:
        """What significance.tsv calls its families."""
        return f"tables.{next(name for name, table in view.declared.items() if table is self)}"

    def cells(self, view: View) -> set[Cell]:
        return set(product(self.shown_systems(view), map(whole_test, self.shown_tests(view))))


class ListedSystems(SystemTable):
    systems: Annotated[list[SystemName], Names("system")] = Field(default=[])
    """The systems to show. By default, all that suit the table."""

    def shown_systems(self, view: View) -> list[str]:
        return list(dict.fromkeys(self.systems or view.usual_systems))


class OtherTextTable(ListedSystems):
    """A table that needs the translation of one of a test's other texts."""

    ending: ClassVar[str]
    lacks: ClassVar[str]  # What to say of a test that does not have that text.

    @abstractmethod
    def measure_translated(self, texts: Texts) -> Call: ...

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        yield from super().validation_errors(key, view)
        for test in self.tests:
            if test + self.ending not in view.study.texts():
                yield f"{key}.tests: '{test}' {self.lacks}."

    def measure(self, texts: Texts) -> Call | None:
        is_translated = texts.study.translates(texts.system, texts.test + self.ending)
        return self.measure_translated(texts) if is_translated else None

    def entry(
        self, results: ExperimentResults, system: str, test: str, metric: str, style: str
    ) -> Entry:
        entry = results.entry(system, test, metric, style)
        return entry if isinstance(entry, Number) else results.absent(system, test + self.ending)


class ScoredOtherText(OtherTextTable):
    metric: str = "bleu"
    """The metric to show."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {"metric": [self.metric]}

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        if needs_clean_source(self.metric):
            yield f"{key}.metric: this table shows what noise costs already; name a plain score."
        yield from super().validation_errors(key, view)

    def measure(self, texts: Texts) -> Call | None:
        study, text = texts.study, texts.test + self.ending
        return (
            None if system_lacks(study, texts.system, text, self.metric) else super().measure(texts)
        )

    def counted(self, texts: Texts) -> Call:
        """Gives the Statistics of the other text."""
        study, runs = texts.study, {texts.system: [texts.system]}
        read = test_set_call(study, texts.layout, texts.test + self.ending, runs)
        audit = audit_call(study, texts.test + self.ending, [texts.system])
        requests = [r for name, r in learnt_metrics(study).items() if name == self.metric]
        return partial(count_text, read, audit, self.metric, learnt_metrics=requests)


def table_of_systems(title: str, systems: list[str], results: ExperimentResults) -> Table:
    notes = [SEEDS_NOTE] if results.seeds > 1 else []
    return Table(title, ["system"], [[system] for system in systems], notes=notes)


class Marks:
    """Marks the scores of tests that a system may have learnt from, and explains the marks."""

    def __init__(self, results: ExperimentResults) -> None:
        self.results = results
        self.overlaps: list[str] = []
        self.unchecked = self.guided = False

    def marked(self, entry: Entry, system: str, test: str) -> Entry:
        return replace(entry, marks=self.of(system, test)) if isinstance(entry, Number) else entry

    def of(self, system: str, test: str) -> str:
        if not self._is_guided(system, test):
            return self._overlap(system, test)
        self.guided = True
        return f"{self._overlap(system, test)} §"

    def of_overlap(self, lines: float | None, system: str, test: str) -> str:
        if not lines:
            return ""
        self.overlaps.append(f"{lines:,.0f} of {test} for {system}")
        return " †"

    def _is_guided(self, system: str, test: str) -> bool:
        """A fine-tuned or ablated system inherits the options that were chosen for another."""
        study, tables = self.results.study, self.results.view.declared.values()
        origins = [system, *filter(None, (t.changed_systems().get(system) for t in tables))]
        chosen = study.tests[whole_test(test)].guided
        related = [*study.cascade(system), *(s for o in origins for s in study.ancestry(o))]
        return any(name in chosen for name in related)

    def _overlap(self, system: str, test: str) -> str:
        """A cascade may have both marks: one for its normaliser, and one for its translator."""
        marks = self.of_overlap(self.results.value(system, test, "overlap"), system, test)
        if not self.results.study.data_is_known(system):
            self.unchecked = True
            marks += " ‡"
        return marks

    def notes(self) -> Iterator[str]:
        if self.overlaps:
            counts = "; ".join(dict.fromkeys(self.overlaps))
            yield f"† Test lines also in the training or development data: {counts}."
        if self.unchecked:
            yield "‡ Trained on data that we do not have, which may hold the test."
        if self.guided:
            yield "§ Its options were chosen by their scores on this text, which flatters it."
