"""The finished work that analyses show: each test's Results, and the files beside them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from noisymt.corpora.test_sets import whole_test
from noisymt.evaluation.means import Mean, means, summary_of
from noisymt.evaluation.results import Results
from noisymt.experiment.analyses.base import Analysis
from noisymt.experiment.analyses.blind import shared_lines
from noisymt.experiment.analyses.jobs import read_frames
from noisymt.experiment.analyses.metric_names import metric_names
from noisymt.experiment.analyses.view import View
from noisymt.experiment.study import COPY_SOURCE
from noisymt.report import NONE, Entry, Number
from noisymt.report.comparison import cells
from noisymt.report.page import address


class ExperimentResults:
    """Only `files` are read: anything else in the results folder may be out of date."""

    def __init__(
        self, view: View, files: Iterable[Path], tests: Iterable[Results], missing: str = "not run"
    ) -> None:
        self.view, self.study, self.layout = view, view.study, view.layout
        self.files, self.missing = set(files), missing
        self.by_test = {
            results.test: replace(
                results,
                label=self.study.label(results.test),
                is_blind=self.study.tests[results.test].blind,
            )
            for results in tests
        }

    def of(self, test: str) -> Results | None:
        """Those of a test, or of a subset's test, if it has been scored."""
        return self.by_test.get(whole_test(test))

    def frames(self, analysis: Analysis) -> pd.DataFrame:
        """The rows that its own jobs gave."""
        return read_frames(file for file in self.view.analysis_jobs(analysis) if file in self.files)

    @cached_property
    def tests(self) -> list[str]:
        """The tests that have been scored and are not blind."""
        return [test for test in self.study.open_tests() if test in self.by_test]

    @cached_property
    def tests_with_references(self) -> list[str]:
        return list(filter(self.study.references, self.tests))

    @cached_property
    def compared(self) -> list[Results]:
        """Of the open tests that rank any system. Those with noisy text come first."""
        tests = sorted(self.tests, key=lambda test: "noisy" not in self.study.columns(test))
        return [self.by_test[test] for test in tests if self.by_test[test].systems]

    @cached_property
    def means(self) -> list[Mean]:
        """Over the open tests."""
        return means([summary_of(test) for test in self.compared]) if self.compared[1:] else []

    @cached_property
    def systems(self) -> list[str]:
        return [s for s in self.view.systems if any(self.is_scored(s, t) for t in self.by_test)]

    def systems_on(self, test: str) -> list[str]:
        return [system for system in self.systems if self.is_scored(system, test)]

    def is_scored(self, system: str, test: str) -> bool:
        return bool((results := self.of(test)) and system in results.facts.runs)

    def value(self, system: str, test: str, metric: str) -> float | None:
        """The mean over seeds."""
        return self.ranking([system], test, metric).get(system)

    def size(self, test: str) -> float | None:
        """The lines of a test or a subset, if it has been scored."""
        return next(iter(self.ranking(self.systems, test, "lines").values()), None)

    def ranking(self, systems: Iterable[str], test: str, metric: str) -> dict[str, float]:
        return results.ranking(metric, systems, test) if (results := self.of(test)) else {}

    def entry(self, system: str, test: str, metric: str, style: str = "") -> Entry:
        if not ((results := self.of(test)) and system in results.facts.runs):
            return self.absent(system, test)
        entry = cells.entry(results, system, metric, test, style)
        is_known = isinstance(entry, Number) or metric in self._metric_names
        return entry if is_known else self.absent(system, test)

    @cached_property
    def _metric_names(self) -> list[str]:
        return metric_names(self.study)

    def style(self, test: str, metric: str) -> str:
        return results.style(metric) if (results := self.of(test)) else "z.1f"

    def counted(self, system: str, test: str, metric: str, flag: str) -> Entry:
        """An entry that links to the sentences with that flag, if it counts any."""
        entry = self.entry(system, test, metric)
        if not isinstance(entry, Number) or system == COPY_SOURCE:
            return entry
        has_none = entry.value == (100 if self.by_test[test].metric(metric).sign > 0 else 0)
        return entry if has_none else replace(entry, link=address(test, system=system, flag=flag))

    def absent(self, system: str, text: str) -> str:
        """What stands for a result that is not there: because it cannot be, or is not yet."""
        can_be = self.study.translates(system, text.partition("/")[0])
        return self.missing if can_be else NONE

    def corpus(self, name: str) -> Path | None:
        return folder if (folder := self.layout.corpus(whole_test(name))) in self.files else None

    def withheld(self, test: str) -> set[int]:
        """The positions of its lines that share text with a blind test."""
        blind = [self.corpus(name) for name in self.study.blind_tests()]
        return shared_lines(self.corpus(test), blind)

    @cached_property
    def seeds(self) -> int:
        return max((results.seeds for results in self.by_test.values()), default=1)

    def interval_note(self) -> str:
        return cells.interval_note(self.seeds)

    def signatures(self, *metrics: str) -> str:
        signed = {results.signature(m) for results in self.by_test.values() for m in metrics}
        return "; ".join(sorted({one for joined in signed for one in joined.split("; ")} - {""}))
