"""The share of outputs that hand the source back."""

from collections.abc import Sequence

import regex

from noisymt.metrics import Ratio
from noisymt.text.scripts import UNSPACED
from noisymt.text.spans import mask

UNTRANSLATED_FROM = 0.8

_WORD = regex.compile(rf"{UNSPACED}|(?:(?!{UNSPACED})[\p{{L}}\p{{M}}])+")


class Untranslated(Ratio):
    name, label, better, needs_source = "untranslated", "% untranslated", "lower", True
    meaning = (
        f"Untranslated: at least {UNTRANSLATED_FROM:.0%} of the output's words are the source's, "
        "and under half of the reference's are."
    )

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        given = set(_words(source))

        def copied(text: str) -> float:
            words = _words(text)
            return sum(word in given for word in words) / max(len(words), 1)

        return 100 * (copied(output) >= UNTRANSLATED_FROM and copied(references[0]) < 0.5), 1


def _words(text: str) -> list[str]:
    return list(_WORD.findall(mask(text).casefold()))
