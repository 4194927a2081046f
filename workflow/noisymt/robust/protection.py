"""Spans that must come through a translation intact.

Each becomes one piece that no vocabulary has, so the system reads and writes it as an unknown.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from noisymt.subwords import Subwords, WholeWords
from noisymt.subwords.pieces import SPACE, UNKNOWN, is_protected, join, protected_piece
from noisymt.text.scripts import SPACED
from noisymt.text.spans import ONLY_COPIED, PATTERNS

HOLE = "\0"

_NAME = rf"(?:{SPACED}|-)"
_OTHERS = (
    # Emoticons
    r"(?<!\S)(?:[:;=]['\"]?-?(?:[()\[\]/\\|*$]{1,9}|[DPpOoSsXx3]{1,9}(?!\w))"
    r"|[xX]['-]?(?:\){1,9}|D{1,9}(?!\w))|\(['-]?:(?!\S)|[oO0T*>;-][_.]{1,9}[oO0T*<;-]['\"]?(?!\w))",
    r"(?<=\p{L})[:;]-?[()](?!\S)|\^[_.-]?\^+['\"]?|</?3+(?!\d)|\\o/|¯\\{1,3}_\(ツ\)_/¯",
    # Forum markup: names of users and boards, a link's address, tags, entities, code and emphasis.
    rf"(?<!{SPACED}|/)/?[ru]/{_NAME}+",
    r"\]\([^\s()]{1,500}\)|</?[A-Za-z]{1,20}(?: [^<>]{1,200})?/?>",
    r"\[/?(?:[biu]|quote|url|img|code|spoiler)(?:=[^\[\]]{1,200})?\]|&#?\w{2,8};|`[^`]{1,200}`",
    r"(?<=\S)(?:\*{1,3}|~~)|(?:\*{1,3}|~~)(?=\S)|(?<!\S)/s(?!\S)|[<>]{2,}|^>",
    # Addresses of mail, links with no scheme, and names with underscores
    rf"(?<!{_NAME}|[.+])(?:{_NAME}|[.+]){{1,64}}@{_NAME}{{1,63}}(?:\.{_NAME}{{1,63}}){{1,4}}",
    rf"(?<!{_NAME}|\.)(?:[a-z\d-]{{1,63}}\.){{1,4}}"
    rf"(?:[a-z]{{2,12}}/(?:{_NAME}|[/?=&%#~+])*|(?:com|org|net)(?!{SPACED}))",
    r"(?<!\w)[A-Za-z\d]{1,63}(?:_[A-Za-z\d]{1,63}){1,9}(?:\.[a-z]{1,4}\b)?",
    rf"(?<=\w)[@#]{SPACED}+",  # Handles and hashtags with no space before them.
    HOLE,  # Text that looks like a hole is then safe too.
)
_SPAN = regex.compile("|".join([*(PATTERNS[kind] for kind in ONLY_COPIED), *_OTHERS]))
_NEIGHBOURS = regex.compile(rf"{HOLE}(?:[ -]?{HOLE})++")
_OPENING = {protected_piece(f" {mark}") for mark in ("*", "**", "***", "~~")}
_JOINS = regex.compile(r"[\p{LC}\d_@#]")


class Protected(NamedTuple):
    text: str  # With a HOLE for each span.
    spans: tuple[str, ...] = ()

    def restored(self) -> str:
        spans = iter(self.spans)
        return str(regex.sub(HOLE, lambda _: next(spans), self.text))

    def cut(self, *places: int) -> Iterator["Protected"]:
        """Cuts the text at these positions, which are in order."""
        taken = 0
        for start, end in zip((0, *places), (*places, len(self.text)), strict=True):
            holes = self.text.count(HOLE, start, end)
            yield Protected(self.text[start:end], self.spans[taken : taken + holes])
            taken += holes

    def hide(self, pattern: Any, wanted: Callable[[str], bool] = bool) -> "Protected":
        """Turns each wanted match into a hole too. A match takes in the holes that it has."""
        matches = [match.span() for match in pattern.finditer(self.text) if wanted(match[0])]
        texts: list[str] = []
        spans: list[str] = []
        for index, part in enumerate(self.cut(*(end for span in matches for end in span))):
            texts.append(HOLE if index % 2 else part.text)
            spans += [part.restored()] if index % 2 else part.spans
        return Protected("".join(texts), tuple(spans))

    def merged(self) -> "Protected":
        """Gives spans that stand side by side one hole."""
        return self.hide(_NEIGHBOURS)


def unprotected(text: str) -> Protected:
    return Protected(text, (HOLE,) * text.count(HOLE))


def protect(text: str) -> Protected:
    return unprotected(text).hide(_SPAN)


def as_pieces(protected: Protected, subwords: Subwords | WholeWords) -> list[str]:
    stretches = protected.text.split(HOLE)
    pieces = subwords.split(stretches[0])
    for index, span in enumerate(protected.spans):
        spaced = stretches[index].endswith(" ") or not pieces
        pieces.append(protected_piece(" " * spaced + span))
        after = subwords.split(stretches[index + 1])
        if after and not stretches[index + 1].startswith(" "):
            # The splitter takes it for a word's start.
            attached = [*filter(None, [after[0].removeprefix(SPACE)])]
            after[:1] = attached if subwords.as_known(attached) == attached else after[:1]
        pieces += after
    return pieces


def without_doubled_unknowns(output: list[str], expected: int) -> list[str]:
    """Drops repeated unknowns if there are too many. An empty piece keeps each one's place."""
    if output.count(UNKNOWN) <= expected:
        return output
    return ["" if last == piece == UNKNOWN else piece for last, piece in pairwise(["", *output])]


def put_right(source: list[str], output: list[str]) -> list[str]:
    """`output` has had its unknowns filled. A lost span goes as far into it as into the source."""
    output = list(filter(None, output))
    present = Counter(output)
    for at, piece in enumerate(source):
        present[piece] -= 1
        if is_protected(piece) and present[piece] < 0:
            gaps = [i for i, other in enumerate(output) if other.startswith(SPACE)]
            closed = bool(output) and not any(map(str.isalnum, join(output[-1:])))
            gaps.append(len(output) - (closed and at + 1 < len(source)))
            aim = at / len(source) * (len(output) + 1)
            output.insert(min((abs(gap - aim), gap) for gap in gaps)[1], piece)
    return [_spaced(last, piece) for last, piece in pairwise(["", *output])]


def _spaced(last: str, piece: str) -> str:
    """A span must not merge with a word, but a mark that opens emphasis must touch one."""
    if not (is_protected(last) or is_protected(piece)):
        return piece
    if last in _OPENING:
        return piece.removeprefix(SPACE)
    merges = _JOINS.match(join([last])[-1:]) and _JOINS.match(join([piece]))
    return SPACE + piece if merges else piece
