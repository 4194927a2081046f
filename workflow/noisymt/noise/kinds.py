"""Which of the stress test's kinds of noise a change is."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from noisymt.noise.settings import NoiseName
from noisymt.noise.sites import case_of
from noisymt.text.corrections import Correction, Post, aligned
from noisymt.text.slang import without_accents
from noisymt.text.tokens import Token
from noisymt.text.words import key

STRETCH = re.compile(r"(?i)([^\W\d_])\1{2,}")
_NO_LETTER = re.compile(r"[\W_]")
_VOWEL = re.compile("[aeiou]")


def kinds_between_lines(noisy: str, clean: str) -> set[NoiseName]:
    if noisy == clean:
        return set()
    found = {kind for change in joined(aligned(noisy, clean)) for kind in kinds_in(change)}
    return found or {"abbreviations"}  # A word was dropped, as French drops its `ne`.


def kinds_between_tokens(written: list[Token], meant: list[Token]) -> Iterator[NoiseName]:
    """They match one to one. Of a phrase that was replaced, all words but the first are empty."""
    changes: Post = []
    for token, (text, marks, _) in zip(written, meant, strict=True):
        if text and not token.text and changes:
            first, start, between = changes.pop()
            token, text = first._replace(marks=token.marks), start + between + text
        changes.append(Correction(token, text, marks))
    return (kind for change in changes for kind in kinds_in(change))


def joined(post: Post) -> Post:
    """A word that was written in two parts becomes one token."""
    whole: Post = []
    for token, text, marks in post:
        if token.text and not text and whole:
            before = whole[-1].token
            parts = before._replace(text=before.text + before.marks + token.text, marks=token.marks)
            whole[-1] = Correction(parts, whole[-1].text, marks)
        else:
            whole.append(Correction(token, text, marks))
    return whole


def kinds_in(change: Correction) -> Iterator[NoiseName]:
    (written, marks, _), word, right_marks = change
    if marks != right_marks:
        yield "spacing" if marks.strip() == right_marks.strip() else "punctuation"
    if written == word:
        return
    if key(written) != key(word):
        yield from _in_spelling(key(written), key(word))
    elif written.lower() != word.lower():
        yield "punctuation"  # The shape of an apostrophe.
    if case_of(written) != case_of(word) and " " not in word:
        yield "case"


def _in_spelling(written: str, word: str) -> Iterator[NoiseName]:
    if STRETCH.search(written) and not STRETCH.search(word):
        yield "stretching"
        written, word = (re.sub(r"(.)\1+", r"\1", text) for text in (written, word))
    if without_accents(written) == written and without_accents(word) != word:
        yield "accents"
        word = without_accents(word)
    short, full = _NO_LETTER.sub("", written), _NO_LETTER.sub("", word)
    if short != full:
        yield _respelling(short, full, len(word.split()))
    elif written != word:
        yield "spacing"


def _respelling(short: str, full: str, words: int) -> NoiseName:
    if words > 1 and len(short) <= words + 1:
        return "acronyms"
    if len(short) < len(full) and not _VOWEL.search(short[1:]) and len(short) > 1:
        consonants = iter(full)
        if not full.startswith(short) and all(letter in consonants for letter in short):
            return "vowels"
    if len(short) < len(full) - 1 and (short.rstrip("s") in full or words > 1):
        return "abbreviations" if len(short) > 1 else "phonetic"
    return "typos" if len(full) > 3 and OSA.distance(short, full) == 1 else "phonetic"
