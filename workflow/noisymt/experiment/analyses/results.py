"""The finished work that analyses show."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from noisymt.corpora.test_sets import whole_test
from noisymt.experiment.analyses import records
from noisymt.experiment.analyses.base import Analysis, Contest
from noisymt.experiment.analyses.view import View
from noisymt.experiment.study import COPY_SOURCE
from noisymt.metrics import LEVEL, Statistics, metrics
from noisymt.report import NONE, Entry, Number
from noisymt.report.page import address


class Results:
    """Only `files` are read: anything else in the results folder may be out of date."""

    def __init__(self, view: View, files: Iterable[Path], missing: str = "not run") -> None:
        self.view, self.study, self.layout = view, view.study, view.layout
        self.files, self.missing = set(files), missing

    def _read(self, file: Path, columns: list[str]) -> pd.DataFrame:
        return records.read_tsv(file) if file in self.files else pd.DataFrame(columns=columns)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The rows of scores.tsv, indexed by system, test and metric."""
        found = self._read(self.view.reports.scores, records.SCORE_COLUMNS)
        return found.set_index(records.SCORE_KEYS)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return self._read(self.view.reports.significance, records.COMPARISON_COLUMNS)

    @cached_property
    def means(self) -> dict[Any, dict[Any, float]]:
        """Each score over its system's seeds, if they all have it: its value, margin and spread."""
        replicas = {system: self.study.replicas(system) for system, _ in self.view.cells}
        declared = {replica: system for system, own in replicas.items() for replica in own}
        scores = self.scores.rename(declared, level="system")
        scores["margin"] = (scores["ci_high"] - scores["ci_low"]) / 2
        means = scores.groupby(records.SCORE_KEYS).agg(
            value=("value", "mean"),
            margin=("margin", "mean"),
            spread=("value", "std"),
            seeds=("value", "size"),
        )
        wanted = [len(replicas[system]) for system in means.index.get_level_values("system")]
        return means[means.pop("seeds") == wanted].to_dict("index")

    def surveyed(self, analysis: Analysis) -> pd.DataFrame:
        return records.read_measurements(f for f in self.view.surveys(analysis) if f in self.files)

    def statistics(self, system: str, test: str, metric: str) -> Statistics | None:
        """A score's statistics for each line."""
        for file, job in self.view.scoring.items():
            if job.texts and (job.texts.system, job.texts.test) == (system, whole_test(test)):
                found = records.read_statistics(file, test, metric) if file in self.files else None
                if found:
                    return found
        return None

    @cached_property
    def tests(self) -> list[str]:
        """The tests that have been scored and are not blind."""
        return [test for test in self.study.open_tests() if self.systems_on(test)]

    @cached_property
    def tests_with_references(self) -> list[str]:
        return list(filter(self.study.references, self.tests))

    @cached_property
    def systems(self) -> list[str]:
        return [s for s in self.view.systems if s in self.scores.index.unique("system")]

    def systems_on(self, test: str) -> list[str]:
        return [system for system in self.systems if self.is_scored(system, test)]

    def is_scored(self, system: str, test: str) -> bool:
        return any((system, test, metric) in self.scores.index for metric in metrics())

    def value(self, system: str, test: str, metric: str) -> float | None:
        """The score of one seed."""
        return self.scores["value"].get((system, test, metric))

    def size(self, test: str) -> float | None:
        """The lines of a test or a subset, if it has been scored."""
        return next(filter(None, (self.value(s, test, "lines") for s in self.systems)), None)

    def counted(self, system: str, test: str, metric: str, flag: str) -> Entry:
        """An entry that links to the sentences with that flag, if it counts any."""
        entry = self.entry(system, test, metric, metrics()[metric].style)
        if not isinstance(entry, Number) or system == COPY_SOURCE:
            return entry
        has_none = entry.value == (100 if metrics()[metric].better == "higher" else 0)
        return entry if has_none else replace(entry, link=address(test, system=system, flag=flag))

    def ranking(
        self, systems: Iterable[str], test: str, metric: str, lowest_first: bool = False
    ) -> dict[str, float]:
        """The means of those systems that have been scored, in order."""
        means = {s: mean["value"] for s in systems if (mean := self.means.get((s, test, metric)))}
        return dict(sorted(means.items(), key=lambda item: item[1], reverse=not lowest_first))

    def p_holm(self, test: str, metric: str, *pair: str) -> float | None:
        found = self.comparisons
        is_pair = found["system"].isin(pair) & found["other"].isin(pair)
        p = found["p_holm"][is_pair & (found["test"] == test) & (found["metric"] == metric)]
        return float(p.iloc[0]) if len(p) else None

    def leaders(self, contest: Contest) -> list[str]:
        """The best, then those not significantly worse. There are none if nothing was tested."""
        test, metric, systems, _, lower_is_better = contest
        ranked = list(self.ranking(systems, test, metric, lower_is_better))
        tested = {system: self.p_holm(test, metric, ranked[0], system) for system in ranked[1:]}
        tied = [system for system, p in tested.items() if p and p >= LEVEL]
        return [] if self.comparisons.empty else ranked[:1] + tied

    def entry(self, system: str, test: str, metric: str, style: str = ".1f") -> Entry:
        """The mean over seeds, with its margin and the seeds' spread if it has them."""
        if mean := self.means.get((system, test, metric)):
            return Number(mean["value"], style, mean["margin"], spread=mean["spread"])
        seeds = [self.is_scored(name, test) for name in self.study.replicas(system)]
        return NONE if metric in metrics() and all(seeds) else self.absent(system, test)

    def absent(self, system: str, text: str) -> str:
        """What stands for a result that is not there: because it cannot be, or is not yet."""
        can_be = self.study.system(system).translates(text.partition("/")[0])
        return self.missing if can_be else NONE

    def corpus(self, name: str) -> Path | None:
        return folder if (folder := self.layout.corpus(whole_test(name))) in self.files else None

    def margin_note(self) -> str:
        if (seeds := self.study.seeds) > 1:
            return (
                f"A trained system's figure is the mean of {seeds} seeds, and sd is their standard "
                "deviation. ± is the mean half-width of the 95% intervals over the test sample."
            )
        return "± is a 95% interval. With one training seed, it covers the test sample only."

    def signatures(self, *names: str) -> str:
        own = self.scores["signature"][self.scores.index.isin(names, level="metric")]
        return "; ".join(sorted(set(own) - {""}))
