"""Which language a name or a code stands for, by CLDR's data."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache

from langcodes import Language, find, tag_distance, tag_is_valid
from langcodes.data_dicts import LANGUAGE_ALPHA3, LIKELY_SUBTAGS, MACROLANGUAGES

from noisymt.core.errors import InputError

_NOT_IN_CLDR = {"汉语": "zh", "漢語": "zh"}
_NEAR = 15  # By CLDR's distance, a reader of one language understands the other below this.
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
    """The one of a model's `codes` for that very language, or else for one that stands for it."""
    if language in codes:
        return language
    known = sorted(filter(tag_is_valid, codes))
    wanted = _exactly(language) or _language(language) or Language.make()
    tag = str(wanted)
    same = [code for code in known if _alpha3(code) == _alpha3(tag)]
    members = [code for code in known if MACROLANGUAGES.get(_alpha3(code)) == code_of(tag)]

    def best_first() -> Iterator[str | None]:
        if len(same) == 1 and not wanted.script and code_of(tag) not in LIKELY_SUBTAGS:
            yield same[0]  # CLDR does not know its script.
        if not wanted.territory:  # Dari is fa-AF, and has a code of its own.
            yield usual_code(tag, same)
        yield usual_code(tag, known)
        if (broad := _language(language)) and tag_distance(wanted, broad) < _NEAR:
            yield usual_code(language, known)  # Arabic may stand for Egyptian Arabic.
        if len(set(map(_alpha3, members))) == 1:  # NLLB's only Pashto is Southern Pashto.
            yield from (code for code in members if script_of(code) == script_of(tag))

    if best := next(filter(None, best_first()), None):
        return best
    near = [c for c in known if wanted.language and tag_distance(wanted.language, c) < _NEAR]
    message = f"the model has no code for {language}."
    if others := [*dict.fromkeys(same + members + near)][:8]:
        message += f" If one of these will do, give it under `languages`: {', '.join(others)}."
    raise InputError(message)


def usual_code(language: str, codes: Collection[str]) -> str | None:
    """The code that CLDR counts as that language in that script, and if possible in its region."""

    def written(text: str) -> tuple[str, str | None]:
        return code_of(text), "Kore" if script_of(text) == "Hang" else script_of(text)

    if not (wanted := _language(language)):
        return None
    same = [code for code in codes if tag_is_valid(code) and written(code) == written(language)]
    return min(same, key=lambda c: (tag_distance(str(wanted), c), len(c), c), default=None)


def _exactly(text: str) -> Language | None:
    """From a code or a whole English name. `_language` takes Low German for German."""
    if _TAG.fullmatch(text) and tag_is_valid(text):
        return Language.get(text)
    named = (found for found in _named(text) if found.language_name().lower() == text.lower())
    return next(named, None)


def _alpha3(code: str) -> str:
    """Without CLDR's aliases, by which Twi is Akan."""
    subtag = re.split("[-_]", code)[0]
    return LANGUAGE_ALPHA3.get(subtag, subtag)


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
