"""What an analysis is: plain functions from texts to a DataFrame, and how a report shows that."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import pandas as pd

from noisymt.core.settings import Settings
from noisymt.experiment.analyses.texts import Texts
from noisymt.report import Plot, Table, render
from noisymt.report.page import WHY, Section
from noisymt.report.wording import listed

if TYPE_CHECKING:
    from noisymt.experiment.analyses.results import Results
    from noisymt.experiment.analyses.view import View

Cell = tuple[str, str]  # A system and a test.
# A plain function with its arguments. The stored texts and paths among them are its job's inputs.
Call = partial[pd.DataFrame]


class Contest(NamedTuple):
    """Systems that are each tested against one of them: the `anchor`, or else the best."""

    test: str
    metric: str
    systems: list[str]
    anchor: str | None = None
    lower_is_better: bool = False


class Analysis(Settings):
    """An analysis with a `kind` is declared under `tables`, and must have a `table`. One without is
    built into every report, and takes any keys that it has from the top of the experiment.
    """

    name: ClassVar[str] = ""  # The name of a built-in analysis's table, if that is saved as files.
    adds_to_sheets: ClassVar[bool] = False  # Whether its surveys have rows for scores.tsv and such.
    section: ClassVar[Section] = WHY
    lead: ClassVar[int] = 0  # The highest has its first figure beside the findings.
    gallery: ClassVar[tuple[str, str]] = ("", "")  # A title and a note for its figures.

    # Its settings

    @classmethod
    def new_systems(cls, declared: Any, systems: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
        """Before validation: the key, the name and the settings of each system that it declares."""
        yield from ()

    def changed_systems(self) -> dict[str, str]:
        """Maps each system that the analysis declares to the one that it is a change of."""
        return {}

    def mistakes(self, key: str, view: "View") -> Iterator[str]:
        """Yields messages that begin with the key at fault. Its names have been checked already."""
        yield from ()

    def applies(self, view: "View") -> bool:
        return True

    # What it needs

    def cells(self, view: "View") -> set[Cell]:
        """The cells that it shows. These are scored even where a test is blind."""
        return set()

    def score(self, texts: Texts) -> Call | None:
        """What to measure in each of its cells, or in every cell if it is built in.

        The function returns `score_rows`, which join scores.tsv.
        """
        return None

    def surveys(self, view: "View") -> dict[str, Call]:
        """What else to measure, by the name of each job. The functions return any rows.

        Analyses share a job whose name has a `+`.
        """
        return {}

    def contests(self, view: "View") -> Iterator[Contest]:
        """The differences that it needs tested."""
        yield from ()

    def reads(self, view: "View") -> list[Path]:
        """The files that it reads when it is shown, apart from its surveys."""
        return [view.reports.scores, view.reports.significance]

    # What it shows

    def table(self, results: "Results") -> Table | None:
        return None

    def shown_tests(self, view: "View") -> list[str]:
        """The tests whose sizes its table's notes give."""
        return []

    def finished_table(self, results: "Results") -> Table | None:
        if not (table := self.table(results)):
            return None
        sizes = {test: results.size(test) for test in self.shown_tests(results.view)}
        counts = [f"{size:,.0f} in {test}" for test, size in sizes.items() if size]
        notes = [*table.notes, *[f"Lines: {listed(counts or [''])}."] * bool(counts)]
        return replace(table, name=results.view.name_of(self), notes=notes)

    def html(self, results: "Results") -> str:
        return render("table.html", table=self.finished_table(results))

    def figures(self, results: "Results") -> Iterator[Plot]:
        yield from ()

    def findings(self, results: "Results") -> Iterator[str]:
        """Sentences for the top of the page. Each links to its table, unless it is a Finding."""
        yield from ()
