"""How pieces are spelt, so that no tool mistakes user text for its own markup.

A piece starts with ▁ where a space was. Characters that some tool reserves are percent-encoded,
so a literal `<unk>` or `|||` is ordinary text, and UNKNOWN is only ever a real unknown.
"""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

SPACE = "▁"
UNKNOWN = "<unk>"
_TAG_START = "<tag:"
# No other piece has these marks: elsewhere, a percent sign is followed by two capitals or digits.
_PROTECTED, _OPENING = "%p", "%o"

_SPACES = re.compile("[ \t\n\r\x0b\x0c\x1c-\x1f\x85\u2028\u2029]+")
# NULL and UNKNOWN_WORD are reserved by Thot. No-break spaces would split a piece in two.
_RESERVED = re.compile(r"[%&|<>\[\]\x00-\x1e]|[^\S \x1f]|N(?=ULL)|U(?=NKNOWN_WORD)")
_SENTENCE_ENDS = tuple(".!?…।؟")
_UNSPACED_ENDS = tuple("。！？")


def tidy(text: str) -> str:
    """Single spaces and composed accents. Unlike NFKC, this changes no character's look."""
    return unicodedata.normalize("NFC", _SPACES.sub(" ", text).strip(" "))


def escape(text: str) -> str:
    return _RESERVED.sub(lambda match: percent_encode(match[0]), text)


def percent_encode(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())


def tag_piece(tag: str) -> str:
    return f"{_TAG_START}{tag}>"


def is_tag(piece: str) -> bool:
    return piece.startswith(_TAG_START)


def spell(text: str) -> str:
    """Any text as one piece."""
    return escape(text).replace(SPACE, percent_encode(SPACE)).replace(" ", SPACE)


def protected_piece(text: str, opens: bool) -> str:
    """`opens` says that a word follows the text, with no space between."""
    marks = _OPENING + _PROTECTED if opens else _PROTECTED
    return spell(text) + marks


def is_opening(piece: str) -> bool:
    return piece.endswith(_OPENING + _PROTECTED)


def is_protected(piece: str) -> bool:
    return piece.endswith(_PROTECTED)


def readable(piece: str) -> str:
    return unquote(piece.replace(_PROTECTED, "").replace(_OPENING, ""))


def join(pieces: Iterable[str]) -> str:
    return readable(" ".join("".join(pieces).replace(SPACE, " ").split()))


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


class WholeWords:
    """Whole words as pieces, for placing spans in the output of a system that has no pieces."""

    def split(self, text: str) -> list[str]:
        return [SPACE + spell(word) for word in tidy(text).split(" ") if word]

    def as_known(self, pieces: Iterable[str]) -> list[str]:
        return list(pieces)
