"""One report's part of an experiment: the whole of it, or one goal's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, product
from pathlib import Path

from noisymt.core.layout import Layout, Reports
from noisymt.core.lines import digest
from noisymt.corpora.test_sets import CLEAN, whole_test
from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.counts import DROP
from noisymt.evaluation.results import needs_clean_source
from noisymt.evaluation.significance import TestFamily
from noisymt.experiment.analyses.auditing import audit_call
from noisymt.experiment.analyses.base import Analysis, Cell
from noisymt.experiment.analyses.blind import without_quotes
from noisymt.experiment.analyses.gathering import evaluate_test, test_set_call
from noisymt.experiment.analyses.jobs import Call, joined, measure_system
from noisymt.experiment.analyses.metric_names import (
    imported_metrics,
    learnt_metrics,
)
from noisymt.experiment.analyses.texts import Texts
from noisymt.experiment.study import COPY_SOURCE, Study
from noisymt.metrics import slow_metrics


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

    # What it shows

    @cached_property
    def analyses(self) -> list[Analysis]:
        return [a for a in [*self.built_in, *self.declared.values()] if a.applies(self)]

    @cached_property
    def tables(self) -> dict[str, Analysis]:
        return self.declared | {a.name: a for a in self.analyses if a.name}

    def name_of(self, analysis: Analysis) -> str:
        names = (name for name, table in self.tables.items() if table is analysis)
        return next(names, type(analysis).__name__)

    @cached_property
    def families(self) -> list[TestFamily]:
        return [family for analysis in self.analyses for family in analysis.families(self)]

    # What it scores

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

    def systems_on(self, test: str) -> list[str]:
        return [system for system, scored in self.cells if scored == test]

    def is_ranked(self, system: str) -> bool:
        return system in self.systems and system != COPY_SOURCE

    def has_clean_twin(self, system: str, test: str) -> bool:
        twin = test + CLEAN
        return twin in self._texts and self.study.translates(system, twin)

    @cached_property
    def _texts(self) -> list[str]:
        return self.study.texts()

    def has_drop(self, system: str, test: str) -> bool:
        """Whether it translates the clean source too, as a ranked system does on an open test."""
        is_usual = self.is_ranked(system) and not self.study.tests[test].blind
        is_wanted = is_usual or any(cell == (system, test) for cell, _ in self._declared_drops)
        return is_wanted and self.has_clean_twin(system, test)

    @cached_property
    def _declared_drops(self) -> list[tuple[Cell, str]]:
        """Each cell of which an analysis shows a metric that needs the clean source."""
        return [
            ((system, whole_test(test)), metric)
            for analysis in self.analyses
            for system, test, metric in analysis.shown_scores(self)
            if needs_clean_source(metric)
        ]

    def _has_drops_of_rates(self, test: str) -> bool:
        drops = {m for (_, on), m in self._declared_drops if on == test and m.endswith(DROP)}
        return not all(metric_named(metric).is_quality for metric in drops)

    @cached_property
    def _slow_metrics(self) -> list[str]:
        """Those that `metrics`, a table or a claim names, unless their scores are imported."""
        named = list(self.study.metrics or [])
        for analysis in self.analyses:
            named += [metric for *_, metric in analysis.shown_scores(self)]
            named += chain(*analysis.named_metrics().values())
        asked = {metric.removesuffix(DROP) for metric in named}.intersection(slow_metrics())
        return sorted(asked.difference(imported_metrics(self.study)))

    # Its jobs, by their files

    def test_set(self, test: str, systems: Sequence[str]) -> Call:
        runs = {system: self.study.replicas(system) for system in systems}
        with_clean = [system for system in systems if self.has_drop(system, test)]
        unranked = [system for system in systems if not self.is_ranked(system)]
        return test_set_call(self.study, self.layout, test, runs, with_clean, unranked)

    def evaluation(self, test: str, systems: Sequence[str], learnt_metrics: list[str]) -> Call:
        """It also makes the built-in analyses' measures, which every report wants."""
        of_rates = self._has_drops_of_rates(test)
        runs = [run for system in systems for run in self.study.replicas(system)]
        texts = self.test_set(test, systems), audit_call(self.study, test, runs)
        evaluate = partial(
            evaluate_test, *texts, of_rates, self._slow_metrics, learnt_metrics=learnt_metrics
        )
        return partial(joined, [evaluate, *self._measuring(self.built_in, test, systems)])

    def _measuring(self, analyses: list[Analysis], test: str, systems: Sequence[str]) -> list[Call]:
        """A call for each system of which these analyses measure anything."""
        study, measuring = self.study, []
        for system in systems:
            runs = (Texts(study, self.layout, run, test) for run in study.replicas(system))
            calls = {t.system: [c for a in analyses if (c := a.measure(t))] for t in runs}
            if calls[system]:
                read = test_set_call(study, self.layout, test, {})
                measuring.append(partial(measure_system, system, calls, read))
        return measuring

    @cached_property
    def evaluations(self) -> dict[str, tuple[Path, Call]]:
        """One job for each test, which goals that score the same texts share."""
        jobs = {}
        for test in self.tests:
            if systems := self.systems_on(test):
                learnt = (
                    [*learnt_metrics(self.study).values()] if self.study.references(test) else []
                )
                call = self.evaluation(test, systems, learnt)
                if (blind := self.study.blind_tests()) and test not in blind:
                    corpora = [self.layout.corpus(name) for name in blind]
                    call = partial(without_quotes, call, self.layout.corpus(test), corpora)
                roles = [(s, self.is_ranked(s), self.has_drop(s, test)) for s in systems]
                work = [roles, self._has_drops_of_rates(test), *self._slow_metrics]
                name = f"{test}+evaluation-{digest(work)[:6]}"
                jobs[test] = self.layout.measurement(name), call
        return jobs

    @cached_property
    def measurements(self) -> dict[Path, list[Call]]:
        """What declared tables measure. A job makes the calls of one table on one test."""
        jobs = {}
        for name, analysis in self.declared.items():
            shown = analysis.cells(self)
            for test in self.tests:
                systems = [system for system in self.systems_on(test) if (system, test) in shown]
                if calls := self._measuring([analysis], test, systems):
                    jobs[self.layout.measurement(f"{test}+{name}-{digest(systems)[:6]}")] = calls
        for analysis in self.declared.values():
            jobs |= {file: [call] for file, call in analysis.rankings(self).items()}
        return jobs

    def analysis_jobs(self, analysis: Analysis) -> dict[Path, Call]:
        return {
            self.layout.measurement(f"{name}+{self.name_of(analysis)}"): call
            for name, call in analysis.jobs(self).items()
        }

    def scoring(self) -> dict[Path, Call]:
        """The jobs behind scores.tsv."""
        measuring = {file: partial(joined, calls) for file, calls in self.measurements.items()}
        return dict(self.evaluations.values()) | measuring

    def all_jobs(self) -> dict[Path, Call]:
        further = [
            job for analysis in self.analyses for job in self.analysis_jobs(analysis).items()
        ]
        return self.scoring() | dict(further)

    def files_for(self, *analyses: Analysis) -> list[Path]:
        """All that showing these analyses reads."""
        files = [file for a in analyses for file in (*a.reads(self), *self.analysis_jobs(a))]
        return list(dict.fromkeys(files))
