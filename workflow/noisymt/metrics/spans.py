"""The share of the source's spans of each kind that survive, and of its numbers that change."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from noisymt.metrics import Block, InBlocks, Ratio

if TYPE_CHECKING:
    from noisymt.text.survival import Outcome


@lru_cache(2)  # Each kind's metric asks again.
def _outcomes(language: str, *texts: Block) -> "list[tuple[int, Outcome]]":
    from noisymt.text.survival import outcomes  # Slow to import, and `score` needs none.

    lines = enumerate(zip(*texts, strict=True))
    return [(at, fate) for at, line in lines for fate in outcomes(*line, language=language)]


class SpansKept(Ratio, InBlocks):
    needs_source, needs_references = True, False
    style = ".0f"

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        kind, counted = self.name.split("-")
        rows = np.zeros((len(sources), 2), int)
        for at, (span, fate) in _outcomes(self.language, sources, outputs, *references):
            if span.kind == kind:
                rows[at] += 100 * (fate == counted), 1
        return rows

    def score(self, totals: Sequence[float]) -> float:
        return totals[0] / totals[1] if totals[1] else math.nan


class LinksKept(SpansKept):
    name, label = "links-kept", "% of links"


class MailKept(SpansKept):
    name, label = "mail-kept", "% of mail addresses"


class HandlesKept(SpansKept):
    name, label = "handles-kept", "% of handles"


class HashtagsKept(SpansKept):
    name, label = "hashtags-kept", "% of hashtags"


class CashtagsKept(SpansKept):
    name, label = "cashtags-kept", "% of cashtags"


class EmojiKept(SpansKept):
    name, label = "emoji-kept", "% of emoji"


class EmoticonsKept(SpansKept):
    name, label = "emoticons-kept", "% of emoticons"


class MarkupKept(SpansKept):
    name, label = "markup-kept", "% of markup"


class NumbersKept(SpansKept):
    name, label = "numbers-kept", "% of numbers"


class NumbersChanged(SpansKept):
    name, label, better, style = "numbers-changed", "% of numbers changed", "lower", ".1f"
    meaning = "A changed number is missing from an output that has a number the source lacks."
