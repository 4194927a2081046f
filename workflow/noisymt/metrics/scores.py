"""Scores of detokenised output against untouched references.

Every metric is a function of counts that add up over lines. BLEU's and chrF's are sacreBLEU's.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF

from noisymt.errors import InputError
from noisymt.experiment.languages import Tokeniser, missing_package
from noisymt.metrics import bulk, failures, significance, spans
from noisymt.progress import logger
from noisymt.scripts import is_mostly_unspaced
from noisymt.text import in_step

MASKED = "bleu-masked"
# Endings of a metric's name: before unknowns were replaced, with them deleted, and with a
# denoiser's states for other sentences.
KEPT, DELETED, SWAPPED = "-unk-kept", "-unk-deleted", "-swapped"

QUALITY = ("bleu", "bleu-intl", "chrf", MASKED)

Counts = NDArray[np.int64]  # A row for each line.
Lines = Sequence[str]
Named = tuple[str, Iterable[str]]


class Score(NamedTuple):
    value: float
    signature: str = ""
    low: float | None = None
    high: float | None = None


def quality(
    outputs: Lines, references: Sequence[Lines], tokeniser: Tokeniser, ending: str = ""
) -> dict[str, Counts]:
    """`references` holds one whole list of lines per reference."""
    return {metric + ending: count(metric, outputs, references, tokeniser) for metric in QUALITY}


def count(
    metric: str, outputs: Lines, references: Sequence[Lines], tokeniser: Tokeniser = "13a"
) -> Counts:
    rows = zip(outputs, *references, strict=True)
    if metric == MASKED:
        return np.array([_count_line("bleu", tokeniser, *map(spans.mask, row)) for row in rows])
    return np.array([_count_line(metric, tokeniser, *row) for row in rows])


@lru_cache(2**17)  # Most lines stay the same when they are masked, or their unknowns replaced.
def _count_line(metric: str, tokeniser: Tokeniser, output: str, *references: str) -> Any:
    scorer = _scorer(metric, tokeniser)
    return scorer._extract_corpus_statistics([output], [[r] for r in references])[0]


def behaviour(sources: Lines, outputs: Lines) -> dict[str, Counts]:
    """What needs no reference. Each is a numerator and a denominator."""
    pairs = list(zip(sources, outputs, strict=True))
    kept = [spans.survival(*pair) for pair in pairs]
    return {
        "runaway": _share(bool(failures.runaway(*pair)) for pair in pairs),
        **{f"{k}-kept": np.array([line[k] for line in kept]) * (100, 1) for k in spans.KINDS},
    }


def omissions(sources: Lines, outputs: Lines, reference: Lines, bleu: Counts) -> dict[str, Counts]:
    """BLEU's counts begin with the two lengths."""
    lengths = bleu[:, :2]
    return {
        "length-ratio": lengths,
        "shortened": _share(failures.is_shortened(*pair) for pair in lengths),
        "untranslated": _share(map(failures.is_untranslated, sources, outputs, reference)),
    }


def _share(flags: Iterable[bool]) -> Counts:
    return np.array([(100 * flag, 1) for flag in flags])


def formula(metric: str) -> Callable[[list[float]], float]:
    """From summed counts to the metric's value."""
    if scorer := _scorer(metric):
        return lambda totals: float(scorer._compute_score_from_stats(totals).score)
    return lambda totals: totals[0] / totals[1] if totals[1] else 0


def bulk_formula(metric: str) -> significance.BulkFormula:
    """The same, for each row of a matrix."""
    if scorer := _scorer(metric):
        return bulk.chrf if isinstance(scorer, CHRF) else bulk.bleu
    return bulk.ratio


def value(metric: str, counts: Counts) -> float:
    return formula(metric)(counts.sum(axis=0).tolist())


def summarise(
    metric: str, counts: Counts, references: int = 1, tokeniser: Tokeniser = "13a"
) -> Score:
    """BLEU and chrF get a signature and an interval."""
    if not (scorer := _scorer(metric, tokeniser)):
        return Score(value(metric, counts))
    low, high, scorer.seed = significance.interval(counts, formula(metric))
    scorer.num_refs, scorer.n_bootstrap = references, significance.RESAMPLES
    masks = f"|masked:{','.join(spans.MASKED)}" if metric.startswith(MASKED) else ""
    return Score(value(metric, counts), f"{scorer.get_signature()}{masks}", low, high)


@cache
def _scorer(metric: str, tokeniser: Tokeniser = "13a") -> Any:
    metric = metric.removesuffix(KEPT).removesuffix(DELETED).removesuffix(SWAPPED)
    if metric not in QUALITY:
        return None
    if advice := missing_package(tokeniser):
        raise InputError(f"{advice}.")
    return CHRF() if metric == "chrf" else BLEU(tokenize="intl" if "intl" in metric else tokeniser)


def tokenising(tokeniser: Tokeniser) -> Callable[[str], str]:
    """Puts spaces between a text's tokens."""
    return cast(Callable[[str], str], _scorer("bleu", tokeniser).tokenizer)


def count_texts(
    outputs: Sequence[Named], references: Sequence[Named], tokeniser: Tokeniser
) -> list[dict[str, Counts]]:
    columns = list(zip(*in_step([*references, *outputs]), strict=True))
    if not columns:
        raise InputError(f"{references[0][0]}: there are no lines to score.")
    names, given = [name for name, _ in (*references, *outputs)], len(references)
    for name, lines in zip(names, columns, strict=True):
        _warn_if_structured(name, list(filter(None, lines)))
    _warn_of_a_gap(names, columns[:given])
    warn_if_unspaced(columns[0], tokeniser)
    return [quality(lines, columns[:given], tokeniser) for lines in columns[given:]]


def _warn_if_structured(name: str, lines: Lines) -> None:
    if lines and all("\t" in line for line in lines):
        logger.warning("%s: every line has a tab; if it is a table, cut out one column.", name)
    elif lines and all(line.startswith('{"') for line in lines):
        logger.warning("%s: every line looks like JSON; give the text alone.", name)


def _warn_of_a_gap(names: list[str], references: Sequence[Lines]) -> None:
    for number, texts in enumerate(zip(*references, strict=True), 1):
        if any(filled := [bool(text.strip()) for text in texts]) and not all(filled):
            advice = "an empty reference flatters short outputs; repeat another one in its place"
            return logger.warning("%s, line %d: %s.", names[filled.index(False)], number, advice)


def warn_if_unspaced(reference: Lines, tokeniser: Tokeniser) -> None:
    if tokeniser == "13a" and is_mostly_unspaced("".join(reference)):
        logger.warning(
            "The references have no spaces between words, so 13a BLEU means little; "
            "name the target language, or set the tokeniser to `char`."
        )
