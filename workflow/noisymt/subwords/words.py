"""Whole words as pieces, for pretrained models, which split text in their own way."""

from collections.abc import Iterable

from noisymt.subwords.pieces import SPACE, UNKNOWN, spell, tidy

LONGEST_PIECE = 30  # In characters, so that a limit on pieces is a limit on length too.


class WholeWords:
    def split(self, text: str) -> list[str]:
        return [
            ("" if start else SPACE) + spell(word[start : start + LONGEST_PIECE])
            for word in tidy(text).split(" ")
            for start in range(0, len(word), LONGEST_PIECE)
        ]

    def as_known(self, pieces: Iterable[str]) -> list[str]:
        return list(pieces)


def as_pieces(output: str, unknown: str | None) -> list[str]:
    """A model's text, in which it spells an unknown as `unknown`."""
    first, *rest = tidy(output).split(unknown) if unknown else [tidy(output)]
    return [SPACE + spell(first), *(piece for part in rest for piece in (UNKNOWN, spell(part)))]
