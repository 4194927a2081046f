"""Spans that must come through a translation intact.

Each becomes one piece that no vocabulary has, so the system reads and writes it as an unknown.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from noisymt.subwords import Subwords, WholeWords
from noisymt.subwords.pieces import (
    SPACE,
    UNKNOWN,
    is_opening,
    is_protected,
    join,
    protected_piece,
)
from noisymt.text.spans import Span, is_a_number, spans

HOLE = "\0"

_HOLE = regex.compile(HOLE)
_NEIGHBOURS = regex.compile(rf"{HOLE}(?:[ -]?{HOLE})++")
_PAIRED = regex.compile(r'^\W{0,2}[*_~|<>\[\]"]|[*_~|<>\[\]"]\W{0,2}$')
_JOINS = regex.compile(r"[\p{LC}\d@#]{2}")
_CONTEXT = 100  # Characters of a word that decide where a span in it ends.


class Protected(NamedTuple):
    text: str  # With a HOLE for each span.
    spans: tuple[str, ...] = ()

    def restored(self) -> str:
        spans = iter(self.spans)
        return str(_HOLE.sub(lambda _: next(spans), self.text))

    def outline(self) -> str:
        """The text with a digit for each number, since a number is a word of its sentence."""
        shown = ("0" if is_a_number(span) else HOLE for span in self.spans)
        return str(_HOLE.sub(lambda _: next(shown), self.text))

    def cut(self, *places: int) -> Iterator["Protected"]:
        """Cuts the text at these positions, which are in order."""
        taken = 0
        for start, end in zip((0, *places), (*places, len(self.text)), strict=True):
            holes = self.text.count(HOLE, start, end)
            yield Protected(self.text[start:end], self.spans[taken : taken + holes])
            taken += holes

    def hide(self, pattern: Any, wanted: Callable[[str], bool] = bool) -> "Protected":
        """Turns each wanted match into a hole too. A match takes in the holes that it has."""
        return self.hide_at(
            match.span() for match in pattern.finditer(self.text) if wanted(match[0])
        )

    def hide_at(self, matches: Iterable[tuple[int, int]]) -> "Protected":
        texts: list[str] = []
        spans: list[str] = []
        for index, part in enumerate(self.cut(*(end for span in matches for end in span))):
            if index % 2:  # Every second part is a match.
                texts.append(HOLE)
                spans.append(part.restored())
            else:
                texts.append(part.text)
                spans += part.spans
        return Protected("".join(texts), tuple(spans))

    def merged(self) -> "Protected":
        """Gives spans that stand side by side one hole."""
        return self.hide(_NEIGHBOURS)


def unprotected(text: str) -> Protected:
    return Protected(text, (HOLE,) * text.count(HOLE))


def protect(text: str, wanted: Callable[[Span], bool] = bool) -> Protected:
    return unprotected(text).hide_at((s.start, s.end) for s in spans(text) if wanted(s))


def as_pieces(protected: Protected, subwords: Subwords | WholeWords) -> list[str]:
    stretches = protected.text.split(HOLE)
    pieces = subwords.split(stretches[0])
    for index, span in enumerate(protected.spans):
        spaced = stretches[index].endswith(" ") or not pieces
        opens = stretches[index + 1][:1].isalpha()
        pieces.append(protected_piece(f" {span}" if spaced else span, opens))
        after = subwords.split(stretches[index + 1])
        if after and not stretches[index + 1].startswith(" "):
            # The splitter marks this as a word's start, but it touches the span.
            attached = after[0].removeprefix(SPACE)
            if not attached:
                del after[0]
            elif subwords.as_known([attached]) == [attached]:
                after[0] = attached
        pieces += after
    return pieces


def without_doubled_unknowns(output: list[str], expected: int) -> list[str]:
    """Drops repeated unknowns if there are too many. An empty piece keeps each one's place."""
    if output.count(UNKNOWN) <= expected:
        return output
    return ["" if last == piece == UNKNOWN else piece for last, piece in pairwise(["", *output])]


def restore_spans(source: list[str], output: list[str]) -> list[str]:
    """Inserts each span that `output` lost, at the same relative position as in the source.

    The unknowns of `output` must have been filled.
    """
    output = list(filter(None, output))
    present = Counter(output)
    for at, piece in enumerate(source):
        present[piece] -= 1
        if is_protected(piece) and present[piece] < 0:
            gaps = [i for i, other in enumerate(output) if other.startswith(SPACE)]
            closed = bool(output) and not any(map(str.isalnum, join(output[-1:])))
            goes_before_last_mark = closed and at + 1 < len(source)
            gaps.append(len(output) - 1 if goes_before_last_mark else len(output))
            aim = at / len(source) * (len(output) + 1)
            output.insert(min((abs(gap - aim), gap) for gap in gaps)[1], piece)
    marks = filter(_is_paired, source)
    return list(_spaced(next(marks, piece) if _is_paired(piece) else piece for piece in output))


def _is_paired(piece: str) -> bool:
    """Such marks must keep their order."""
    return is_protected(piece) and bool(_PAIRED.search(join([piece])))


def _spaced(pieces: Iterable[str]) -> Iterator[str]:
    """A span must not merge with what is beside it, but an opening mark must touch its word."""
    last = word = ""
    for piece in pieces:
        text = join([piece])
        borders_a_span = is_protected(last) or is_protected(piece)
        if is_opening(last) and _is_paired(last):
            piece = piece.removeprefix(SPACE)
        elif borders_a_span and not piece.startswith(SPACE) and _merges(word, text):
            piece = SPACE + piece
        last = piece
        word = text if piece.startswith(SPACE) else word[-_CONTEXT:] + text
        yield piece


def _merges(before: str, after: str) -> bool:
    apart = {span.text for text in (before, after) for span in spans(text)}
    together = {span.text for span in spans(before + after)}
    return bool(_JOINS.match(before[-1:] + after[:1]) or apart - together)
