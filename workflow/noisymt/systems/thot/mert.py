"""Minimum error rate training (Och 2003) over lists of candidate translations."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PASSES = 6
STEPS = np.outer([-1, 1], np.geomspace(0.01, 0.5, 8)).ravel()


class Candidates(NamedTuple):
    features: Floats  # sentence × candidate × feature
    statistics: Floats  # sentence × candidate × sacreBLEU's two lengths, 4 matches and 4 totals


def smoothed_bleu(totals: Floats) -> float:
    """The objective only. Reported scores always come from sacreBLEU."""
    length, reference_length = totals[:2]
    precisions = (totals[2:6] + 0.1) / (totals[6:] + 0.1)
    brevity = min(0.0, 1 - reference_length / max(length, 1))
    return float(100 * np.exp(brevity + np.log(precisions).mean()))


def bleu_of_the_best(statistics: Floats, scores: Floats) -> float:
    return smoothed_bleu(statistics[np.arange(len(scores)), scores.argmax(axis=1)].sum(axis=0))


def optimise(
    candidates: Candidates, weights: Floats, free: list[int], generator: np.random.Generator
) -> tuple[Floats, float]:
    """Better weights and their gain, by line searches along `free` features and their mixtures."""
    features, statistics = candidates
    bleu_of = partial(bleu_of_the_best, statistics)
    axes = np.eye(len(weights))[free]
    scores = features @ weights
    best = start = bleu_of(scores)
    for _ in range(PASSES):
        mixtures = generator.normal(scale=0.5, size=(len(free), len(free))) @ axes
        for direction in (*axes, *mixtures):
            slope = features @ direction
            gains = [bleu_of(scores + step * slope) for step in STEPS]
            if max(gains) > best:
                best, step = max(gains), STEPS[np.argmax(gains)]
                weights, scores = weights + step * direction, scores + step * slope
    return weights, best - start
