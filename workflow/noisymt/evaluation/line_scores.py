"""Metrics that are a mean over lines: imported from files, or computed by a learnt model."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import in_step, read_lines, write_lines
from noisymt.corpora.archives import lines_of
from noisymt.evaluation.material import LineScores
from noisymt.metrics import Floats, Metric, Statistics, divide, metrics
from noisymt.text.spans import SPAN_KINDS

# Papers give these as percentages, though their packages give fractions.
_IN_PERCENT = re.compile("comet|bert|bleurt", re.IGNORECASE)
_LARGEST_FRACTION = 2
ERRORS = re.compile(r"metricx|^(h?t|w|c)er$", re.IGNORECASE)  # For these, lower is better.


class Mean(Metric):
    needs_references = False

    def __init__(self, name: str, scores: LineScores) -> None:
        texts = (*scores.noisy.values(), *scores.clean.values())
        is_small = all(abs(value) <= _LARGEST_FRACTION for values in texts for value in values)
        self.scale, self.origin = 100 if is_small and _IN_PERCENT.search(name) else 1, scores.origin
        vars(self).update(name=name, better="lower" if scores.lower_is_better else "higher")

    def counted(self, values: Sequence[float]) -> Statistics:
        return Statistics(
            self, np.column_stack([np.array(values) * self.scale, np.ones(len(values))])
        )

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        raise TypeError(f"{self.name} has its numbers already; use `counted`.")

    def score(self, totals: Sequence[float]) -> float:
        return totals[0] / totals[1]

    def scores(self, totals: Floats) -> Floats:
        return divide(totals[:, 0], totals[:, 1])

    def signature(self, references: int, resamples: int, seed: int) -> str:
        mean = f"mean-of-lines|scale:{self.scale}|better:{self.better}"
        return f"{self.origin}|{mean}|bs:{resamples}|seed:{seed}"


def read_scores(path: Path, metric: str) -> list[float]:
    """A number on each line; or JSON, as a list of numbers or as such lists by metric."""
    if path.suffix.lower() != ".json":
        lines = list(lines_of(path))
        while lines and not lines[-1].strip():
            lines.pop()
        return as_numbers(lines, str(path))
    try:
        found = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not JSON: {error}.") from None
    if isinstance(found, dict):
        lists = {key.casefold(): own for key, own in found.items() if isinstance(own, list)}
        if len(lists) == 1:
            metric = next(iter(lists))
        if metric.casefold() not in lists:
            raise InputError(f"{path}: it has no list called '{metric}'; {suggest(metric, lists)}")
        found = lists[metric.casefold()]
    return as_numbers(found if isinstance(found, list) else [found], str(path))


def import_scores(metric: str, file: Path, translation: Path, scores: Path) -> None:
    rows = in_step(
        [(str(file), read_scores(file, metric)), ("the output", read_lines(translation))]
    )
    write_lines(scores, (str(value) for value, _ in rows))


def mistake_in_name(name: str) -> str | None:
    if name in (*metrics(), *SPAN_KINDS, "consistency", "unanswered", "lines") or not re.fullmatch(
        r"[\w+.-]+", name
    ):
        return f"'{name}' cannot name imported scores; choose a word that no metric of noisymt has."
    return None


def as_numbers(values: Iterable[Any], name: str) -> list[float]:
    def numbers() -> Iterator[float]:
        for line, value in enumerate(values, 1):
            try:
                number = float(value)
            except (TypeError, ValueError):
                number = math.nan
            if not math.isfinite(number):
                advice = "give one for each line, with a point for its decimals"
                raise InputError(
                    f"{name}, line {line}: {str(value)[:40]!r} is not a number; {advice}."
                )
            yield number

    return list(numbers())


def require_one_scale(name: str, scores: LineScores) -> None:
    texts = [*scores.noisy.items(), *scores.clean.items()]
    systems = {max(map(abs, values)) <= _LARGEST_FRACTION: system for system, values in texts}
    if _IN_PERCENT.search(name) and len(systems) > 1:
        raise InputError(
            f"{name}: {systems[True]} has fractions but {systems[False]} has percentages; "
            "give all its scores on one scale."
        )
