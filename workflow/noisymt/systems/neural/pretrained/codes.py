"""How each family of multilingual models is told its languages."""

from typing import Any, NamedTuple

import regex

from noisymt.core.errors import InputError
from noisymt.text.language_names import closest_code, code_of
from noisymt.text.languages import Languages

# By its tokeniser's class: a pattern for a family's codes, whose group is the language's tag.
_CODES = {
    "NllbTokenizer": r"([a-z]{3}_[A-Z][a-z]{3})",
    "M2M100Tokenizer": r"__([a-z]{2,3})__",
    "MBart50Tokenizer": r"([a-z]{2})_[A-Z]{2}",
    "MBartTokenizer": r"([a-z]{2})_[A-Z]{2}",
    "MarianTokenizer": r">>(\w+)<<",
}


class Steering(NamedTuple):
    start: list[int]  # What the decoder is given before its first free token.
    prefix: str = ""  # What goes before each source.


def steer(tokeniser: Any, config: Any, languages: Languages, prefix: str, name: str) -> Steering:
    """Also sets the tokeniser's source language. `prefix` is the user's own."""
    family = type(tokeniser).__name__.removesuffix("Fast")
    pattern = regex.compile(_CODES.get(family, "(?!)"))
    matches = filter(None, map(pattern.fullmatch, tokeniser.get_vocab()))
    codes = {match[1]: match[0] for match in matches}
    start = [config.decoder_start_token_id]

    def code(language: str) -> str:
        try:
            return str(codes[closest_code(language, codes)])
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    if family == "MarianTokenizer":
        check_pair(tokeniser.source_lang, tokeniser.target_lang, languages, name)
        is_needed = codes and not pattern.match(prefix)
        return Steering(start, f"{code(languages.target)} " if is_needed else "")
    if family not in _CODES:
        return Steering(start)
    tokeniser.src_lang = code(languages.source).strip("_")
    target = tokeniser.convert_tokens_to_ids(code(languages.target))
    return Steering([target] if family == "MBartTokenizer" else [tokeniser.eos_token_id, target])


def check_pair(source: str | None, target: str | None, languages: Languages, name: str) -> None:
    """A model names one language by two letters, and a group of them by more."""
    sides = [("reads", source, languages.source), ("writes", target, languages.target)]
    for verb, known, wanted in sides:
        if known and len(known) == 2 and code_of(wanted) not in ("", code_of(known)):
            raise InputError(f"{name}: the model {verb} only '{known}', and not {wanted}.")
