"""What a number is worth, however a language writes it.

A number may have several readings, as `1,234` has. Two numbers are equal if they share one.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from itertools import permutations, product
from typing import Any

import regex
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from noisymt.text.scripts import SPACED
from noisymt.text.spans import NUMERAL

Value = Decimal | str  # A string is a time, or the digits of a phone number.
Reading = tuple[Value, ...]  # A score, a range or a date has several values.

MOST_PARTS = 3
SHORTEST_PHONE = 7
LONGEST_NUMBER = 40  # Characters. A longer one must keep its digits.

_HALF_DAY = r" ?(?<half>[ap])\.? ?m\b"
_TIME = regex.compile(
    r"(?<hour>\d\d?)(?:(?:: ?|\.| ?(?:h|heures?|uhr|[時时点點시]) ?)(?<minute>[0-5]\d)"
    rf"(?!\d|[.,:/-]\d)(?:{_HALF_DAY})?|{_HALF_DAY}|h\b)",
    regex.IGNORECASE,
)
_WRITTEN = regex.compile(rf"(?V1)(?<!\d)(?:(?i:{_TIME.pattern})|{NUMERAL}(?:[kK]\b)?)")
# Thousands come in threes, or in India in twos.
_QUANTITY = regex.compile(
    r"(?<whole>[1-9]\d{0,2}(?<gap>[.,])(?:\d{2,3}\g<gap>)*\d{3}|\d*)(?:(?!\g<gap>)[.,](?<tail>\d+))?"
)
_FRACTION = "[¼-¾⅐-⅞]"


def readings(number: str) -> set[Reading]:
    """All that a span of the kind `numbers` may mean."""
    parts = _parts(number)
    found = set(product(*parts)) if len(parts) <= MOST_PARTS else set()
    if len(parts) == MOST_PARTS:  # A date, whose order may change and whose month may be a word.
        found = {date for reading in found for date in permutations(reading)}
        found |= {date[1:] for date in found if date[0] in range(1, 13)}
    if regex.fullmatch(r"\d\d?-[0-5]\d", number):  # German writes the score 3-10 as a time.
        found.add((number.replace("-", ":"),))
    return found | _as_digits(number, len(parts))


def numbers_in(text: str) -> list[str]:
    """Unlike spans, these may touch a word, as in `x2` or `30er`."""
    return [match[0] for match in _WRITTEN.finditer(text)]


def readings_in(text: str) -> Counter[Reading]:
    """Counts what its numbers may mean, alone and in short runs, such as the score `3 to 1`."""
    found: Counter[Reading] = Counter()
    values: list[set[Value]] = []
    for number in numbers_in(text):
        values += (parts := _parts(number))
        found.update(_as_digits(number, len(parts)))
    for length in range(1, MOST_PARTS + 1):
        for run in zip(*(values[start:] for start in range(length)), strict=False):
            found.update(product(*run))
    return found


def _as_digits(number: str, parts: int) -> set[Reading]:
    digits = "".join(str(int(digit)) for digit in regex.findall(r"\d", number))
    is_a_code = parts > 2 or len(number) > LONGEST_NUMBER or number[0] in "0+("
    is_a_code |= len(digits) >= SHORTEST_PHONE and number.isdecimal()
    return {(digits,)} if is_a_code and len(digits) > MOST_PARTS else set()


@lru_cache(2**12)
def _parts(number: str) -> list[set[Value]]:
    """The possible values of each part, such as the two ends of a range."""
    if len(number) > LONGEST_NUMBER:
        return [{number}]
    if time := _TIME.fullmatch(number):
        return [{*_times(time), *_quantities(number)}]
    # NFKC writes ½ as 1⁄2.
    plain = unicodedata.normalize("NFKC", regex.sub(rf"(?<=\d)(?={_FRACTION})", "-", number))
    if (ends := regex.split(r"(?<=\d)[/⁄–-](?=\d)", plain))[1:]:
        return [part for end in ends for part in _parts(end)]
    scale = -1 if regex.match(r"\p{Sc}?[-−–]", number) else 1
    scales = (scale, 1000 * scale) if number[-1] in "kK" else (scale,)
    if values := _quantities(regex.sub(r"[^\d.,:]", "", plain)):
        return [{value * scale for value in values for scale in scales}]
    return [{Decimal(digits)} for digits in regex.findall(r"\d+", plain)]


def _times(time: Any) -> Iterator[Value]:
    written, minute = int(time["hour"]), int(time["minute"] or 0)
    hours = {written % 24, (written + 12) % 24 if written <= 12 else written % 24}
    if time["half"]:
        hours = {written % 12 + 12 * (time["half"].lower() == "p")}
    yield from (f"{hour}:{minute:02}" for hour in hours)
    yield from map(Decimal, () if minute else {written, *hours})


def _quantities(text: str) -> set[Decimal]:
    if not (text and (match := _QUANTITY.fullmatch(text))):
        return set()
    found = {Decimal(f"0{regex.sub('[.,]', '', match['whole'])}.{match['tail'] or 0}")}
    if regex.fullmatch(r"\d{1,3}[.,]\d\d[1-9]", text):
        found.add(Decimal(text.replace(",", ".")))
    return found


def is_spelt_out(value: Value, text: str, language: str) -> bool:
    """Whether `text` has the value in words, or has the word for its minus sign before it."""
    pattern = _spellings(value, language) if isinstance(value, Decimal) else None
    return bool(pattern and pattern.search(text))


@lru_cache(2**12)
def _spellings(value: Decimal, language: str) -> Any:
    """People spell out only small or round numbers. A long word may begin a compound."""
    _, digits, exponent = value.normalize().as_tuple()
    if not (engine := _speller(language)) or len(digits) > 2 or not 0 <= int(exponent) < 9:
        return None
    words = set()
    for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
        with suppress(ValueError, RbnfError):  # Some languages lack ordinals.
            words |= set(engine.format_number(int(value), purpose).text_by_ruleset.values())
    words |= {f"{word.split()[0]} {-value:f}" for word in words if value < 0}
    forms = ["[ -]?".join(map(regex.escape, regex.split("[ \xad-]", word))) for word in words]
    whole = [rf"{form}(?!{SPACED})" if len(form) < 4 else form for form in forms]
    return regex.compile(rf"(?i)(?<!{SPACED})(?:{'|'.join(whole)})") if whole else None


@cache
def _speller(language: str) -> Any:
    """CLDR's rules for writing numbers in words."""
    is_known = language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if is_known else None
