"""What a model hands on: its output in pieces, with the unknowns still in it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from noisymt.robust import casing
from noisymt.subwords import join
from noisymt.text.scripts import join_parts
from noisymt.text.words import WordCounts

Link = tuple[int, int]  # Positions in the source and in the output.


class SurfaceForm(NamedTuple):
    """What is taken from a sentence before a model reads it, and given back to its output."""

    before: str = ""  # The spans and brackets that open the sentence.
    case: str = ""
    ending: str | None = None  # Its closing marks. None leaves the output's as they are.
    after: str = ""
    capitals: Sequence[str] = ()  # Its words in capitals, if it is not all shouted.


class Segment(NamedTuple):
    source: list[str]
    output: list[str]
    links: list[Link]  # Where the decoder itself says that each unknown came from.
    denoised: "Segment | None" = None  # A multi-task system's cleaned source.
    surface: SurfaceForm | None = None


Draft = list[Segment]  # One line: no segment if it is blank, several if it is long.


def read_drafts(path: Path) -> Iterator[Draft]:
    def segment(fields: list[Any]) -> Segment:
        stored = Segment(*fields)
        return stored._replace(
            denoised=stored.denoised and segment([*stored.denoised]),
            surface=stored.surface and SurfaceForm(*stored.surface),
        )

    with path.open("rb") as file:  # A draft may be longer than a line of text may be.
        yield from ([*map(segment, json.loads(line))] for line in file)


def denoised(draft: Draft) -> Draft:
    return [(s.denoised or s)._replace(surface=s.surface) for s in draft]


def with_surface(draft: Draft, surface: SurfaceForm) -> Draft:
    """Where a part was cut, only its first and last segments have its edges."""
    if len(draft) <= 1:
        only = draft[0] if draft else Segment([], [], [])
        return [only._replace(surface=surface)]
    first, *middle, last = draft
    later = surface._replace(before="", case=surface.case if surface.case == casing.SHOUTED else "")
    return [
        first._replace(surface=surface._replace(ending=None, after="")),
        *(segment._replace(surface=later._replace(ending=None, after="")) for segment in middle),
        last._replace(surface=later),
    ]


def text_of(draft: Draft, target: WordCounts) -> str:
    def written(segment: Segment) -> str:
        if not (surface := segment.surface):
            return join(segment.output)
        text = casing.as_written(segment.output, surface.case, surface.ending, target)
        text = casing.with_capitals(text, surface.capitals)
        return f"{surface.before}{text}{surface.after}".strip()

    return join_parts(map(written, draft))
