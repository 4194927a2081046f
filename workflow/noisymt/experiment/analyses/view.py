"""One report's part of an experiment: the whole of it, or one goal's."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from noisymt.core.layout import Layout, Reports
from noisymt.experiment.analyses.base import Analysis, Cell
from noisymt.experiment.analyses.measuring import Measurement
from noisymt.experiment.analyses.texts import Texts
from noisymt.experiment.study import Study


@dataclass(frozen=True)
class View:
    study: Study
    layout: Layout
    reports: Reports
    systems: list[str]  # Each is scored on every test that is not blind.
    tests: list[str]
    built_in: list[Analysis]
    declared: dict[str, Analysis]
    usual_systems: list[str]  # The rows of a table that names none, whatever the goal.

    @cached_property
    def analyses(self) -> list[Analysis]:
        return [a for a in [*self.built_in, *self.declared.values()] if a.applies(self)]

    @cached_property
    def tables(self) -> dict[str, Analysis]:
        return self.declared | {a.name: a for a in self.analyses if a.name}

    def name_of(self, analysis: Analysis) -> str:
        names = (name for name, own in self.tables.items() if own is analysis)
        return next(names, type(analysis).__name__)

    @cached_property
    def possible_cells(self) -> list[Cell]:
        changes = [pair for a in self.declared.values() for pair in a.changed_systems().items()]
        changed = [name for name, whole in changes if whole in self.systems]
        return list(product(dict.fromkeys([*self.systems, *changed]), self.tests))

    @cached_property
    def cells(self) -> list[Cell]:
        """The cells to score. A blind test or a changed system needs an analysis that shows it."""
        asked = set(product(self.systems, self.study.open_tests()))
        asked = asked.union(*(analysis.cells(self) for analysis in self.analyses))
        cells = filter(asked.__contains__, self.possible_cells)
        return [(s, test) for s, test in cells if self.study.system(s).translates(test)]

    def open_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if not self.study.tests[cell[1]].blind]

    def with_replicas(self, cells: list[Cell]) -> list[Cell]:
        return [(name, test) for system, test in cells for name in self.study.replicas(system)]

    @cached_property
    def scoring(self) -> dict[Path, Measurement]:
        """The jobs behind scores.tsv, by their files. The built-in analyses share one a cell."""
        groups = {"": (self.built_in, self.cells)}
        for name, analysis in self.declared.items():
            shown = analysis.cells(self)
            groups[f"+{name}"] = [analysis], [cell for cell in self.cells if cell in shown]
        jobs = {}
        for ending, (analyses, cells) in groups.items():
            for system, test in self.with_replicas(cells):
                texts = Texts(self.study, self.layout, system, test)
                if calls := [call for analysis in analyses if (call := analysis.score(texts))]:
                    file = self.layout.measurement(f"{system}.{test}{ending}")
                    jobs[file] = Measurement(calls, texts)
        return jobs

    def surveys(self, analysis: Analysis) -> dict[Path, Measurement]:
        return {
            self.layout.measurement(
                name if "+" in name else f"{name}+{self.name_of(analysis)}"
            ): Measurement([call])
            for name, call in analysis.surveys(self).items()
        }

    @cached_property
    def sheet_surveys(self) -> list[Path]:
        """The surveys with rows for scores.tsv, significance.tsv, robustness.tsv and flags.tsv."""
        adding = (analysis for analysis in self.analyses if analysis.adds_to_sheets)
        return list(dict.fromkeys(file for analysis in adding for file in self.surveys(analysis)))

    def measurements(self) -> dict[Path, Measurement]:
        surveys = [item for analysis in self.analyses for item in self.surveys(analysis).items()]
        return self.scoring | dict(surveys)

    def files_for(self, *analyses: Analysis) -> list[Path]:
        """All that showing these analyses reads."""
        files = [file for a in analyses for file in (*a.reads(self), *self.surveys(a))]
        return list(dict.fromkeys(files))
