"""Counting any metric's statistics for each line."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from noisymt.core.lines import batches
from noisymt.core.progress import meter
from noisymt.metrics.base import Block, Metric

BLOCK_LINES = 2000

composed = partial(unicodedata.normalize, "NFC")


class Statistics(NamedTuple):
    metric: Metric
    rows: NDArray[Any]  # One for each line.
    references: int = 1
    is_composed: bool = False  # Whether composing its Unicode changed a line.
    has_gaps: bool = False  # Whether a line was left out, for want of a reference.

    def without(self, lines: list[int]) -> "Statistics":
        """These lines keep their places, and add nothing."""
        if not lines:
            return self
        rows = self.rows.copy()
        rows[lines] = 0
        return self._replace(rows=rows, has_gaps=True)

    def is_scored(self) -> NDArray[Any]:
        """For each line. Human ratings, for one, cover a sample."""
        if self.metric.may_lack_lines:
            return np.asarray(self.rows.any(axis=1))
        return np.ones(len(self.rows), bool)

    def value(self) -> float:
        return self.metric.score(self.rows.sum(axis=0).tolist())


def count(
    metric: Metric,
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    sources: Iterable[str] | None = None,
) -> Statistics:
    """`references` holds all the lines of each reference."""
    return count_all([metric], [outputs], references, sources)[0][metric.name]


def count_against(metric: Metric, output: Iterable[str], other: Iterable[str]) -> Statistics:
    """`other` is an output too, so its blank lines count."""
    return _count_every_line([metric], [output], [other], None)[0][metric.name]


def count_all(
    metrics: Sequence[Metric],
    outputs: Sequence[Iterable[str]],
    references: Iterable[Iterable[str]],
    sources: Iterable[str] | None = None,
) -> list[dict[str, Statistics]]:
    """Each output's statistics by each metric. A line with no reference is left out."""
    wanted = [list(reference) for reference in references]
    gaps = unreferenced(wanted)
    return [
        {name: s.without(gaps) if s.metric.needs_references else s for name, s in counted.items()}
        for counted in _count_every_line(metrics, outputs, wanted, sources)
    ]


def unreferenced(references: Sequence[Sequence[str]]) -> list[int]:
    lines = enumerate(zip(*references, strict=True))
    return [at for at, texts in lines if not any(map(str.strip, texts))]


def _count_every_line(
    metrics: Sequence[Metric],
    outputs: Sequence[Iterable[str]],
    references: Sequence[Iterable[str]],
    sources: Iterable[str] | None,
) -> list[dict[str, Statistics]]:
    """The outputs share the work on the references."""
    is_composed = [False] * len(outputs)
    parts: list[list[list[NDArray[Any]]]] = [[[] for _ in metrics] for _ in outputs]
    texts = zip(*outputs, *references, strict=True)
    with meter("scoring", unit=" lines") as bar:
        for batch in batches(zip(sources or repeat(""), texts, strict=bool(sources)), BLOCK_LINES):
            given = tuple(composed(source) for source, _ in batch)
            blocks = list(zip(*(line for _, line in batch), strict=True))
            plain = [tuple(map(composed, block)) for block in blocks]
            with_gaps = tuple(plain[len(outputs) :])
            filled = _without_gaps(with_gaps)
            for at, by_metric in enumerate(parts):
                is_composed[at] |= plain[at] != blocks[at]
                is_composed[at] |= plain[len(outputs) :] != blocks[len(outputs) :]
                for metric, rows in zip(metrics, by_metric, strict=True):
                    wanted = with_gaps if metric.takes_blank_references else filled
                    rows.append(metric.rows(given, plain[at], wanted))
                bar.update(len(batch))
    return [
        {
            metric.name: Statistics(metric, _joined(rows), len(references), changed)
            for metric, rows in zip(metrics, by_metric, strict=True)
        }
        for by_metric, changed in zip(parts, is_composed, strict=True)
    ]


def _joined(blocks: list[NDArray[Any]]) -> NDArray[Any]:
    rows = np.concatenate(blocks) if blocks else np.zeros(0)
    blocks.clear()
    return rows


def _without_gaps(references: tuple[Block, ...]) -> tuple[Block, ...]:
    """An empty reference would spare short outputs BLEU's penalty. A repeated one does nothing."""

    def filled(texts: tuple[str, ...]) -> list[str]:
        return [text if text.strip() else next(filter(str.strip, texts), "") for text in texts]

    return tuple(zip(*map(filled, zip(*references, strict=True)), strict=True))
