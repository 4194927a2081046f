"""Whole words as pieces, for placing spans in the output of a system that has no pieces."""

from collections.abc import Iterable

from noisymt.subwords.pieces import SPACE, spell, tidy


class WholeWords:
    def split(self, text: str) -> list[str]:
        return [SPACE + spell(word) for word in tidy(text).split(" ") if word]

    def as_known(self, pieces: Iterable[str]) -> list[str]:
        return list(pieces)
