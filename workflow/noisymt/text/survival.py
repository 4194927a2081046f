"""What became of each span of a source in a translation."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import regex

from noisymt.text import numbers
from noisymt.text.missing import identity, missing_spans, numbers_among, spans_in
from noisymt.text.normalisation import undisguised
from noisymt.text.number_words import has_ordinals
from noisymt.text.quantities import new_numbers, restated_numbers
from noisymt.text.scripts import SPACED
from noisymt.text.spans import Span, parted

Fate = Literal["kept", "lost", "changed"]

LARGEST_IN_WORDS = 12
LONGEST_RESPELT = 500  # Characters. A search for a much longer span can take minutes to prepare.


class Outcome(NamedTuple):
    span: Span
    fate: Fate


def outcomes(source: str, output: str, *references: str, language: str = "") -> list[Outcome]:
    """A span counts as kept if a reference does without it too. `language` is the output's code."""
    if not spans_in(source := parted(undisguised(source))):
        return []
    others = tuple(filter(str.strip, map(undisguised, references)))
    return _outcomes(source, undisguised(output), others, language)


@lru_cache(2**16)  # The measures ask for every system's lines, and then the flags ask again.
def _outcomes(source: str, output: str, references: Sequence[str], language: str) -> list[Outcome]:
    given = spans_in(source)
    if not (missing := _missing(source, output, language)):
        return [Outcome(span, "kept") for span in given]
    unexplained = [span for span in numbers_among(given) if span in missing]
    for reference in references:
        excused = _missing(source, reference, language)
        if new_hashtags(source, reference) > new_hashtags(source, output):
            excused = {span for span in excused if span.kind != "hashtags"}  # It translated them.
        in_words = numbers.spelt_out(reference, language) if unexplained else {}
        if unexplained and (new_numbers(source, reference, language) or set(in_words) - {1}):
            # It may have converted a unit, as the output has.
            unexplained = [span for span in unexplained if span not in excused]
        missing = missing - excused
    changed = _changed(unexplained, new_numbers(source, output, language)) if unexplained else set()
    lost = {span for span in missing if not _may_be_unseen(span, language)}
    return [
        Outcome(span, "changed" if span in changed else "lost" if span in lost else "kept")
        for span in given
    ]


def new_hashtags(source: str, text: str) -> int:
    """How many the text has that the source lacks."""
    given, written = (
        {identity(span) for span in spans_in(line) if span.kind == "hashtags"}
        for line in (source, text)
    )
    return len(written - given)


@lru_cache(2**12)  # Every system has the same references.
def _missing(source: str, text: str, language: str) -> set[Span]:
    missing = missing_spans(source, parted(text), language)
    if any(span.kind == "numbers" for span in missing):
        missing = missing - restated_numbers(source, text, missing, language)
    return missing.difference(_respelt(spans_in(source), missing, text)) if missing else missing


def _respelt(given: list[Span], missing: set[Span], text: str) -> Iterator[Span]:
    """Spans that are there, but touch a word, or are written in another way that reads alike."""
    text, seen = unicodedata.normalize("NFKC", text), Counter[str]()
    occurrences = cache(lambda pattern: len(regex.findall(pattern, text)))
    for span in given:
        seen[pattern := _pattern(span)] += 1
        if pattern and span in missing and occurrences(pattern) >= seen[pattern]:
            yield span


def _pattern(span: Span) -> str:
    text = unicodedata.normalize("NFKC", span.text)
    if len(text) > LONGEST_RESPELT:
        return ""
    if span.kind == "emoticons":  # Its nose and the length of its mouth do not matter.
        eyes, *rest = regex.sub(r"(?<=..)(?<=(.))\1+$", "", regex.sub(r"(?<=^[:;=])-", "", text))
        face = f"{regex.escape(eyes)}-?{regex.escape(''.join(rest))}+"
        return rf"(?i){face}(?!{SPACED}|/)(?<!://)"
    if span.kind in ("numbers", "emoji") or not regex.search(r"\p{L}", text):
        return ""
    written = regex.escape(text.removeprefix("/") if span.kind == "handles" else text)
    if span.kind != "links" or "/" not in text:  # The case of a path matters.
        written = f"(?i:{written})"
    return rf"(?<!{SPACED}\.?(?=\w)){written}(?!{SPACED}|[./@?=#]{SPACED}|-[a-z\d])"


def _may_be_unseen(span: Span, language: str) -> bool:
    """A singular may stand for 1, as in `a month`. A small number may be a word that we lack."""
    if span.kind != "numbers" or not (digits := regex.fullmatch(r"(\d\d?)\p{L}*", span.text)):
        return False
    value = int(digits[1])
    return value == 1 or (value <= LARGEST_IN_WORDS and not has_ordinals(language))


def _changed(missing: list[Span], new: list[str]) -> set[Span]:
    """Each new number stands for a missing one, if possible a similar one."""
    beginnings = {number.lstrip("-")[:2] for number in new}
    return set(sorted(missing, key=lambda s: s.text.lstrip("-")[:2] not in beginnings)[: len(new)])
