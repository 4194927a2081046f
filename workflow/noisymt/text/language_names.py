"""Which language a name or a code stands for, by CLDR's data."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache

from langcodes import Language, find, tag_distance, tag_is_valid

from noisymt.core.errors import InputError

_NOT_IN_CLDR = {"汉语": "zh", "漢語": "zh"}
_TAG = re.compile(r"[a-z]{2,3}([-_][a-z\d]{2,8})*", re.IGNORECASE)
_BETWEEN_TWO = re.compile(r"\s*(?:-+>|[-–—_→>/2.:,]| to | into |(?<=^\w\w) (?=\w\w$))\s*")


@cache
def _language(text: str) -> Language | None:
    """`text` is a code, such as `zh-Hans`, or holds a name, as `informal Thai` does."""
    text = text.strip()
    if _TAG.fullmatch(text) and tag_is_valid(text):
        return Language.get(text)
    words = re.findall(r"[^\W_]+", text)
    names = [name for name in (text, *words) if len(name) > 2 or not name.isascii()]
    if spoken := [language for name in names for language in _named(name) if _speakers(language)]:
        return max(spoken, key=_speakers)
    has_a_code = words and words[0] != text and not text.startswith(("my ", "My "))  # Not Burmese.
    return _language(words[0]) if has_a_code else _spoken_in(text)


def _named(name: str) -> Iterator[Language]:
    with suppress(LookupError):
        yield Language.get(_NOT_IN_CLDR[name]) if name in _NOT_IN_CLDR else find(name)


def _speakers(language: Language) -> int:
    return Language.make(language.prefer_macrolanguage().language).speaking_population()


def _spoken_in(country: str) -> Language | None:
    """People write `jp` for Japanese."""
    likely = Language.make(territory=country.upper()).maximize()
    is_spoken = Language.make(likely.language, territory=country.upper()).speaking_population()
    return Language.make(likely.language) if country and is_spoken else None


def code_of(language: str) -> str:
    """The code without a script or a region, or nothing for a language that is not known."""
    known = _language(language)
    return (known and known.prefer_macrolanguage().language) or ""


def script_of(language: str) -> str | None:
    """The ISO 15924 code of its usual script."""
    return known.maximize().script if (known := _language(language)) else None


def closest_code(language: str, codes: Collection[str]) -> str:
    """The one of a model's `codes` for that language in that script, and if possible its region."""
    wanted = _language(language)
    known = sorted(filter(tag_is_valid, codes), key=lambda code: (len(code), code))
    written = code_of(language), script_of(language)
    if same := [code for code in known if wanted and (code_of(code), script_of(code)) == written]:
        return min(same, key=lambda code: tag_distance(str(wanted), code))
    near = [code for code in known if wanted and tag_distance(wanted.language or "", code) < 15]
    message = f"the model has no code for {language}."
    if near:
        message += f" If one of these will do, give it under `languages`: {', '.join(near[:8])}."
    raise InputError(message)


def error_in(language: str) -> str | None:
    if _is_a_pair(language.strip()):
        return f"'{language}' is a pair of languages; give that of the text alone."
    meant = _spoken_in(language) if language.isascii() and tag_is_valid(language) else None
    if meant and script_of(language) != script_of(str(meant)) in ("Hans", "Jpan", "Kore"):
        name = Language.get(language).display_name()
        return f"'{language}' is the code of {name}; for {meant.display_name()}, write '{meant}'."
    return None


def _is_a_pair(text: str) -> bool:
    for gap in _BETWEEN_TWO.finditer(text):
        first, second = _language(text[: gap.start()]), _language(rest := text[gap.end() :])
        if not (first and second) or first.language == second.language:
            continue
        if not (_TAG.fullmatch(text) and tag_is_valid(text)):  # Serbo-Croatian is one language.
            names = (language.display_name().casefold() for language in _named(text))
            return text.casefold() not in names
        if not ((tag := Language.get(text)).territory and tag_is_valid(rest)):
            return bool(tag.extlangs)
        # `pt-br` and `en-DE` name a region, but `zh-de` and `en-de` are pairs.
        is_a_language = rest.islower() and second.maximize().territory == tag.territory
        is_a_language |= tag.territory != rest.upper()  # CS, for one, is a region no more.
        return (
            is_a_language
            or not Language.make(first.language, territory=tag.territory).speaking_population()
        )
    return False
