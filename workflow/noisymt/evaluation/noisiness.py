"""How noisy each line is, from the source alone, in any language and with no list of words."""

from collections.abc import Sequence

import numpy as np
import regex

from noisymt.text.scripts import SPACED, UNSPACED
from noisymt.text.spans import mask

BANDS = 4
FEWEST_LINES = 20  # Of a band.
PRIOR_WORDS = 2  # So that one sign does not make a line of one word the noisiest.

_SIGNS = regex.compile(
    r"(?<=^\W{0,9}|[.!?] )\p{Ll}"  # A sentence that starts with a small letter,
    r"|(?<=[\p{L}\p{M}\d])$"  # a line with no closing mark,
    r"|(\p{L})\1{2,}"  # stretching,
    r"|\b\p{Lu}{2,}\b"  # a word in capitals,
    r"|[!?！？]{2,}|\.{4,}|,{2,}"  # repeated marks,
    r"|(?<!['’\w])[b-df-hj-np-tv-xz]+\b(?!['’])"  # a word with no vowel,
    rf"|(?<=\p{{L}})[,.!?](?={SPACED})| [,.]"  # or a space missing or stray at a mark.
)
_WORD = regex.compile(rf"{UNSPACED}{{1,2}}|{SPACED}+(?:['’]\p{{L}}+)*")


def noisiness(line: str) -> float:
    """Signs of unedited writing for each word. Spans do not count."""
    text = " ".join(mask(line).split())
    return len(_SIGNS.findall(text)) / (len(_WORD.findall(text)) + PRIOR_WORDS)


def bands(source: Sequence[str]) -> dict[str, list[int]]:
    """The lines in quarters, the cleanest first. Lines that tie stay together, so there may be
    fewer bands, or none.
    """
    rates = np.array([noisiness(line) for line in source])
    groups, lowest = [], -1.0
    for highest in np.quantile(rates, np.arange(1, BANDS + 1) / BANDS):
        lines = np.flatnonzero((lowest < rates) & (rates <= highest)).tolist()
        if len(lines) >= FEWEST_LINES and not 0 < (rates > highest).sum() < FEWEST_LINES:
            groups.append(lines)
            lowest = highest
    named = {f"noisiness-{number}": lines for number, lines in enumerate(groups, 1)}
    return named if len(named) > 1 else {}
