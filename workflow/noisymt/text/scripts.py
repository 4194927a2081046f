"""Writing systems that put no spaces between words."""

from collections.abc import Iterable

import regex

_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
# A class of characters, with the punctuation and the long vowel mark that those scripts share.
UNSPACED = "[" + "".join(rf"\p{{{script}}}" for script in _SCRIPTS) + "\u3001-\u303fー！-？]"
# A word's character in any other script.
SPACED = rf"(?:(?!{UNSPACED})\w)"

_IS_UNSPACED = regex.compile(UNSPACED).fullmatch
_SPACE_AFTER_A_WIDE_MARK = regex.compile(rf"(?<=[、。，！？]) (?={UNSPACED})")


def join_parts(parts: Iterable[str]) -> str:
    """Joins with a space, except between two characters of scripts that have no spaces."""
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and not (_IS_UNSPACED(joined[-1][-1]) and _IS_UNSPACED(part[0])):
            joined.append(" ")
        joined.append(part)
    return str(_SPACE_AFTER_A_WIDE_MARK.sub("", "".join(joined)))


def is_mostly_unspaced(text: str) -> bool:
    return 2 * len(regex.findall(UNSPACED, text)) > len(text)
