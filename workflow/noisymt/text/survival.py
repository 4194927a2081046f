"""What became of each span of a source in a translation."""

import html
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import Literal, NamedTuple

import regex

from noisymt.text import numbers
from noisymt.text.normalisation import undisguised
from noisymt.text.spans import Span, spans

Fate = Literal["kept", "lost", "changed"]

_HOST = regex.compile(r"(?:\w+://)?[^/?#]*")
_MARKS = regex.compile(r"([*_~|])\1*+|[^\p{L}\d ]")


class Outcome(NamedTuple):
    span: Span
    fate: Fate


def outcomes(source: str, output: str, *references: str, language: str = "") -> list[Outcome]:
    """A span counts as kept if a reference does without it too. `language` is the output's code."""
    if not (given := _spans(source := undisguised(source))):
        return []
    output, *others = map(undisguised, (output, *references))
    if not (missing := _missing(source, output, language)):
        return [Outcome(span, "kept") for span in given]
    unexplained = [span for span in _numbers(given) if span in missing]
    for reference in others:
        excused = _missing(source, reference, language)
        if _new_hashtags(given, reference) > _new_hashtags(given, output):
            excused = {span for span in excused if span.kind != "hashtags"}  # It translated them.
        in_words = numbers.spelt_out(reference, language) if unexplained else {}
        if _new_numbers(source, reference) or any(value != 1 for value in in_words):
            # It may have converted a unit, as the output has.
            unexplained = [span for span in unexplained if span not in excused]
        missing = missing - excused
    changed = _changed(unexplained, _new_numbers(source, output)) if unexplained else set()
    return [
        Outcome(span, "changed" if span in changed else "lost" if span in missing else "kept")
        for span in given
    ]


@lru_cache(2**15)
def _spans(text: str) -> list[Span]:
    return list(spans(text))


def _numbers(given: list[Span]) -> list[Span]:
    return [span for span in given if span.kind == "numbers"]


@lru_cache(2**13)  # The measures and the flags both ask, and every system has the same references.
def _missing(source: str, text: str, language: str) -> set[Span]:
    """Each span of the text stands for one span of the source."""
    given, present = _spans(source), Counter(map(_identity, _spans(text)))
    # A mark survives even if a space has parted it from its word, and `&amp;` survives as `&`.
    present |= Counter(("markup", match[0]) for match in _MARKS.finditer(text))
    # An emoticon survives even if it now touches a stop.
    faces = {_identity(span) for span in given if span.kind == "emoticons"}
    present |= Counter({face: _occurrences(face[1], text) for face in faces})
    missing = set(_missing_numbers(_numbers(given), source, text, language))
    for span in given:
        present[identity := _identity(span)] -= 1
        if present[identity] < 0 and span.kind != "numbers":
            missing.add(span)
    return missing


def _occurrences(emoticon: str, text: str) -> int:
    return len(regex.findall(rf"{regex.escape(emoticon)}(?![\w/])", text.casefold()))


def _identity(span: Span) -> tuple[str, str]:
    """The same for all the ways of writing a span that work alike."""
    kind, text = span.kind, span.text
    if kind == "links":
        return kind, _HOST.sub(lambda host: host[0].lower(), text, count=1)
    if kind == "markup":
        return kind, html.unescape(text)
    if kind == "emoticons":
        return kind, regex.sub(r"(.)\1\1+$", r"\1\1", text.casefold())
    return kind, regex.sub("[\ufe0e\ufe0f]", "", text.casefold())


def _missing_numbers(given: list[Span], source: str, text: str, language: str) -> Iterator[Span]:
    present = numbers.readings_in(text) if given else Counter()
    in_words = cache(partial(numbers.spelt_out, text, language))
    for span in given:
        readings = numbers.readings(numbers.with_scale(source, span.start, span.end))
        if in_digits := [reading for reading in readings if present[reading] > 0]:
            present.subtract(in_digits)
        elif spelt := [reading for reading in readings if all(in_words()[v] > 0 for v in reading)]:
            in_words().subtract({value for reading in spelt for value in reading})
        else:
            yield span


def _new_hashtags(given: list[Span], text: str) -> int:
    hashtags = {_identity(span) for span in _spans(text) if span.kind == "hashtags"}
    return len(hashtags.difference(map(_identity, given)))


def _new_numbers(source: str, text: str) -> list[str]:
    known = numbers.readings_in(source).keys()
    return [n for n in numbers.numbers_in(text) if known.isdisjoint(numbers.readings(n))]


def _changed(missing: list[Span], new: list[str]) -> set[Span]:
    """Each new number stands for a missing one, if possible a similar one."""
    beginnings = {number.lstrip("-")[:2] for number in new}
    return set(sorted(missing, key=lambda s: s.text.lstrip("-")[:2] not in beginnings)[: len(new)])
