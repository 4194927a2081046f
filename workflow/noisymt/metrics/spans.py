"""The share of the source's spans of each kind that survive, and of its numbers that change."""

import math
from collections.abc import Sequence
from typing import ClassVar

from noisymt.metrics import Ratio
from noisymt.text.survival import outcomes


class SpansKept(Ratio):
    needs_source, needs_references = True, False
    style: ClassVar[str] = ".0f"

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        kind, counted = self.name.split("-")
        found = outcomes(source, output, *references, language=self.language)
        fates = [fate for span, fate in found if span.kind == kind]
        return 100 * sum(fate == counted for fate in fates), len(fates)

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
