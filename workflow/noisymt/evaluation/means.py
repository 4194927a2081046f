"""Means over tests, with their intervals, paired tests and ranks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from noisymt.evaluation.counts import Key
from noisymt.evaluation.ranks import Ranked, RankRow, rank_rows
from noisymt.evaluation.resampling import RESAMPLES
from noisymt.evaluation.results import RANKING, Results
from noisymt.evaluation.significance import (
    PairedTest,
    Runs,
    Uncertainty,
    estimate,
    family_name,
    holm,
    sensitivity,
    trials_for,
    uncertainty_of,
)

ALL = "all"  # The test that stands for every test that has the metric.
MOST_PARTIAL_MEANS = 3


class Summary(NamedTuple):
    """What a mean needs of one test, which is far smaller than its statistics."""

    results: Results
    runs: dict[Key, Runs]
    unequal: set[str]  # Metrics by which its systems are scored on different lines.


class Mean(NamedTuple):
    """By one metric, over tests that each of its systems has."""

    name: str
    metric: str
    tests: list[str]
    ranks: list[RankRow]
    significance: list[PairedTest]


def summary_of(results: Results, metrics: Sequence[str] | None = None) -> Summary:
    """Tests of the same posts get the same resamples, so a sum of these keeps their correlation."""
    runs, samples = {}, defaultdict(set)
    for row in results.rows.ranks:
        if metrics is None or row.metric in metrics:
            figure = estimate(results.counts, key := Key(row.system, row.metric))
            # With too few lines, there is only one resample, which is NaN.
            shape = len(figure.by_seed), RESAMPLES
            resamples = np.broadcast_to(figure.resamples[:, :RESAMPLES], shape)
            centred = resamples - resamples.mean(axis=1, keepdims=True)
            runs[key] = Runs(figure.by_seed, centred / math.sqrt(RESAMPLES))
            samples[row.metric].add(results.counts.is_scored(key).tobytes())
    return Summary(results, runs, {metric for metric, lines in samples.items() if len(lines) > 1})


def means(tests: Sequence[Summary]) -> list[Mean]:
    """A system is in a mean only if it has all of its tests, as the others may be the hard ones."""
    if any(test.results.test == ALL for test in tests):
        return []
    metrics = dict.fromkeys(key.metric for test in tests for key in test.runs)
    unequal = {metric for test in tests for metric in test.unequal}
    return [
        mean for metric in metrics if metric not in unequal for mean in _means_by(metric, tests)
    ]


def _means_by(metric: str, tests: Sequence[Summary]) -> Iterator[Mean]:
    by_name = {t.results.test: t for t in tests if any(key.metric == metric for key in t.runs)}
    if len({test.results.metric(metric).sign for test in by_name.values()}) > 1:
        return  # It was imported with both signs.
    systems = dict.fromkeys(key.system for test in by_name.values() for key in test.runs)
    has = {s: tuple(n for n, t in by_name.items() if Key(s, metric) in t.runs) for s in systems}
    whole = tuple(by_name)
    # Where systems lack tests, those with the same tests get a mean of their own.
    shared = Counter(names for names in has.values() if 1 < len(names) < len(whole))
    partial = [names for names, count in shared.most_common(MOST_PARTIAL_MEANS) if count > 1]
    for names in [whole, *partial] if len(whole) > 1 else []:
        chosen = [by_name[name] for name in names]
        members = [system for system in systems if set(names) <= set(has[system])]
        runs = {s: run for s in members if (run := _mean([t.runs[Key(s, metric)] for t in chosen]))}
        if runs:
            yield _tested(ALL if names == whole else "+".join(names), metric, chosen, runs)


def _mean(of_tests: Sequence[Runs]) -> Runs | None:
    if len({len(runs.by_seed) for runs in of_tests}) > 1:
        return None  # Its seeds differ from test to test.
    by_seed, deviations = zip(*of_tests, strict=True)
    return Runs(np.mean(by_seed, axis=0), np.mean(deviations, axis=0))


def _tested(name: str, metric: str, tests: Sequence[Summary], runs: Mapping[str, Runs]) -> Mean:
    first, documents = tests[0].results, [test.results.counts.documents for test in tests]
    sign, origins = first.metric(metric).sign, first.facts.origins
    values = {system: float(figure.by_seed.mean()) for system, figure in runs.items()}
    order = sorted(values, key=lambda system: (-sign * values[system], system))

    def uncertainty(*terms: Runs) -> Uncertainty:
        return uncertainty_of(terms, min(each.effective_count for each in documents))

    def of_difference(a: str, b: str) -> Uncertainty:
        one, minus = runs[a], Runs(-runs[b].by_seed, -runs[b].deviations)
        if origins.get(a, a) != origins.get(b, b):
            return uncertainty(one, minus)
        return uncertainty(Runs(one.by_seed + minus.by_seed, one.deviations + minus.deviations))

    can_tell = all(np.isfinite(figure.deviations).all() for figure in runs.values())
    pairs = list(combinations(order, 2)) if can_tell else []
    spreads, gaps = (
        [of_difference(*pair) for pair in pairs],
        [values[a] - values[b] for a, b in pairs],
    )
    least = 1 / (trials_for(len(pairs)) + 1)
    chances = [max(spread.p_value(gap), least) for spread, gap in zip(spreads, gaps, strict=True)]
    family = family_name(RANKING, name, metric)
    tested = [
        PairedTest(
            *(name, metric, *pair, gap, p, p_holm, family),
            *(*spread.interval(gap), sensitivity(spread, len(pairs))),
        )
        for pair, gap, p, p_holm, spread in zip(
            pairs, gaps, chances, holm(chances), spreads, strict=True
        )
    ]
    scores = [
        Ranked(
            s, values[s], *(uncertainty(runs[s]).interval(values[s]) if can_tell else [np.nan] * 2)
        )
        for s in order
    ]
    ranks = list(rank_rows(name, metric, sign, scores, tested))
    return Mean(name, metric, [test.results.test for test in tests], ranks, tested)
