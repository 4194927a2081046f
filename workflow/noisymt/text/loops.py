"""Whether an output is stuck in a loop, and not only laughing or stretching a word."""

import re
from collections.abc import Iterator, Sequence

import regex

from noisymt.text.likeness import romanised_length
from noisymt.text.repetition import runaway
from noisymt.text.scripts import UNSPACED

LONGEST_UNIT = 60  # Characters.
LONGEST_SYLLABLE = 3
# The letters that people give to a repeated phrase, to a laugh, and to a stretch like the source's.
PHRASE, LAUGH, STRETCH = 12, 20, 40

_REPEAT = re.compile(rf"(.{{1,{LONGEST_UNIT}}}?)\1{{2,}}")
_REPEATED_SIGNS = re.compile(r"(\W{1,10}?)\1{2,}")
_STRETCHED = regex.compile(rf"(?i)(\p{{L}}[\p{{L}}\p{{M}}]{{0,{LONGEST_SYLLABLE - 1}}}?)\1{{2,}}")
_UNSPACED = regex.compile(UNSPACED)


def is_stretched(text: str) -> bool:
    """As `nooo` and `hahaha` are."""
    return bool(_STRETCHED.search(text))


def unstretched(text: str) -> str:
    return str(_STRETCHED.sub(r"\1", text))


def is_stuck(source: str, output: str, references: Sequence[str]) -> bool:
    # `runaway` is quick, but finds a phrase by its spaces.
    if not (runaway(source, output) or (not output.isascii() and _UNSPACED.search(output))):
        return False
    if not (repeats := [(unit, length) for unit, length in _repeats(output) if length > PHRASE]):
        return False
    given = max(
        (length for text in (source, *references) for _, length in _repeats(text)), default=0
    )
    syllables = STRETCH if is_stretched(source) else LAUGH
    return any(
        length > max(2 * given, syllables if unit <= LONGEST_SYLLABLE else PHRASE)
        for unit, length in repeats
    )


def _repeats(text: str) -> Iterator[tuple[int, int]]:
    """The length of each unit that comes three times or more in a row, and that of its copies."""
    for pattern, ignored in ((_REPEAT, r"\W"), (_REPEATED_SIGNS, r"\s")):
        for match in pattern.finditer(regex.sub(ignored, "", text.casefold())):
            yield romanised_length(match[1]), romanised_length(match[0])
