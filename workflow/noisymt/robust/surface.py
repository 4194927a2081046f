"""What is taken from a sentence before a model reads it, and is given back to its output."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from noisymt.robust.protection import HOLE, Protected

_LEADING = regex.compile(rf'(?:{HOLE}[,:]?|[-"(\[ ])*+')
_LEADING_SPANS = regex.compile(rf"(?:{HOLE}[,:]?| )*+")
_TRAILING = regex.compile(rf'(?r)(?:[")\]][.!?…,;:]*+|[{HOLE} ])*+$')


class SurfaceForm(NamedTuple):
    before: str = ""  # The spans and brackets that open the sentence.
    case: str = ""
    ending: str | None = None  # Its closing marks. None leaves the output's as they are.
    after: str = ""


def edges(part: Protected) -> Iterator[Protected]:
    """The spans and brackets that open it, its text, and those that close it."""
    start = _LEADING.match(outline := part.outline()).end()
    return part.cut(start, max(start, _TRAILING.search(outline).start()))


def spans_at_edges(part: Protected) -> Iterator[Protected]:
    """As `edges`, for a model that knows what to do with brackets and quotes."""
    outline = part.outline()
    start = _LEADING_SPANS.match(outline).end()
    return part.cut(start, max(start, len(outline.rstrip(f"{HOLE} "))))
