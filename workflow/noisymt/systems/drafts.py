"""What a decoder hands on: its output in pieces, with the unknowns still in it."""

from typing import NamedTuple

from noisymt.subwords.pieces import SPACE

Link = tuple[int, int]  # Positions in the source and in the output.

_SENTENCE_ENDS = tuple(".!?…。！？")


class Segment(NamedTuple):
    source: list[str]
    output: list[str]
    links: list[Link]  # Where the decoder itself says that each unknown came from.


Draft = list[Segment]  # One line: no segment if it is blank, several if it is long.


def cut(pieces: list[str], limit: int) -> list[list[str]]:
    """Parts no longer than any system trained on, cut after a sentence or else after a word."""
    parts = []
    start = 0
    while len(pieces) - start > limit:
        words = [i for i in range(start + 1, start + limit + 1) if pieces[i].startswith(SPACE)]
        sentences = [i for i in words if pieces[i - 1].endswith(_SENTENCE_ENDS)]
        end = max(sentences or words or [start + limit])
        parts.append(pieces[start:end])
        start = end
    return [*parts, pieces[start:]] if pieces else []
