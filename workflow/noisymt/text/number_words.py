"""A language's words for numbers, months, powers of ten and units, from CLDR and num2words."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import regex
from anyascii import anyascii

from noisymt.text.scripts import SPACED

# People spell out only small or round numbers.
_SPELT = [*range(100), *(digit * 10**power for power in range(2, 10) for digit in range(1, 10))]
_CASES = ("genitive", "dative", "instrumental")
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {"X" * (value // 10) + _UNITS[value % 10]: value for value in range(2, 40)}
# In metres, kilograms or litres, by CLDR's names.
_IMPERIAL = {
    "inch": 0.0254,
    "foot": 0.3048,
    "yard": 0.9144,
    "mile": 1609.344,
    "mile-per-hour": 1609.344,
    "knot": 1852,
    "ounce": 0.02835,
    "pound": 0.4536,
    "gallon": 3.785,
}
SHORTEST_STEM = 4  # A shorter word begins too many others.


def values_in_words(text: str, language: str) -> Counter[int]:
    """Numerals with any ending, as in `трьома` or `dreimal`, Roman numerals, and months."""
    values, pattern = _stems(language)
    found = Counter(values[stem] for stem in pattern.findall(_plain(text)) if stem in values)
    named = _ROMAN | _months(language)
    words = regex.findall(rf"{SPACED}+", text)
    return found + Counter(named[word] for word in words if word in named)


@cache
def has_ordinals(language: str) -> bool:
    """Without them, a missing number may only be spelt in a way that we cannot read."""
    return not language or any(_spellings(2, language, "ordinal"))


@cache
def scales(language: str) -> dict[str, int]:
    """The words that multiply a number, such as `लाख`. `5k` may mean kilometres too."""
    if not (locale := _locale(language)):
        return {}
    words = dict.fromkeys(_unit_names("kilometer", locale), 1000)
    for by_plural in locale.compact_decimal_formats.values():
        for by_size in by_plural.values():
            for size, form in by_size.items():
                words[form.pattern] = int(size) // 10 ** max(form.pattern.count("0") - 1, 0)
    named = {regex.sub(r"[\d'.]", "", form).strip().casefold(): n for form, n in words.items()}
    return {_stem(word): scale for word, scale in named.items() if word}


@cache
def imperial_units(language: str) -> dict[str, float]:
    """Each name of a unit that a translator may convert, with its metric size."""
    if not (locale := _locale(language)):
        return {}
    return {name: size for unit, size in _IMPERIAL.items() for name in _unit_names(unit, locale)}


def _unit_names(unit: str, locale: Any) -> set[str]:
    from babel.units import format_unit

    amounts = (
        format_unit(amount, unit, width, locale=locale)
        for amount in (1, 2, 5)
        for width in ("short", "long")
    )
    return {regex.sub(r"[\d.]", "", amount).strip().casefold() for amount in amounts}


@cache
def _locale(language: str) -> Any:
    from babel import Locale, localedata  # Seldom needed.

    return Locale(language) if language and localedata.exists(language) else None


@cache
def _months(language: str) -> dict[str, int]:
    """A capital is never dropped, since `may` is no month."""
    contexts = locale.months.values() if (locale := _locale(language)) else []
    return {
        form: month
        for widths in contexts
        for width in ("wide", "abbreviated")
        for month, name in widths[width].items()
        for form in (name.rstrip("."), name.rstrip(".").capitalize())
    }


@cache
def _stems(language: str) -> tuple[dict[str, int], Any]:
    values: dict[str, int] = {}
    for value in _SPELT:
        for kind in ("cardinal", "ordinal"):
            for word in map(_plain, _spellings(value, language, kind)):
                values.setdefault(_stem(word), value)
                if value >= 100 and word.startswith(one := _one(language)):  # `a billion`
                    values.setdefault(_stem(word.removeprefix(one).strip()), value)
    long = [stem for stem in values if len(stem) >= SHORTEST_STEM]
    short = [stem for stem in values if 0 < len(stem) < SHORTEST_STEM]
    # Scripts with no capitals often join a prefix or a particle to the word.
    either = rf"(?<!\p{{LC}})\L<long>|(?<!{SPACED})\L<short>(?!\p{{LC}})"
    return values, regex.compile(either, long=long or ["\0"], short=short or ["\0"])


@cache
def _one(language: str) -> str:
    word = next(_spellings(1, language, "cardinal"), "\0")
    return f"{word} " if regex.match(SPACED, word) else word


def _stem(word: str) -> str:
    """Endings differ most in their vowels."""
    while len(word) > SHORTEST_STEM and not anyascii(word[-1]).strip("aeiouy'"):
        word = word[:-1]
    return word


def _plain(text: str) -> str:
    return str(regex.sub("[’ʼ]", "'", text.casefold().replace("-", " ")))


def _spellings(value: int, language: str, kind: str) -> Iterator[str]:
    """CLDR has more languages, but num2words has some cases and ordinals that it lacks."""
    from num2words import CONVERTER_CLASSES, num2words  # type: ignore[import-untyped]
    from unicode_rbnf.engine import FormatPurpose, RbnfError

    if engine := _engine(language):
        with suppress(ValueError, RbnfError):
            spelt = engine.format_number(value, FormatPurpose[kind.upper()])
            yield from spelt.text_by_ruleset.values()
    if language in CONVERTER_CLASSES:
        for options in [{}, *({"case": case} for case in _CASES)]:
            with suppress(Exception):  # Each language refuses what it lacks in its own way.
                if isinstance(word := num2words(value, lang=language, to=kind, **options), str):
                    yield word


@cache
def _engine(language: str) -> Any:
    from unicode_rbnf.engine import RbnfEngine

    is_known = language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if is_known else None
