"""How a translation breaks down: it drops its source, runs away, or hands the source back."""

import re

import regex

from noisymt.metrics.spans import mask
from noisymt.scripts import UNSPACED

SHORTENED_BELOW = 0.4  # Of the reference's length: the first paper's "60% shorter".
UNTRANSLATED_FROM = 0.8
LONGEST_UNIT = 10  # Of words, or of characters.
FEWEST_STRETCHED = 10

_WORD = regex.compile(rf"{UNSPACED}|(?:(?!{UNSPACED})[\p{{L}}\p{{M}}])+")
# With its marks, which are the vowels of Indian scripts.
_WORD_OR_NUMBER = regex.compile(r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*")
_STRETCH = re.compile(rf"(\S{{1,{LONGEST_UNIT}}}?)\1{{2,}}")


def is_shortened(output_tokens: int, reference_tokens: int) -> bool:
    return output_tokens < SHORTENED_BELOW * reference_tokens


def is_untranslated(source: str, output: str, reference: str) -> bool:
    """Nearly all of the output's words are the source's, though most of the reference's are not."""
    given = set(_words(source))

    def copied(text: str) -> float:
        words = _words(text)
        return sum(word in given for word in words) / max(len(words), 1)

    return copied(output) >= UNTRANSLATED_FROM and copied(reference) < 0.5


def _words(text: str) -> list[str]:
    return list(_WORD.findall(mask(text).casefold()))


def runaway(source: str, output: str) -> int:
    """By how many copies the output's repetition outruns the source's; 0 if it is no runaway."""
    words = _word_copies(output)
    if words >= 3 and (excess := words - _word_copies(source)) >= 2:
        return excess
    characters = _character_copies(output)
    if characters >= FEWEST_STRETCHED and characters > 2 * (given := _character_copies(source)):
        return characters - given
    return 0


def _word_copies(text: str) -> int:
    """The most times in a row that a word or a phrase occurs, whatever the punctuation."""
    words = _WORD_OR_NUMBER.findall(text.casefold())
    most = 1
    for length in range(1, min(LONGEST_UNIT, len(words) // 2) + 1):
        run = 0
        for earlier, word in zip(words, words[length:], strict=False):
            run = run + 1 if word == earlier else 0
            if run >= most * length:
                most += 1
    return most


def _character_copies(text: str) -> int:
    return max((len(found[0]) // len(found[1]) for found in _STRETCH.finditer(text)), default=1)
