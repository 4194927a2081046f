"""Against the two ways in which a translation breaks down: dropping, and running away."""

import math
from typing import Any, TypeVar

import regex

from noisymt.robust.lexicon import BREAK, Lexicon
from noisymt.robust.protection import Protected, protect
from noisymt.text.repetition import LONGEST_UNIT, runaway
from noisymt.text.words import WORD, key

RETRIES = 3
SHORTEST, LONGEST = 0.75, 1.5  # Of the length that the training pairs lead us to expect.
LEEWAY = 4  # Characters, for short sentences.
FEWEST_WORDS = 2  # In a half.
OFF_CENTRE = 6  # The nats that a cut at the very edge costs.

# Not after an initial, or a short capitalised word such as a title.
_STOP = r"(?<!\b\p{Lu}\p{Ll}{0,2}|\b\p{L})\."
_CLAUSE_END = regex.compile(
    rf"(?<=[!?…]|\.\.|{_STOP}) (?=[\p{{L}}\d\p{{Pi}}])"
    r'|(?<=[:)]|[.!?…]"|"[.!?…]) (?![.!?…,;:])| (?=\()|(?<=[.!?…]) (?=["-])'
    r"|(?<=[。！？])(?=\w)"
)
# Before a small letter, a short word's stop may be that of an abbreviation, as in `etc. and`.
_SENTENCE_END = regex.compile(
    rf"(?<=[!?।؟]|(?<![.\d]){_STOP}) (?=[\p{{L}}\p{{Pi}}])(?!(?<=\b\p{{L}}{{1,3}}\. )\p{{Ll}})"
    r"|(?<=[。！？])(?=\w)"
)
_PARAGRAPH_END = regex.compile(r"(?<=[^ ,])  ++(?=[^\p{Ll}.,!?;:)])")

T = TypeVar("T")


def paragraphs(line: str) -> list[str]:
    """A post that was put on one line keeps several spaces where its paragraphs ended."""
    protected = protect(line, lambda span: span.kind != "numbers")
    gaps = (gap.end() for gap in _PARAGRAPH_END.finditer(protected.text))
    return [part.restored() for part in protected.cut(*gaps)]


def sentences(protected: Protected) -> list[Protected]:
    return _cut_after(_SENTENCE_END, protected)


def clauses(protected: Protected) -> list[Protected]:
    """Sentences, cut at colons, brackets and ellipses too, for a model that learnt short ones."""
    return _cut_after(_CLAUSE_END, protected)


def _cut_after(ends: Any, protected: Protected) -> list[Protected]:
    return list(protected.cut(*(match.end() for match in ends.finditer(protected.outline()))))


def halves(protected: Protected, lexicon: Lexicon) -> list[Protected]:
    """Cut near the middle, where training most often had punctuation. A few words stay whole."""
    words = protected.text.split(" ")

    def surprise_of_a_break(at: int) -> float:
        last, first = (WORD.findall(key(word)) or [""] for word in words[at - 1 : at + 1])
        off_centre = OFF_CENTRE * abs(2 * at / len(words) - 1) ** 2
        if words[at - 1].endswith((",", ";", ":", ")")) or words[at].startswith("("):
            return off_centre
        ending = (lexicon.count_pair(last[-1], BREAK) + 0.3) / (lexicon.count(last[-1]) + 1)
        opening = (lexicon.count_pair(BREAK, first[0]) + 0.02) / (lexicon.count(first[0]) + 1)
        return off_centre - math.log(ending * opening)

    margin = max(FEWEST_WORDS, len(words) // 8)
    if not (places := range(margin, len(words) - margin + 1)):
        return [protected]
    return list(protected.cut(len(" ".join(words[: min(places, key=surprise_of_a_break)])) + 1))


def has_failed(source: str, output: str, length_ratio: float) -> bool:
    expected = length_ratio * len(source)
    fits = SHORTEST * expected - LEEWAY <= len(output) <= LONGEST * expected + LEEWAY
    return (
        bool(source and not output) or bool(runaway(source, output)) or bool(expected and not fits)
    )


def unrepeated(pieces: list[T]) -> list[T]:
    """Keeps one copy of each run of pieces that follows itself."""
    kept: list[T] = []
    for piece in pieces:
        kept.append(piece)
        for length in range(1, 2 * LONGEST_UNIT + 1):
            if kept[-length:] == kept[-2 * length : -length]:
                del kept[-length:]
                break
    return kept
