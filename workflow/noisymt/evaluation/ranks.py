"""Ranks as WMT gives them: the places that significant differences leave open, and clusters."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from noisymt.evaluation.significance import LEVEL, PairedTest


class Ranked(NamedTuple):
    system: str
    value: float
    ci_low: float
    ci_high: float


class RankRow(NamedTuple):
    system: str
    test: str
    metric: str
    value: float
    rank_best: int
    rank_worst: int
    cluster: int
    ci_low: float
    ci_high: float


def rank_rows(
    test: str, metric: str, sign: int, scores: Sequence[Ranked], tested: Sequence[PairedTest]
) -> Iterator[RankRow]:
    """A cluster ends where all above are significantly ahead of all below."""
    wins = {
        (row.system, row.other) if sign * row.difference > 0 else (row.other, row.system)
        for row in tested
        if row.p_holm < LEVEL
    }
    ranked = sorted(scores, key=lambda score: -sign * score.value)
    systems, cluster = [score.system for score in ranked], 1
    for place, (system, value, low, high) in enumerate(ranked):
        if place and wins.issuperset(product(systems[:place], systems[place:])):
            cluster += 1
        best = 1 + sum((other, system) in wins for other in systems)
        worst = len(systems) - sum((system, other) in wins for other in systems)
        yield RankRow(system, test, metric, value, best, worst, cluster, low, high)
