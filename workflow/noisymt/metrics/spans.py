"""The share of the source's spans of one kind that the output has, character for character."""

import math
from collections.abc import Sequence

from noisymt.metrics import Ratio
from noisymt.text.spans import survival


class SpansKept(Ratio):
    needs_source, needs_references, style = True, False, ".0f"

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        kept, given = survival(source, output)[self.name.removesuffix("-kept")]
        return 100 * kept, given

    def score(self, totals: Sequence[float]) -> float:
        return totals[0] / totals[1] if totals[1] else math.nan


class LinksKept(SpansKept):
    name, label = "links-kept", "% of links"


class HandlesKept(SpansKept):
    name, label = "handles-kept", "% of handles"


class HashtagsKept(SpansKept):
    name, label = "hashtags-kept", "% of hashtags"


class EmojiKept(SpansKept):
    name, label = "emoji-kept", "% of emoji"


class NumbersKept(SpansKept):
    name, label = "numbers-kept", "% of numbers"
