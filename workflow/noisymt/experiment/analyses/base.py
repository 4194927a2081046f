"""What an analysis is: what it needs measured and tested, and how a report shows that."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from noisymt.core.settings import Settings
from noisymt.evaluation.results import needs_clean_source
from noisymt.evaluation.significance import TestFamily
from noisymt.experiment.analyses.jobs import Call
from noisymt.experiment.analyses.texts import Texts
from noisymt.report import Plot, Table, render
from noisymt.report.comparison.cells import estimate_notes
from noisymt.report.page import WHY, Importance, Section
from noisymt.report.wording import listed
from noisymt.systems.base import System

if TYPE_CHECKING:
    from noisymt.experiment.analyses.results import ExperimentResults
    from noisymt.experiment.analyses.view import View

Cell = tuple[str, str]  # A system and a test.
Shown = tuple[str, str, str]  # A system, a test or a subset, and a metric.


class Analysis(Settings):
    """An analysis with a `kind` is declared under `tables`, and must have a `table`. One without is
    built into every report, and takes any keys that it has from the top of the experiment.
    """

    name: ClassVar[str] = ""  # The name of a built-in analysis's table, if that is saved as files.
    section: ClassVar[Section] = WHY
    lead: ClassVar[int] = 0  # The highest has its first figure beside the findings.
    importance: ClassVar[Importance] = Importance.DECLARED  # Of its findings.
    gallery: ClassVar[tuple[str, str]] = ("", "")  # A title and a note for its figures.

    # Its settings

    @classmethod
    def new_systems(cls, declared: Any, systems: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
        """Before validation: the key, the name and the settings of each system that it declares."""
        yield from ()

    def changed_systems(self) -> dict[str, str]:
        """Maps each system that the analysis declares to the one that it is a change of."""
        return {}

    def validation_errors(self, key: str, view: "View") -> Iterator[str]:
        """Yields messages that begin with the key at fault. Its names have been checked already."""
        yield from ()

    def applies(self, view: "View") -> bool:
        return True

    # What it needs

    def cells(self, view: "View") -> set[Cell]:
        """The cells that it shows. These are scored even where a test is blind."""
        return set()

    def measure(self, texts: Texts) -> Call | None:
        """What to measure in each of its cells, or in every cell if it is built in.

        The function returns Measures, which join scores.tsv. It is called for each seed.
        """
        return None

    def aliases(self, system: System) -> dict[str, str]:
        """Its measures that for this system equal a metric, and so need no counting."""
        return {}

    def jobs(self, view: "View") -> dict[str, Call]:
        """What else to measure, by the name of each job. The functions return any DataFrame."""
        return {}

    def own_systems(self, view: "View") -> list[str]:
        """Those that it scores though no test does, as they do not translate."""
        return []

    def rankings(self, view: "View") -> dict[Path, Call]:
        """The jobs that score its own systems, by file. Their Results' rows join the sheets."""
        return {}

    def families(self, view: "View") -> Iterator[TestFamily]:
        """The differences that it needs tested."""
        yield from ()

    def shown_scores(self, view: "View") -> set[Shown]:
        """Those that it compares. A drop among them has the clean source translated."""
        return {
            (system, family.test, family.metric)
            for family in self.families(view)
            for pair in family.pairs
            for system in pair
        }

    def named_metrics(self) -> dict[str, list[str]]:
        """The metrics that it shows, by the key that chooses them."""
        return {}

    def reads(self, view: "View") -> list[Path]:
        """The files that it reads when it is shown, apart from its own jobs' outputs."""
        return [view.reports.results]

    # What it shows

    def table(self, results: "ExperimentResults") -> Table | None:
        return None

    def shown_tests(self, view: "View") -> list[str]:
        """The tests whose sizes its table's notes give."""
        return []

    def finished_table(self, results: "ExperimentResults") -> Table | None:
        if not (table := self.table(results)):
            return None
        shown = sorted(self.shown_scores(results.view))
        tests = (results.of(test) for _, test, metric in shown if needs_clean_source(metric))
        estimates = estimate_notes(*{test.test: test for test in tests if test}.values())
        table.notes += [note for note in estimates if note not in table.notes]
        sizes = {test: results.size(test) for test in self.shown_tests(results.view)}
        if counts := [f"{size:,.0f} in {test}" for test, size in sizes.items() if size]:
            table.notes.append(f"Lines: {listed(counts)}.")
        return replace(table, name=results.view.name_of(self))

    def html(self, results: "ExperimentResults") -> str:
        return render("table.html", table=self.finished_table(results))

    def figures(self, results: "ExperimentResults") -> Iterator[Plot]:
        yield from ()

    def method(self, view: "View") -> Iterator[str]:
        """Sentences for the method that a paper can take."""
        yield from ()

    def findings(self, results: "ExperimentResults") -> Iterator[str]:
        """Sentences for the top of the page. Each links to its table, unless it is a Finding."""
        yield from ()
