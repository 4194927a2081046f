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
_SCALES = {
    10**3: r"k\b|thousand|tausend|mil(?:le|a)?\b|тыс|tisíc",
    10**4: "[万萬만]",
    10**8: "[亿億억]",
    10**9: r"billion|bn\b|mrd\b|mil[lj]?iard|milliarde|м[иі]л[ль]?[ия]а?рд|млрд",
    10**6: r"mil[lhj]?i?[oóõã]|mio\b|м[иі]л[ль][ий]он|млн",
}
_SCALE = regex.compile(f" ?(?:{'|'.join(f'({words})' for words in _SCALES.values())})", regex.I)
_WRITTEN = regex.compile(rf"(?V1)(?<!\d)(?:(?i:{_TIME.pattern})|{NUMERAL}(?i:{_SCALE.pattern})?)")
# Thousands come in threes, or in India in twos.
_QUANTITY = regex.compile(
    r"(?<whole>[1-9]\d{0,2}(?<gap>[.,])(?:\d{2,3}\g<gap>)*\d{3}|\d*)(?:(?!\g<gap>)[.,](?<tail>\d+))?"
)
_FRACTION = "[¼-¾⅐-⅞]"


@lru_cache(2**12)
def readings(number: str) -> set[Reading]:
    """All that a span of the kind `numbers` may mean."""
    parts = _parts(number)
    meanings = set(product(*parts)) if len(parts) <= MOST_PARTS else set()
    if len(parts) == MOST_PARTS:  # A date, whose order may change and whose month may be a word.
        meanings = {date for reading in meanings for date in permutations(reading)}
        meanings |= {date[1:] for date in meanings if date[0] in range(1, 13)}
    if regex.fullmatch(r"\d\d?-[0-5]\d", number):  # German writes the score 3-10 as a time.
        meanings.add((number.replace("-", ":"),))
    if regex.fullmatch(r"[5-9]\d", number):  # It may be a year.
        meanings.add((Decimal(f"19{number}"),))
    return meanings | _as_digits(number, len(parts))


def with_scale(text: str, start: int, end: int) -> str:
    """The number at this place, with any word such as `million` that follows it."""
    scale = _SCALE.match(text, end)
    return text[start : scale.end() if scale else end]


@lru_cache(2**12)
def numbers_in(text: str) -> list[str]:
    """Unlike spans, these may touch a word, as in `x2` or `30er`."""
    return [match[0] for match in _WRITTEN.finditer(text)]


def readings_in(text: str) -> Counter[Reading]:
    """Counts what its numbers may mean, alone and in short runs, such as the score `3 to 1`."""
    counts: Counter[Reading] = Counter()
    values: list[set[Value]] = []
    for number in numbers_in(text):
        parts = _parts(number)
        values += parts
        counts.update(_as_digits(number, len(parts)))
    for length in range(1, MOST_PARTS + 1):
        for run in zip(*(values[start:] for start in range(length)), strict=False):
            counts.update(product(*run))
    return counts


def _as_digits(number: str, parts: int) -> set[Reading]:
    digits = "".join(str(int(digit)) for digit in regex.findall(r"\d", number))
    is_a_code = parts > 2 or len(number) > LONGEST_NUMBER or number[0] in "0+("
    is_a_code |= len(digits) >= SHORTEST_PHONE and number.isdecimal()
    return {(digits,)} if is_a_code and len(digits) > MOST_PARTS else set()


@lru_cache(2**12)
def _parts(number: str) -> list[set[Value]]:
    """The possible values of each part, such as the two ends of a range."""
    if len(number) > LONGEST_NUMBER or regex.search("[⁰¹²³⁴-⁹]", number):
        return [{number}]
    if time := _TIME.fullmatch(number):
        return [{*_times(time), *_quantities(number)}]
    # NFKC writes ½ as 1⁄2.
    plain = unicodedata.normalize("NFKC", regex.sub(rf"(?<=\d)(?={_FRACTION})", "-", number))
    ends = regex.split(r"(?<=\d) ?[/⁄–-] ?(?=\d)", plain)
    if len(ends) > 1:
        return [part for end in ends for part in _parts(end)]
    scale = -1 if regex.match(r"\p{Sc}?[-−–]", number) else 1
    if word := _SCALE.search(number):
        scale *= list(_SCALES)[word.lastindex - 1]
    if values := _quantities(regex.sub(r"[^\d.,:]", "", plain)):
        return [{value * scale for value in values}]
    return [{Decimal(digits)} for digits in regex.findall(r"\d+", plain)]


def _times(time: Any) -> Iterator[Value]:
    written, minute = int(time["hour"]), int(time["minute"] or 0)
    hours = {written % 24, (written + 12) % 24 if written <= 12 else written % 24}
    if time["half"]:
        hours = {written % 12 + (12 if time["half"].lower() == "p" else 0)}
    yield from (f"{hour}:{minute:02}" for hour in hours)
    if not minute:
        yield from map(Decimal, {written, *hours})


def _quantities(text: str) -> set[Decimal]:
    if not (text and (match := _QUANTITY.fullmatch(text))):
        return set()
    values = {Decimal(f"0{regex.sub('[.,]', '', match['whole'])}.{match['tail'] or 0}")}
    if regex.fullmatch(r"\d{1,3}[.,]\d\d[1-9]", text):
        values.add(Decimal(text.replace(",", ".")))
    return values


def spelt_out(text: str, language: str) -> Counter[Value]:
    """The values that `text` has in words, or with a word for their minus sign."""
    values, pattern = _spellings(language)
    counts: Counter[Value] = Counter()
    if not values:
        return counts
    for match in pattern.finditer(text.casefold()):
        if match["digits"]:
            value = Decimal(match["digits"].replace(",", "."))
        else:
            value = values[_joined(match["words"])]
        counts[-value if match["minus"] else value] += 1
    return counts


@cache
def _spellings(language: str) -> tuple[dict[str, Decimal], Any]:
    """By CLDR's rules. People spell out only small or round numbers."""
    from unicode_rbnf.engine import FormatPurpose, RbnfEngine, RbnfError  # Seldom needed.

    if language not in RbnfEngine.get_supported_languages():
        return {}, None
    engine = RbnfEngine.for_language(language)

    def words(value: int, *purposes: FormatPurpose) -> Iterator[str]:
        for purpose in purposes:
            with suppress(ValueError, RbnfError):  # Some languages lack ordinals.
                yield from engine.format_number(value, purpose).text_by_ruleset.values()

    rounds = [digit * 10**power for power in (2, 3, 4, 5, 6) for digit in range(1, 10)]
    kinds = FormatPurpose.CARDINAL, FormatPurpose.ORDINAL
    named = {word: value for value in [*range(100), *rounds] for word in words(value, *kinds)}
    named |= {w.split()[1]: v for w, v in named.items() if v in (100, 1000, 10**6) and " " in w}
    forms = {word.casefold().replace("\xad", "") for word in named}
    forms |= {form.replace(old, new) for form in forms for old, new in ("- ", " -")}
    signs = {word.split()[0] for word in words(-1, kinds[0]) if " " in word} or {"\0"}
    number = rf"(?<words>\L<forms>)(?!{SPACED})|(?<digits>(?(minus)\d+(?:[.,]\d+)?|(?!)))"
    pattern = regex.compile(
        rf"(?<!{SPACED})(?<minus>\L<signs> )?(?:{number})", forms=forms, signs=signs
    )
    return {_joined(word.casefold()): Decimal(value) for word, value in named.items()}, pattern


def _joined(words: str) -> str:
    return str(regex.sub("[ \xad-]", "", words))
