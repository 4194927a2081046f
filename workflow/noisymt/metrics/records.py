"""scores.tsv and significance.tsv, and the files of one system on one test that they are from."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from noisymt.experiment.analysis import Cell
from noisymt.experiment.schema import Experiment
from noisymt.metrics.scores import Counts, Score
from noisymt.text import create, read_json, read_lines, write_json

SCORE_COLUMNS = ("system", "test", "metric", "value", "ci_low", "ci_high", "signature")

Scores = dict[Cell, dict[str, Score]]  # Then by metric.


class Comparison(NamedTuple):
    test: str
    metric: str
    system: str
    other: str
    difference: float
    p: float
    p_holm: float


def write_cell(path: Path, by_test: Mapping[str, Mapping[str, Score]]) -> None:
    """`path` is a SYSTEM/TEST.json, which holds the test's subsets too."""
    write_json(path, by_test)


def write_counts(path: Path, by_test: Mapping[str, Mapping[str, Counts]]) -> None:
    arrays = {f"{test} {m}": c for test, counts in by_test.items() for m, c in counts.items()}
    np.savez_compressed(path, allow_pickle=False, **arrays)


def read_counts(path: Path, test: str, metric: str) -> Counts:
    with np.load(path) as arrays:
        counts: Counts = arrays[f"{test} {metric}"]
    return counts


def collect(cells: list[Path], table: Path) -> None:
    rows = [
        (cell.parent.name, test, metric, value, low, high, signature)
        for cell in cells
        for test, scores in read_json(cell).items()
        for metric, (value, signature, low, high) in scores.items()
    ]
    write_rows(table, SCORE_COLUMNS, rows)


def write_rows(table: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with create(table) as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows([round(x, 6) if isinstance(x, float) else x for x in row] for row in rows)


def read_scores(table: Path) -> Scores:
    scores: Scores = {}
    for system, test, metric, value, low, high, signature in _rows(table):
        ends = (float(low), float(high)) if low else (None, None)
        scores.setdefault((system, test), {})[metric] = Score(float(value), signature, *ends)
    return scores


def read_comparisons(table: Path) -> list[Comparison]:
    return [
        Comparison(test, metric, system, other, *map(float, numbers))
        for test, metric, system, other, *numbers in _rows(table)
    ]


def _rows(table: Path) -> list[list[str]]:
    return list(csv.reader(read_lines(table), delimiter="\t"))[1:]


def over_seeds(
    experiment: Experiment, scores: Scores, system: str, test: str, metric: str
) -> list[Score]:
    """A score for each of the system's seeds, or none if any is missing."""
    cells = [scores.get((name, test), {}) for name in experiment.replicas(system)]
    return [cell[metric] for cell in cells] if all(metric in cell for cell in cells) else []


def ranking(
    experiment: Experiment, scores: Scores, systems: Iterable[str], test: str, metric: str
) -> dict[str, float]:
    """Means over seeds, highest first, of the systems that have been scored."""
    found = {name: over_seeds(experiment, scores, name, test, metric) for name in systems}
    means = {name: fmean(s.value for s in seeds) for name, seeds in found.items() if seeds}
    return dict(sorted(means.items(), key=lambda item: -item[1]))
