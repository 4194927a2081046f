"""Where a lead or a drop comes from: shares that add up, by what happened on each line."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from noisymt.evaluation.causes import CAUSES, cause_of
from noisymt.evaluation.counts import CLEAN, DROP, Counts, Key
from noisymt.evaluation.flags import Flagged
from noisymt.evaluation.resampling import Array, Documents
from noisymt.evaluation.significance import Runs, uncertainty_of
from noisymt.metrics import Floats, Statistics

POINTS = 32  # On the path between two totals.
STEP = 1e-5  # Of a total, for the metric's slope.
DECISIVE_FROM = 1.0  # Points of a score.
FAR_MORE = 4  # Times what 19 lines in 20 do. In a small test, every line moves the score.


class GapRow(NamedTuple):
    """A row of gaps.tsv. A pair's shares add up to its difference, on the lines that both have."""

    test: str
    metric: str
    system: str
    other: str  # Blank for a drop.
    cause: str
    lines: float  # A mean over seeds.
    share: float
    ci_low: float
    ci_high: float


def gap_rows(
    counts: Counts, test: str, flagged: Iterable[Flagged], runs: Mapping[str, Sequence[str]]
) -> Iterator[GapRow]:
    """By each metric: the best system against each other, neighbours, and each system's drop."""
    causes = _causes(flagged, runs, len(counts.documents.of_line))
    keys = counts.noisy_keys()
    for metric in dict.fromkeys(key.metric for key in keys):
        for first, second in _pairs(counts, [key for key in keys if key.metric == metric]):
            of_line = np.minimum(causes[first.system], causes[second.system])
            for share in _shares(counts, first, second, of_line):
                yield GapRow(test, metric, first.system, second.system, *share)
    for key in counts.keys_with_drops():
        is_higher_better = counts.statistics[key][0].metric.sign > 0
        better, worse = (key.ending(CLEAN), key) if is_higher_better else (key, key.ending(CLEAN))
        for share in _shares(counts, better, worse, causes[key.system]):
            yield GapRow(test, key.metric + DROP, key.system, "", *share)


def _causes(
    flagged: Iterable[Flagged], runs: Mapping[str, Sequence[str]], lines: int
) -> dict[str, Array]:
    """By system: for each seed and each line, the place of its cause in CAUSES."""
    places = {cause: place for place, cause in enumerate(CAUSES)}
    by_run = {run: [len(CAUSES) - 1] * lines for names in runs.values() for run in names}
    for run, line, flag, _ in flagged:
        by_run[run][line - 1] = min(by_run[run][line - 1], places[cause_of(flag)])
    return {system: np.array([by_run[run] for run in names]) for system, names in runs.items()}


def _pairs(counts: Counts, keys: list[Key]) -> list[tuple[Key, Key]]:
    values = {key: value for key in keys if not math.isnan(value := counts.values(key).mean())}
    sign = counts.statistics[keys[0]][0].metric.sign
    ranked = sorted(values, key=lambda key: (-sign * values[key], key.system))
    return [*((ranked[0], key) for key in ranked[1:]), *pairwise(ranked[1:])]


def _shares(
    counts: Counts, first: Key, second: Key, causes: Array
) -> Iterator[tuple[str, float, float, float, float]]:
    """Each cause, its lines, its share and that share's interval. A single run meets every seed."""
    if not (is_shared := counts.is_scored(first, second)).any():
        return
    counts, causes = counts.shared_by(first, second), causes[:, is_shared]
    ones, others = counts.statistics[first], counts.statistics[second]
    seeds = range(len(causes))
    parts = np.array([line_shares(ones[s % len(ones)], others[s % len(others)]) for s in seeds])
    sizes = np.sum([run.metric.sizes(run.rows) for run in (*ones, *others)], axis=0)
    weights = sizes / (np.sum(sizes) or 1)
    for place in np.union1d(causes, len(CAUSES) - 1):
        of_cause = parts * (causes == place)
        lines, share = (
            float((causes == place).sum(axis=1).mean()),
            float(of_cause.sum(axis=1).mean()),
        )
        yield CAUSES[place], lines, share, *_interval(of_cause, weights, counts.documents)


def line_shares(first: Statistics, second: Statistics) -> Floats:
    """Each line's share of the difference of two scores.

    That is the difference of its statistics, times the metric's mean slope on the straight path
    between the two totals: the method of integrated gradients.
    """
    start, end = (run.rows.sum(axis=0, dtype=float) for run in (second, first))
    steps = STEP * (abs(first.rows).sum(axis=0) + abs(second.rows).sum(axis=0))
    along = (np.arange(POINTS)[:, None, None] + 0.5) / POINTS
    path, nudges = start + along * (end - start), np.diag(steps)
    above, below = (
        first.metric.scores((path + nudge).reshape(-1, len(steps))) for nudge in (nudges, -nudges)
    )
    rises = np.nan_to_num(above - below).reshape(POINTS, -1).mean(axis=0)
    shares = (first.rows - second.rows) @ (rises / np.where(steps, 2 * steps, 1))
    # What the sum over points misses, as at the brevity penalty's kink, is spread over the lines.
    sizes = abs(shares) if shares.any() else (first.rows != second.rows).any(axis=1)
    missed = first.value() - second.value() - shares.sum()
    return np.asarray(shares + missed * sizes / (sizes.sum() or 1))


def _interval(parts: Floats, weights: Floats, documents: Documents) -> tuple[float, float]:
    """A score is a ratio of sums, so a document departs from it by its parts less its weight's."""
    if not documents.are_enough:
        return math.nan, math.nan
    by_seed = parts.sum(axis=1)
    deviations = documents.totals((parts - by_seed[:, None] * weights).T).T
    uncertainty = uncertainty_of([Runs(by_seed, deviations)], documents.effective_count)
    return uncertainty.interval(float(by_seed.mean()))


def decisive_line(run: Statistics) -> tuple[int, float] | None:
    """A line, from 1, that alone moves a score by a point, and the score without it."""
    if len(run.rows) < 2:
        return None
    without = run.metric.scores(run.rows.sum(axis=0, dtype=float) - run.rows)
    moves = np.nan_to_num(abs(without - run.value()))
    at = int(moves.argmax())
    is_decisive = moves[at] >= max(DECISIVE_FROM, FAR_MORE * np.percentile(moves, 95))
    return (at + 1, float(without[at])) if is_decisive else None
