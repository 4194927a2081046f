"""Scores of detokenised output against untouched references.

Every metric is a function of counts that add up over lines. BLEU's and chrF's are sacreBLEU's.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF

from noisymt.errors import InputError
from noisymt.metrics import failures, significance, spans
from noisymt.text import read_in_step

MASKED = "bleu-masked"
# Endings of a metric's name: before unknowns were replaced, with them deleted, and with a
# denoiser's states for other sentences.
KEPT, DELETED, SWAPPED = "-unk-kept", "-unk-deleted", "-swapped"

_SACREBLEU = {"bleu": BLEU(), "bleu-intl": BLEU(tokenize="intl"), "chrf": CHRF(), MASKED: BLEU()}

Counts = NDArray[np.int64]  # A row for each line.
Lines = Sequence[str]


class Score(NamedTuple):
    value: float
    signature: str = ""
    low: float | None = None
    high: float | None = None


def quality(outputs: Lines, references: Sequence[Lines], ending: str = "") -> dict[str, Counts]:
    """`references` holds one whole list of lines per reference."""
    return {metric + ending: count(metric, outputs, references) for metric in _SACREBLEU}


def count(metric: str, outputs: Lines, references: Sequence[Lines]) -> Counts:
    rows = zip(outputs, *references, strict=True)
    if metric == MASKED:
        return np.array([_count_line("bleu", *map(spans.mask, row)) for row in rows])
    return np.array([_count_line(metric, *row) for row in rows])


@lru_cache(2**17)  # Most lines stay the same when they are masked, or their unknowns replaced.
def _count_line(metric: str, output: str, *references: str) -> Any:
    return _SACREBLEU[metric]._extract_corpus_statistics([output], [[r] for r in references])[0]


def behaviour(sources: Lines, outputs: Lines, bleu: Counts) -> dict[str, Counts]:
    """Each is a numerator and a denominator. BLEU's counts begin with the two lengths."""
    lengths = bleu[:, :2]
    pairs = list(zip(sources, outputs, strict=True))
    kept = [spans.survival(*pair) for pair in pairs]
    return {
        "length-ratio": lengths,
        "shortened": np.array([(100 * failures.is_shortened(*pair), 1) for pair in lengths]),
        "runaway": np.array([(100 * bool(failures.runaway(*pair)), 1) for pair in pairs]),
        **{f"{k}-kept": np.array([line[k] for line in kept]) * (100, 1) for k in spans.KINDS},
    }


def formula(metric: str) -> Callable[[list[float]], float]:
    """From summed counts to the metric's value."""
    if scorer := _scorer(metric):
        return lambda totals: float(scorer._compute_score_from_stats(totals).score)
    return lambda totals: totals[0] / totals[1] if totals[1] else 0


def value(metric: str, counts: Counts) -> float:
    return formula(metric)(counts.sum(axis=0).tolist())


def summarise(metric: str, counts: Counts, references: int = 1) -> Score:
    """BLEU and chrF get a signature and an interval."""
    if not (scorer := _scorer(metric)):
        return Score(value(metric, counts))
    low, high, scorer.seed = significance.interval(counts, formula(metric))
    scorer.num_refs, scorer.n_bootstrap = references, significance.RESAMPLES
    masks = f"|masked:{','.join(spans.MASKED)}" if metric.startswith(MASKED) else ""
    return Score(value(metric, counts), f"{scorer.get_signature()}{masks}", low, high)


def _scorer(metric: str) -> Any:
    return _SACREBLEU.get(metric.removesuffix(KEPT).removesuffix(DELETED).removesuffix(SWAPPED))


def count_files(outputs: Sequence[Path], references: Sequence[Path]) -> list[dict[str, Counts]]:
    columns = list(zip(*read_in_step(*references, *outputs), strict=True))
    if not columns:
        raise InputError(f"{references[0]}: there are no lines to score.")
    return [quality(lines, columns[: len(references)]) for lines in columns[len(references) :]]
