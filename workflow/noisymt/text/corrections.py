"""How each word of a post was corrected, found by aligning the post with its corrected form."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from noisymt.text.slang import bare
from noisymt.text.tokens import Token, line_of, tokens_of
from noisymt.text.words import key

MOST_WORDS = 6  # That one word may stand for, as `idk` stands for three.
LONGEST_REWRITE = 20  # In words. A longer stretch with no word in common is not aligned.
UNMATCHED, FURTHER_WORD = 0.45, 0.1  # Costs, where two words with no letter in common cost 1.
MOST_UNLIKE_JOIN = 0.2
RARER_BY_CHANCE = 10  # Corrections to a rarer word, which a few posts may have.


class Correction(NamedTuple):
    token: Token  # As it was written.
    text: str  # It may be several words. If it is empty, the word has joined the one before.
    marks: str


Post = list[Correction]


def aligned(noisy: str, clean: str) -> Post:
    """A word that the corrector added is left out, and one that they removed counts as right."""
    written, corrected = tokens_of(noisy), tokens_of(clean)
    post = [Correction(token, token.text, token.marks) for token in written]
    for first, last, start, end in matches(written, corrected):
        words = corrected[start:end]
        text = line_of(words[:-1]) + words[-1].text
        if last - first == 2:
            post[first] = Correction(written[first], text, written[first].marks)
            post[first + 1] = Correction(written[first + 1], "", words[-1].marks)
        else:
            post[first] = Correction(written[first], text, words[-1].marks)
    if post and corrected and post[-1].marks.endswith(" ") and not noisy.endswith(" "):
        post[-1] = post[-1]._replace(marks=corrected[-1].marks)  # Words were added at the end.
    return post


def corrected(post: Post) -> list[Token]:
    """The post after its corrections."""
    tokens: list[Token] = []
    for token, text, marks in post:
        if token.text and not text and tokens:
            tokens[-1] = tokens[-1]._replace(marks=marks)
        else:
            tokens.append(Token(text, marks, token.is_span))
    return tokens


def are_swapped(posts: list[Post], frequency: Callable[[str], float]) -> bool:
    """Whether the corrected side is really the raw one. Most corrections give a commoner word."""
    gains = [
        frequency(key(text)) - frequency(key(token.text))
        for post in posts
        for token, text, _ in post
        if text
    ]
    return sum(gain < 0 for gain in gains) > 2 * sum(gain > 0 for gain in gains) + RARER_BY_CHANCE


def matches(written: list[Token], corrected: list[Token]) -> Iterator[tuple[int, int, int, int]]:
    """Ranges of written tokens, each with the range of corrected tokens that it became."""
    ours, theirs = [key(t.text) for t in written], [key(t.text) for t in corrected]
    first = start = 0
    for same in LCSseq.editops(ours, theirs).as_matching_blocks():
        if max(same.a - first, same.b - start) <= LONGEST_REWRITE:
            for a, b, c, d in _respellings(ours[first : same.a], theirs[start : same.b]):
                if all(token.is_word for token in written[first + a : first + b]):
                    yield first + a, first + b, start + c, start + d
        for step in range(same.size):
            yield same.a + step, same.a + step + 1, same.b + step, same.b + step + 1
        first, start = same.a + same.size, same.b + same.size


def _respellings(ours: list[str], theirs: list[str]) -> tuple[tuple[int, int, int, int], ...]:
    """The cheapest alignment of two stretches that have no word in common."""

    @cache
    def best(at: int, to: int) -> tuple[float, tuple[tuple[int, int, int, int], ...]]:
        if at == len(ours) or to == len(theirs):
            return UNMATCHED * (len(ours) - at + len(theirs) - to), ()
        choices = [(UNMATCHED + cost, rest) for cost, rest in (best(at + 1, to), best(at, to + 1))]
        shapes = [(1, size) for size in range(1, min(MOST_WORDS, len(theirs) - to) + 1)]
        for length, size in shapes + [(2, 1)] * (at + 1 < len(ours)):
            cost, rest = best(at + length, to + size)
            cost += _unlikeness(ours[at : at + length], theirs[to : to + size])
            choices.append((cost, ((at, at + length, to, to + size), *rest)))
        return min(choices)

    return best(0, 0)[1]


def _unlikeness(written: list[str], words: list[str]) -> float:
    if not all(written) or not all(words):
        return float("inf")
    short, full = bare("".join(written)), bare("".join(words).replace("'", ""))
    distance = Indel.normalized_distance(short, full)
    if len(written) > 1:
        has_a_match = any(bare(part) == full for part in written)
        return distance if distance < MOST_UNLIKE_JOIN and not has_a_match else float("inf")
    if len(words) == 1:
        return distance
    initials = "".join(word[0] for word in words)
    distance = min(distance, Indel.normalized_distance(written[0], initials))
    has_its_start = short[0] in words[0]
    return distance + FURTHER_WORD * (len(words) - 1) + (0 if has_its_start else UNMATCHED)
