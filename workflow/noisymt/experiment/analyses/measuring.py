"""Calling analyses' functions, and scoring each subset of a test from the statistics they give."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from noisymt.core.errors import InputError
from noisymt.experiment.analyses.base import Call
from noisymt.experiment.analyses.texts import Stored, Texts
from noisymt.metrics import Metric, Score, Statistics


class Total(Metric):
    """Counts lines, or sums the counts that an analysis made for each line."""

    name, label, is_quality = "total", "total", False

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        return (1,)

    def score(self, totals: Sequence[float]) -> float:
        return totals[0]


def score_rows(scores: Mapping[str, Statistics | Score | float]) -> pd.DataFrame:
    """A row for each name. One with statistics also gets subsets, and can be in a paired test."""
    rows = []
    for name, given in scores.items():
        statistics = given if isinstance(given, Statistics) else None
        score = given.score() if isinstance(given, Statistics) else given
        rows.append((name, *(score if isinstance(score, Score) else Score(score)), statistics))
    columns = ["metric", "value", "signature", "ci_low", "ci_high", "statistics"]
    frame = pd.DataFrame(rows, columns=columns).dropna(subset="value")
    return frame.astype({"value": float, "ci_low": float, "ci_high": float})


class Measurement(NamedTuple):
    """One job. If it has `texts`, its rows are scores of their system on their test."""

    calls: list[Call]
    texts: Texts | None = None

    def inputs(self) -> list[Path]:
        given = [value for call in self.calls for value in (*call.args, *call.keywords.values())]
        given += [self.texts.source()] if self.texts else []
        return list(dict.fromkeys(_paths_in(given)))

    def learnt_metrics(self) -> list[str]:
        """Those that a call is given under this keyword. They need a model, and much more time."""
        return [own for call in self.calls for own in call.keywords.get("learnt_metrics", [])]

    def settings(self, root: Path) -> str:
        """All that shapes its output, apart from its code and its inputs' contents."""
        calls = [[call.func.__name__, list(call.args), call.keywords] for call in self.calls]
        subsets = self.texts and self.texts.study.tests[self.texts.test].subsets
        return repr(_with_paths_from(root, [calls, subsets]))

    def run(self) -> pd.DataFrame:
        whole = pd.concat([call() for call in self.calls], ignore_index=True)
        if not self.texts:
            return whole
        test, sources = self.texts.test, list(self.texts.source())
        by_line = dict(zip(whole["metric"], whole["statistics"], strict=True))
        by_line = {name: s for name, s in by_line.items() if s and len(s.rows) == len(sources)}
        frames = [whole.assign(test=test)]
        for name, subset in self.texts.study.tests[test].subsets.items():
            if not (lines := [at for at, line in enumerate(sources) if subset.holds(line)]):
                raise InputError(f"tests.{test}.subsets.{name}: no line of the test is in it.")
            rows = score_rows({metric: s.of_lines(lines) for metric, s in by_line.items()})
            frames.append(rows.assign(test=f"{test}/{name}"))
        return pd.concat(frames, ignore_index=True).assign(system=self.texts.system)


def _paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, Stored | Path):
        yield value.path if isinstance(value, Stored) else value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths_in(item)


def _with_paths_from(root: Path, value: object) -> object:
    if isinstance(value, Stored | Path):
        return next(_paths_in(value)).relative_to(root).as_posix()
    if isinstance(value, dict):
        return {key: _with_paths_from(root, item) for key, item in value.items()}
    return [_with_paths_from(root, item) for item in value] if isinstance(value, list) else value
