"""sacreBLEU's scores of detokenised output against untouched references."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sacrebleu import BLEU, CHRF

from noisymt.errors import InputError
from noisymt.text import read_in_step


class Score(NamedTuple):
    value: float
    signature: str = ""


def score(hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, Score]:
    """`references` holds one whole list of lines per reference."""
    metrics = {"bleu": BLEU(), "bleu-intl": BLEU(tokenize="intl"), "chrf": CHRF()}
    return {
        name: Score(metric.corpus_score(hypotheses, references).score, str(metric.get_signature()))
        for name, metric in metrics.items()
    }


def score_files(hypotheses: Sequence[Path], references: Sequence[Path]) -> list[dict[str, Score]]:
    columns = list(zip(*read_in_step(*references, *hypotheses), strict=True))
    if not columns:
        raise InputError(f"{references[0]}: there are no lines to score.")
    return [score(lines, columns[: len(references)]) for lines in columns[len(references) :]]
