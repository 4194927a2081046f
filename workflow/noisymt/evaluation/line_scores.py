"""Metrics that are a mean over lines: imported from files, or computed by a learnt model."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import in_step, read_lines, write_lines
from noisymt.corpora.archives import lines_of
from noisymt.evaluation.catalogue import ERRORS
from noisymt.evaluation.test_set import LineScores
from noisymt.metrics.given import Mean

# Papers give these as percentages, though their packages give fractions.
_IN_PERCENT = re.compile("comet|bert|bleurt", re.IGNORECASE)
_LARGEST_FRACTION = 2

ByRun = dict[str, list[float]]


class LineMean(Mean):
    is_quality = True

    def __init__(self, name: str, scores: LineScores) -> None:
        super().__init__(name, name, scores.lower_is_better)
        texts = (*scores.noisy.values(), *scores.clean.values())
        is_small = all(abs(value) <= _LARGEST_FRACTION for values in texts for value in values)
        self.scale = 100 if is_small and _IN_PERCENT.search(name) else 1
        self.origin = scores.origin

    def signature(self, references: int, resamples: int, seed: int) -> str:
        mean = f"mean-of-lines|scale:{self.scale}|better:{self.better}"
        return f"{self.origin}|{mean}|bs:{resamples}|seed:{seed}"


def imported(name: str, noisy: ByRun, clean: ByRun, lower_is_better: bool = False) -> LineScores:
    texts = [*noisy.items(), *clean.items()]
    runs = {max(map(abs, values)) <= _LARGEST_FRACTION: run for run, values in texts}
    if _IN_PERCENT.search(name) and len(runs) > 1:
        raise InputError(
            f"{name}: {runs[True]} has fractions but {runs[False]} has percentages; "
            "give all its scores on one scale."
        )
    is_an_error = lower_is_better or bool(ERRORS.search(name))
    return LineScores(noisy, clean, f"imported:{name}", is_an_error)


def read_scores(path: Path, metric: str) -> list[float]:
    """A number on each line; or JSON, as a list of numbers or as such lists by metric."""
    if path.suffix.lower() != ".json":
        lines = list(lines_of(path))
        while lines and not lines[-1].strip():
            lines.pop()
        return as_numbers(lines, str(path))
    try:
        given = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not JSON: {error}.") from None
    if isinstance(given, dict):
        lists = {key.casefold(): item for key, item in given.items() if isinstance(item, list)}
        if len(lists) == 1:
            metric = next(iter(lists))
        if metric.casefold() not in lists:
            raise InputError(f"{path}: it has no list called '{metric}'; {suggest(metric, lists)}")
        given = lists[metric.casefold()]
    return as_numbers(given if isinstance(given, list) else [given], str(path))


def import_scores(metric: str, file: Path, translation: Path, scores: Path) -> None:
    rows = in_step(
        [(str(file), read_scores(file, metric)), ("the output", read_lines(translation))]
    )
    write_lines(scores, (str(value) for value, _ in rows))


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
