"""How each family of multilingual models is told its languages."""

from typing import Any, NamedTuple

import regex

from noisymt.core.errors import InputError
from noisymt.text.language_names import closest_code, code_of, usual_code
from noisymt.text.languages import Languages

# By its tokeniser's class: a pattern for a family's codes, whose group is the language's tag.
_CODES = {
    "NllbTokenizer": r"([a-z]{3}_[A-Z][a-z]{3})",
    "M2M100Tokenizer": r"__([a-z]{2,3})__",
    "MBart50Tokenizer": r"([a-z]{2})_[A-Z]{2}",
    "MBartTokenizer": r"([a-z]{2})_[A-Z]{2}",
    "MarianTokenizer": r">>(\w+)<<",
    "T5Tokenizer": r"<2([a-z]{2,3}(?:_\w+)?)>",  # MADLAD's. Its <2NL> is a region.
}
_PREFIXED = ("MarianTokenizer", "T5Tokenizer")  # Their source begins with the target's code.


class Steering(NamedTuple):
    start: list[int]  # What the decoder is given before its first free token.
    prefix: str = ""  # What goes before each source.
    finer_codes: tuple[str, ...] = ()  # Those chosen over the usual one, as Twi's over Akan's.
    is_madlad: bool = False


def codes_of(tokeniser: Any) -> dict[str, str]:
    """Each language's tag, with its token."""
    pattern = regex.compile(_CODES.get(_family(tokeniser), "(?!)"))
    matches = filter(None, map(pattern.fullmatch, tokeniser.get_vocab()))
    return {match[1]: match[0] for match in matches}


def steer(tokeniser: Any, config: Any, languages: Languages, asked: str, name: str) -> Steering:
    """Also sets the tokeniser's source language. `asked` has the user's prompt and prefix."""
    family, codes, finer = _family(tokeniser), codes_of(tokeniser), []
    start = [config.decoder_start_token_id]

    def code(language: str) -> str:
        try:
            tag = closest_code(language, codes)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        if usual_code(language, codes) not in (None, tag):
            finer.append(tag)
        return codes[tag]

    if family == "MarianTokenizer":
        check_pair(tokeniser.source_lang, tokeniser.target_lang, languages, name)
    if family in _PREFIXED:
        is_needed = codes and not regex.search(_CODES[family], asked)
        prefix = f"{code(languages.target)} " if is_needed else ""
        return Steering(start, prefix, tuple(finer), family == "T5Tokenizer" and bool(codes))
    if family not in _CODES:
        return Steering(start)
    tokeniser.src_lang = code(languages.source).strip("_")
    target = tokeniser.convert_tokens_to_ids(code(languages.target))
    start = [target] if family == "MBartTokenizer" else [tokeniser.eos_token_id, target]
    return Steering(start, finer_codes=tuple(finer))


def has_unknown_codes(tokeniser: Any, asked: str) -> bool:
    """Whether a model of another family, such as SeamlessM4T, would get no target language."""
    pattern = regex.compile("|".join(_CODES.values()))
    codes = list(filter(pattern.fullmatch, tokeniser.get_added_vocab()))
    is_given = any(code in asked for code in codes)
    return _family(tokeniser) not in _CODES and len(codes) > 1 and not is_given


def _family(tokeniser: Any) -> str:
    return type(tokeniser).__name__.removesuffix("Fast")


def check_pair(source: str | None, target: str | None, languages: Languages, name: str) -> None:
    """A model names one language by two letters, and a group of them by more."""
    sides = [("reads", source, languages.source), ("writes", target, languages.target)]
    for verb, known, wanted in sides:
        if known and len(known) == 2 and code_of(wanted) not in ("", code_of(known)):
            raise InputError(f"{name}: the model {verb} only '{known}', and not {wanted}.")
