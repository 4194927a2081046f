"""Numbers that a translation restates: `200k` as `2 लाख`, `3` as `трьома`, `12月` as `December`."""

import math
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex
from anyascii import anyascii

from noisymt.text import numbers
from noisymt.text.guessing import likeliest_language
from noisymt.text.missing import numbers_among, spans_in
from noisymt.text.number_words import SHORTEST_STEM, imperial_units, scales, values_in_words
from noisymt.text.spans import Span

ROUNDING = 0.05  # Of a converted amount.

_DIGITS = r"\d{1,20}(?:[.,．，・٫٬]\d{1,20}){0,6}"
_WITH_A_UNIT = regex.compile(rf"({_DIGITS})[\s-]?(\p{{L}}+)")
_AFTER_NOON = regex.compile(r"(?i)(\d\d?)(?:[ :.]\d\d)? ?p\.?m\b")
_PREFIXES = (0.001, 1, 100, 1000)  # Kilo-, none, centi- and milli-.
_SEPARATORS = str.maketrans("．，・٫٬", ".,..,")
_HAN_SCALE = r"[\p{nv=100}\p{nv=1000}\p{nv=10000}\p{nv=100000000}\p{nv=1000000000000}]"


class _Quantity(NamedTuple):
    start: int
    end: int
    values: set[Decimal]


def restated_numbers(source: str, text: str, missing: set[Span], language: str) -> set[Span]:
    """Those of the source that the text has in some form. Each form stands for one of them."""
    present: Counter[Any] = Counter(values_in_words(text, language))
    present.update(value for quantity in _quantities(text, language) for value in quantity.values)
    restated, wholes = set(), set()
    for span in sorted(numbers_among(spans_in(source)), key=lambda span: span in missing):
        whole = _around(source, span)
        if whole and span.start > whole.start and whole.start in wholes:  # The 649 of `3万649`.
            restated.add(span)
            continue
        for reading in [*_readings(source, span), *_conversions(source, span, present)]:
            if all(present[value] > 0 for value in reading):
                present.subtract(reading)
                restated.add(span)
                wholes.add(whole and whole.start)
                break
    return restated


def new_numbers(source: str, text: str, language: str) -> list[str]:
    """The numbers in digits that the source lacks."""
    known = numbers.readings_in(source).keys()
    new = [n for n in numbers.numbers_in(text) if known.isdisjoint(numbers.readings(n))]
    if not new:
        return []
    readings = (r for span in numbers_among(spans_in(source)) for r in _readings(source, span))
    given = {value for reading in readings for value in reading}
    restated = (text[q.start : q.end] for q in _quantities(text, language) if q.values & given)
    parts = Counter(part for written in restated for part in numbers.numbers_in(written))
    return list((Counter(new) - parts).elements())


def _readings(source: str, span: Span) -> Iterator[numbers.Reading]:
    yield from sorted(numbers.readings(numbers.with_scale(source, span.start, span.end)), key=str)
    if (whole := _around(source, span)) and len(regex.findall(_DIGITS, span.text)) == 1:
        yield from ((value,) for value in sorted(whole.values))
    if year := regex.fullmatch(r"(\d\d)s?", span.text):
        yield from ((Decimal(century + int(year[1])),) for century in (1900, 2000))
    if (hour := _AFTER_NOON.match(source, span.start)) and int(hour[1]) < 12:
        yield (Decimal(int(hour[1]) + 12),)
    if time := regex.fullmatch(r"([01]\d|2[0-3])00", span.text):  # 2100 hours.
        yield (Decimal(int(time[1])),)


def _conversions(source: str, span: Span, values: Collection[Decimal]) -> Iterator[numbers.Reading]:
    """The values that are the span's imperial amount in a metric unit, as 15 is for `6 inches`."""
    match = _WITH_A_UNIT.match(source, span.start)
    units = imperial_units("en") | imperial_units(likeliest_language(source))
    if match and (size := units.get(match[2].casefold())):
        metric = [float(n) * size * prefix for n in _values(match[1]) for prefix in _PREFIXES]
        for value in values:
            if any(math.isclose(float(value), amount, rel_tol=ROUNDING) for amount in metric):
                yield (value,)


def _values(digits: str) -> set[Decimal]:
    readings = numbers.readings(digits.translate(_SEPARATORS))
    return {value for value, *rest in readings if isinstance(value, Decimal) and not rest}


def _around(source: str, span: Span) -> _Quantity | None:
    found = _in_source(source)
    at = bisect_right(found, span.start, key=lambda quantity: quantity.end)
    return found[at] if at < len(found) and found[at].start < span.end else None


@lru_cache(2**8)
def _in_source(source: str) -> list[_Quantity]:
    """Posts in any language borrow English's `k` and `M`."""
    return _quantities(source, "en", likeliest_language(source))


def _quantities(text: str, *languages: str) -> list[_Quantity]:
    """Each number without a sign, times the words after it. The parts of `3万649` add up."""
    words, pattern = _finder(languages)
    found: list[_Quantity] = []
    for match in pattern.finditer(text):
        scale = math.prod(int(unicodedata.numeric(han, 1)) for han in match["han"] or "")
        scale *= words.get((match["word"] or "").casefold(), 1)
        scale *= 1000 if anyascii(match["letter"] or "").lower() == "k" else 1
        values = {value * scale for value in _values(match["digits"])}
        if match["word"] == "m":  # Metres, as likely as millions.
            values |= _values(match["digits"])
        start = match.start()
        if found and found[-1].end == start and regex.match(_HAN_SCALE, text[start - 1]):
            start, _, larger = found.pop()
            values = {first + second for first in larger for second in values}
        found.append(_Quantity(start, match.end(), values))
    return found


@cache
def _finder(languages: tuple[str, ...]) -> tuple[dict[str, int], Any]:
    words = {word: scale for language in languages for word, scale in scales(language).items()}
    word = rf"(?<word>\L<words>)(?:(?<=\p{{L}}{{{SHORTEST_STEM}}})|(?!\p{{LC}}|[⁰¹²³⁴-⁹]))"
    scale = rf"(?: ?(?<han>{_HAN_SCALE}{{1,3}})|[\s-]?{word}|(?<letter>\p{{L}})(?!\p{{LC}}))?"
    digits = rf"(?<![\d.,]|(?<!\S)[-−–])(?<digits>(?>{_DIGITS}))(?![\d⁰¹²³⁴-⁹])"
    return words, regex.compile(digits + scale, regex.IGNORECASE, words=words)
