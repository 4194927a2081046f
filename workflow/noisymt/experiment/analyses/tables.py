"""What the declared tables of systems on tests share."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Annotated, ClassVar

from pydantic import Field

from noisymt.core.settings import Names, SystemName
from noisymt.corpora.test_sets import whole_test
from noisymt.experiment.analyses import Analysis, Call, Cell, Results, Texts, View
from noisymt.report import Entry, Number, Table


class SystemTable(Analysis):
    takes_subsets: ClassVar[bool] = False

    kind: str
    title: str
    """The table's title."""
    tests: Annotated[list[str], Names("test or subset")] = Field(default=[])
    """The tests to show. By default, all that suit the table and are not blind."""

    def needs_references(self) -> bool:
        return True

    def shown_systems(self, view: View) -> list[str]:
        return view.usual_systems

    def shown_tests(self, view: View) -> list[str]:
        tests = view.study.open_tests()
        usual = filter(view.study.references, tests) if self.needs_references() else tests
        return self.tests or list(usual)

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        for test in self.tests:
            if "/" in test and not self.takes_subsets:
                yield f"{key}.tests: '{test}' is a subset, and this table shows only whole tests."
            if self.needs_references() and not view.study.references(test):
                yield f"{key}.tests: '{test}' has no `target` column to score against."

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
    def measure(self, texts: Texts) -> Call | None: ...

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        yield from super().mistakes(key, view)
        for test in self.tests:
            if test + self.ending not in view.study.texts():
                yield f"{key}.tests: '{test}' {self.lacks}."

    def score(self, texts: Texts) -> Call | None:
        is_translated = texts.study.system(texts.system).translates(texts.test + self.ending)
        return self.measure(texts) if is_translated else None

    def entry(self, results: Results, system: str, test: str, metric: str, style: str) -> Entry:
        entry = results.entry(system, test, metric, style)
        return entry if isinstance(entry, Number) else results.absent(system, test + self.ending)


def table_of_systems(title: str, systems: list[str], results: Results) -> Table:
    notes = ["Means over seeds; sd is their spread."] if results.study.seeds > 1 else []
    return Table(title, ["system"], [[system] for system in systems], notes=notes)


class Marks:
    """Marks the scores of tests that a system may have learnt from, and explains the marks."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.overlaps: list[str] = []
        self.unchecked = self.guided = False

    def marked(self, entry: Entry, system: str, test: str) -> Entry:
        return replace(entry, marks=self.of(system, test)) if isinstance(entry, Number) else entry

    def of(self, system: str, test: str) -> str:
        guided = self._is_guided(system, test)
        self.guided |= guided
        return self._overlap(system, test) + " §" * guided

    def _is_guided(self, system: str, test: str) -> bool:
        """A fine-tuned or ablated system inherits the options that were chosen for another."""
        study, tables = self.results.study, self.results.view.declared.values()
        origins = [system, *filter(None, (own.changed_systems().get(system) for own in tables))]
        chosen = study.tests[whole_test(test)].guided
        return any(name in chosen for origin in origins for name in study.ancestry(origin))

    def _overlap(self, system: str, test: str) -> str:
        if (overlap := self.results.value(system, test, "overlap")) is None:
            self.unchecked = True
            return " ‡"
        if overlap:
            self.overlaps.append(f"{overlap:,.0f} of {test} for {system}")
        return " †" if overlap else ""

    def notes(self) -> Iterator[str]:
        if self.overlaps:
            counts = "; ".join(self.overlaps)
            yield f"† Test lines also in the training or development data: {counts}."
        if self.unchecked:
            yield "‡ Trained on data that we do not have, which may hold the test."
        if self.guided:
            yield "§ Its options were chosen by their scores on this text, which flatters it."
