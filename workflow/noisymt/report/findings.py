"""The finished work that a report draws on."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev

from noisymt.experiment.analysis import whole_test
from noisymt.experiment.load import load_experiment
from noisymt.experiment.schema import Experiment
from noisymt.experiment.systems import Engine
from noisymt.metrics import records
from noisymt.metrics.records import Comparison, Scores
from noisymt.metrics.scores import Counts, Score
from noisymt.metrics.significance import LEVEL
from noisymt.report.table import NONE
from noisymt.text import read_lines

NOT_RUN = "not run"
CAPTIONS = "captions.json"  # In the folder of figures.


class Findings:
    """Only `files` are read: anything else in the results folder may be out of date."""

    def __init__(
        self,
        experiment: Experiment,
        target: str = "",
        results: Path = Path(),
        files: Iterable[Path] = (),
        missing: str = NOT_RUN,
    ) -> None:
        self.experiment, self.target, self.results = experiment, target, results
        self.files = list(files)
        self.missing = missing

    @classmethod
    def read(
        cls, experiment: Path, engine: Engine | None, target: str, results: Path, files: list[Path]
    ) -> "Findings":
        return cls(load_experiment(experiment, engine), target, results, files)

    def find(self, name: str) -> Path | None:
        """By its path under the results."""
        return path if (path := self.results / name) in self.files else None

    def named(self, name: str) -> Path | None:
        return next((file for file in self.files if file.name == name), None)

    @cached_property
    def scores(self) -> Scores:
        return records.read_scores(file) if (file := self.named("scores.tsv")) else {}

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return records.read_comparisons(file) if (file := self.named("significance.tsv")) else []

    @cached_property
    def tests(self) -> list[str]:
        """Those that have been scored and are not blind."""
        return [test for test in self.experiment.open_tests() if self.systems_on(test)]

    @cached_property
    def tests_with_references(self) -> list[str]:
        return list(filter(self.experiment.references, self.tests))

    @cached_property
    def systems(self) -> list[str]:
        scored = {system for system, _ in self.scores}
        return [name for name in self.experiment.systems_of(self.target) if name in scored]

    def systems_on(self, test: str) -> list[str]:
        return [system for system in self.systems if self._is_scored(system, test)]

    def _is_scored(self, system: str, test: str) -> bool:
        metric = "bleu" if self.experiment.references(test) else "runaway"
        return metric in self.scores.get((system, test), {})

    def output(self, system: str, text: str) -> list[str] | None:
        file = self.find(f"translations/{system}/{text}.txt")
        return list(read_lines(file)) if file else None

    def counts(self, system: str, test: str, metric: str) -> Counts:
        return records.read_counts(self.results / f"work/counts/{system}/{test}.npz", test, metric)

    def over_seeds(self, system: str, test: str, metric: str) -> list[Score]:
        return records.over_seeds(self.experiment, self.scores, system, test, metric)

    def ranking(self, systems: Iterable[str], test: str, metric: str) -> dict[str, float]:
        return records.ranking(self.experiment, self.scores, systems, test, metric)

    def p_holm(self, test: str, metric: str, *pair: str) -> float | None:
        for found in self.comparisons:
            if (found.test, found.metric, {found.system, found.other}) == (test, metric, {*pair}):
                return found.p_holm
        return None

    def leaders(self, systems: Iterable[str], test: str, metric: str) -> list[str]:
        """The best, then those not significantly worse. There are none if nothing was tested."""
        ranked = list(self.ranking(systems, test, metric)) if self.comparisons else []
        tested = {system: self.p_holm(test, metric, ranked[0], system) for system in ranked[1:]}
        return ranked[:1] + [system for system, p in tested.items() if p and p >= LEVEL]

    def cell(self, system: str, test: str, metric: str, spec: str = ".1f") -> str:
        """The mean over seeds, with its margin if it has an interval, and the seeds' spread."""
        if not (seeds := self.over_seeds(system, test, metric)):
            return self.absent(system, test)
        text = format(fmean(score.value for score in seeds), spec)
        if margins := [s.high - s.low for s in seeds if s.high is not None and s.low is not None]:
            text += f" ±{fmean(margins) / 2:{spec}}"
        return f"{text} (sd {stdev(s.value for s in seeds):{spec}})" if seeds[1:] else text

    def absent(self, system: str, text: str) -> str:
        """What stands for a result that is not there: because it cannot be, or is not yet."""
        given = self.experiment.translates(system, text.partition("/")[0])
        return self.missing if given else NONE

    def label(self, corpus: str) -> str:
        return f"{corpus} (synthetic)" if self.experiment.is_synthetic(corpus) else corpus

    def corpus(self, name: str) -> Path | None:
        return self.find(f"corpora/{whole_test(name)}")
