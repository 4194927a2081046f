"""The spans of a source that a translation does not plainly have.

Systems retry on these, so a change here changes translations. The measures excuse more.
"""

import html
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache, partial

import regex

from noisymt.text import numbers
from noisymt.text.spans import Span, spans

_HOST = regex.compile(r"(?:\w+://)?[^/?#]*")
_MARKS = regex.compile(r"([*_~|])\1*+|[^\p{L}\d ]")


@lru_cache(2**15)
def spans_in(text: str) -> list[Span]:
    return list(spans(text))


def numbers_among(given: list[Span]) -> list[Span]:
    return [span for span in given if span.kind == "numbers"]


def missing_spans(source: str, text: str, language: str) -> set[Span]:
    """Each span of the text stands for one span of the source."""
    given, present = spans_in(source), Counter(map(identity, spans_in(text)))
    # A mark survives even if a space has parted it from its word, and `&amp;` survives as `&`.
    if any(span.kind == "markup" for span in given):
        present |= Counter(("markup", match[0]) for match in _MARKS.finditer(text))
    # An emoticon survives even if it now touches a stop.
    if faces := {identity(span) for span in given if span.kind == "emoticons"}:
        present |= Counter({face: _occurrences(face[1], text) for face in faces})
    missing = set(_missing_numbers(numbers_among(given), source, text, language))
    for span in given:
        present[key := identity(span)] -= 1
        if present[key] < 0 and span.kind != "numbers":
            missing.add(span)
    return missing


def _occurrences(emoticon: str, text: str) -> int:
    return len(regex.findall(rf"{regex.escape(emoticon)}(?![\w/])", text.casefold()))


def identity(span: Span) -> tuple[str, str]:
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
