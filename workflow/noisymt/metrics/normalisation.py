"""A normaliser's measures, after van der Goot 2019 and MultiLexNorm's script.

A word is wrong if the reference changes it. A wrong word that is given another wrong form is only
missed, so it lowers recall and not precision.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from noisymt.metrics.base import Floats, Metric, divide
from noisymt.metrics.statistics import Statistics
from noisymt.metrics.typography import PlainBleu
from noisymt.text.edits import edits, unedited


class Outcomes(NamedTuple):
    fixed: int  # True positives: wrong words that were put right.
    spoilt: int  # False positives: right words that were changed.
    missed: int  # False negatives: wrong words that are still wrong.
    words: int  # All that the source or the reference has.


def outcomes(forms: Iterable[tuple[str, str, str]]) -> Outcomes:
    """Each word comes as it was written, as the output has it, and as the reference has it."""
    fixed = spoilt = missed = words = 0
    for written, given, right in forms:
        words += bool(written or right)
        if written == right:
            spoilt += given != right
        else:
            fixed += given == right
            missed += given != right
    return Outcomes(fixed, spoilt, missed, words)


def line_outcomes(source: str, output: str, reference: str) -> Outcomes:
    """The marks after a word count as a word, and so does each word that was added."""
    forms = []
    sides = unedited(source), edits(source, output), edits(source, reference)
    for written, given, right in zip(*sides, strict=True):
        forms += [(written.form, given.form, right.form), (written.marks, given.marks, right.marks)]
        if given.added or right.added:
            added, lacking = Counter(given.added), Counter(right.added)
            forms += [("", word, word) for word in (added & lacking).elements()]
            forms += [("", word, "") for word in (added - lacking).elements()]
            forms += [("", "", word) for word in (lacking - added).elements()]
    return outcomes(forms)


class WordMeasure(Metric):
    """A percentage, whose two terms are weighted sums of the Outcomes."""

    needs_source, credit = True, "van der Goot 2019"
    limits: tuple[float, float] = (0, 100)
    above: Outcomes
    below: Outcomes

    def __init__(self, is_aligned: bool = True, ignores_case: bool = False) -> None:
        """`is_aligned` says that words were paired here, and not by a file."""
        super().__init__()
        self.is_aligned, self.ignores_case = is_aligned, ignores_case

    def folded(self, text: str) -> str:
        return text.lower() if self.ignores_case else text

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        """A corrector's editor may have curled every apostrophe, and that corrects nothing."""
        lines = map(PlainBleu.rewritten, (source, output, references[0]))
        return line_outcomes(*map(self.folded, lines))

    def score(self, totals: Sequence[float]) -> float:
        return float(self.scores(np.array([totals], float))[0])

    def scores(self, totals: Floats) -> Floats:
        above, below = 100 * totals @ self.above, totals @ self.below
        return np.where(below == 0, math.nan, divide(above, below))

    def signature(self, references: int, resamples: int, seed: int) -> str:
        words = "aligned|typography:plain" if self.is_aligned else "given"
        case = "lc" if self.ignores_case else "mixed"
        return f"words:{words}|case:{case}|bs:{resamples}|seed:{seed}"


class ErrorReduction(WordMeasure):
    name, label, limits = "error-reduction", "error reduction", (-math.inf, 100)
    above, below = Outcomes(1, -1, 0, 0), Outcomes(1, 0, 1, 0)
    meaning = (
        "Error reduction is the wrong words put right, less the right words changed, as a "
        "percentage of the wrong words."
    )


class Precision(WordMeasure):
    name, label = "word-precision", "precision"
    above, below = Outcomes(1, 0, 0, 0), Outcomes(1, 1, 0, 0)
    meaning = "Precision is the words put right, over those and the right words changed."


class Recall(WordMeasure):
    name, label = "word-recall", "recall"
    above, below = Outcomes(1, 0, 0, 0), Outcomes(1, 0, 1, 0)
    meaning = "Recall is the share of the wrong words that are put right."


class Accuracy(WordMeasure):
    name, label, limits, style = "word-accuracy", "accuracy", (-math.inf, 100), ".2f"
    above, below = Outcomes(0, -1, -1, 1), Outcomes(0, 0, 0, 1)
    meaning = "Accuracy is the share of all words that end up right."


WORD_MEASURES = {m.name: m for m in (ErrorReduction, Precision, Recall, Accuracy)}


def every_measure(counted: Statistics) -> dict[str, Statistics]:
    """They all have the same statistics."""
    metric = counted.metric
    assert isinstance(metric, WordMeasure)
    return {
        name: counted._replace(metric=measure(metric.is_aligned, metric.ignores_case))
        for name, measure in WORD_MEASURES.items()
    }
