"""What a decoder hands on: its output in pieces, with the unknowns still in it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from noisymt.robust.reading import Look
from noisymt.subwords import SPACE

Link = tuple[int, int]  # Positions in the source and in the output.

_SENTENCE_ENDS = tuple(".!?…।؟")
_UNSPACED_ENDS = tuple("。！？")


class Segment(NamedTuple):
    source: list[str]
    output: list[str]
    links: list[Link]  # Where the decoder itself says that each unknown came from.
    denoised: "Segment | None" = None  # A multi-task system's cleaned source.
    look: Look | None = None


Draft = list[Segment]  # One line: no segment if it is blank, several if it is long.


def read_drafts(path: Path) -> Iterator[Draft]:
    def segment(fields: list[Any]) -> Segment:
        stored = Segment(*fields)
        return stored._replace(
            denoised=stored.denoised and segment([*stored.denoised]),
            look=stored.look and Look(*stored.look),
        )

    with path.open("rb") as file:  # A draft may be longer than a line of text may be.
        yield from ([*map(segment, json.loads(line))] for line in file)


def denoised(draft: Draft) -> Draft:
    return [(s.denoised or s)._replace(look=s.look) for s in draft]


def cut(pieces: list[str], limit: int) -> list[list[str]]:
    """Parts of at most `limit` pieces, cut after a sentence or else after a word."""
    parts = []
    start = 0
    while len(pieces) - start > limit:
        places = range(start + 1, start + limit + 1)
        words = [i for i in places if pieces[i].startswith(SPACE)]
        sentences = [i for i in words if pieces[i - 1].endswith(_SENTENCE_ENDS)]
        sentences += [i for i in places if pieces[i - 1].endswith(_UNSPACED_ENDS)]
        end = max(sentences or words or [start + limit])
        parts.append(pieces[start:end])
        start = end
    return [*parts, pieces[start:]] if pieces else []
