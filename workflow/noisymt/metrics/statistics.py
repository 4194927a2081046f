"""Scores, intervals, subsets and paired tests, from any metric's statistics for each line."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.significance import estimate_ci

from noisymt.core.lines import batches
from noisymt.core.progress import meter
from noisymt.metrics.base import Block, Floats, Metric
from noisymt.metrics.draws import RESAMPLES, TRIALS, resampled, seed, swapped

LEVEL = 0.05
TIE = 1e-9
GROUP_SEED = 12345
FEWEST_GROUPS = 10  # With fewer, a bootstrap interval is far too narrow.
BLOCK_LINES = 2000

_composed = partial(unicodedata.normalize, "NFC")


class Score(NamedTuple):
    value: float
    signature: str = ""
    low: float | None = None
    high: float | None = None


class Statistics(NamedTuple):
    metric: Metric
    rows: NDArray[Any]  # One for each line.
    references: int = 1
    is_composed: bool = False  # Whether composing its Unicode changed a line.

    def of_lines(self, lines: Sequence[int]) -> "Statistics":
        return self._replace(rows=self.rows[list(lines)])

    def value(self) -> float:
        return self.metric.score(self.rows.sum(axis=0).tolist())

    def score(self) -> Score:
        """A metric of quality gets its signature, and sacreBLEU's μ ± margin at 95%."""
        return (
            self.score_by(*resampled_scores([self]))
            if self.metric.is_quality
            else Score(self.value())
        )

    def score_by(self, resamples: Floats) -> Score:
        mean, margin = map(float, estimate_ci(resamples))
        signature = self.metric.signature(self.references, RESAMPLES, seed())
        signature += "|unicode:nfc" * self.is_composed
        return Score(self.value(), signature, mean - margin, mean + margin)


def resampled_scores(counted: Sequence[Statistics]) -> list[Floats]:
    """Each one's score on the same resamples of their lines."""
    totals = resampled([own.rows for own in counted])
    return [own.metric.scores(sums) for own, sums in zip(counted, totals, strict=True)]


def count(
    metric: Metric,
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    sources: Iterable[str] | None = None,
) -> Statistics:
    """`references` holds all the lines of each reference."""
    return count_all([metric], [outputs], references, sources)[0][metric.name]


def count_all(
    metrics: Sequence[Metric],
    outputs: Sequence[Iterable[str]],
    references: Iterable[Iterable[str]],
    sources: Iterable[str] | None = None,
) -> list[dict[str, Statistics]]:
    """Each output's statistics by each metric. They share the work on the references."""
    references, is_composed = list(references), [False] * len(outputs)
    parts: list[list[list[NDArray[Any]]]] = [[[] for _ in metrics] for _ in outputs]
    texts = zip(*outputs, *references, strict=True)
    with meter("scoring", unit=" lines") as bar:
        for batch in batches(zip(sources or repeat(""), texts, strict=bool(sources)), BLOCK_LINES):
            given = tuple(_composed(source) for source, _ in batch)
            blocks = list(zip(*(line for _, line in batch), strict=True))
            plain = [tuple(map(_composed, block)) for block in blocks]
            wanted = _without_gaps(plain[len(outputs) :])
            for at, own in enumerate(parts):
                is_composed[at] |= plain[at] != blocks[at]
                is_composed[at] |= plain[len(outputs) :] != blocks[len(outputs) :]
                for metric, rows in zip(metrics, own, strict=True):
                    rows.append(metric.rows(given, plain[at], wanted))
                bar.update(len(batch))
    return [
        {
            metric.name: Statistics(metric, _joined(rows), len(references), changed)
            for metric, rows in zip(metrics, own, strict=True)
        }
        for own, changed in zip(parts, is_composed, strict=True)
    ]


def _joined(blocks: list[NDArray[Any]]) -> NDArray[Any]:
    rows = np.concatenate(blocks) if blocks else np.zeros(0)
    blocks.clear()
    return rows


def _without_gaps(references: list[Block]) -> tuple[Block, ...]:
    """An empty reference would spare short outputs BLEU's penalty. A repeated one does nothing."""

    def filled(texts: tuple[str, ...]) -> list[str]:
        return [text if text.strip() else next(filter(str.strip, texts), "") for text in texts]

    return tuple(zip(*map(filled, zip(*references, strict=True)), strict=True))


def paired_difference(first: Statistics, second: Statistics) -> Score:
    """The first score less the second. Each row is a group of lines, which is resampled whole."""
    metric, groups, difference = first.metric, len(first.rows), first.value() - second.value()
    if groups < FEWEST_GROUPS:
        return Score(difference)
    generator = np.random.default_rng(GROUP_SEED)
    draws = generator.multinomial(groups, [1 / groups] * groups, RESAMPLES).astype(float)
    gaps = metric.scores(draws @ first.rows) - metric.scores(draws @ second.rows)
    signature = f"tok:{metric.tokeniser}|resampled:groups|bs:{RESAMPLES}|seed:{GROUP_SEED}"
    return Score(difference, signature, *np.percentile(gaps, [2.5, 97.5]).tolist())


def p_value(first: Statistics, second: Statistics) -> float:
    return p_values([(first, second)])[0]


def p_values(pairs: Sequence[tuple[Statistics, Statistics]]) -> list[float]:
    """By approximate randomisation. All the pairs have the same lines."""
    found = []
    gaps = swapped([first.rows - second.rows for first, second in pairs])
    for (first, second), moved in zip(pairs, gaps, strict=True):
        formula = first.metric.scores
        one, other = (s.rows.sum(axis=0, keepdims=True, dtype=float) for s in (first, second))
        real = abs(formula(one) - formula(other))
        shuffled = abs(formula(other + moved) - formula(one - moved))
        # sacreBLEU leaves out the shuffles that equal the real difference, which makes p too small.
        # A shuffle with no score counts against the difference too.
        found.append((TRIALS - int((shuffled <= real - TIE).sum()) + 1) / (TRIALS + 1))
    return found


def p_over_seeds(first: list[Statistics], second: list[Statistics]) -> float:
    """A difference counts only if every seed shows it, and in the same direction."""
    more, fewer = sorted([first, second], key=len, reverse=True)
    pairs = list(zip(more, cycle(fewer)))
    if len({a.value() > b.value() for a, b in pairs}) > 1:
        return 1.0
    return max(p_values(pairs))


def holm(chances: Sequence[float]) -> list[float]:
    """Corrects p-values, so that any false finding among them is no likelier than the level."""
    corrected, highest = list(chances), 0.0
    for rank, index in enumerate(np.argsort(chances)):
        highest = max(highest, (len(chances) - rank) * chances[index])
        corrected[index] = min(1.0, highest)
    return corrected
