"""What belongs to one language's informal writing. It comes from a file that users can replace."""

import re
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from noisymt.core.paths import shipped
from noisymt.core.settings import Pattern, Settings
from noisymt.core.validation import read_yaml, validate

_ACCENT = re.compile("[\u0300-\u036f]")
_REPEAT = re.compile(r"(\D)(?=\1)")


class Slang(Settings):
    language: str = Field(default="", exclude=True)  # Only an experiment is checked against it.
    abbreviations: dict[Annotated[str, AfterValidator(str.lower)], str] = Field(default={})
    sure: list[str] = Field(default=[])  # Abbreviations that are no words, unless in capitals.
    sounds: dict[Pattern, str] = Field(default={})  # Spellings, to others that sound the same.
    # Rewrites for training text, so no lexicon holds them.
    habits: dict[Pattern, str] = Field(default={}, exclude=True)
    slips: dict[Pattern, str] = Field(default={}, exclude=True)

    @cached_property
    def sound_rules(self) -> list[tuple[re.Pattern[str], str]]:
        """`sounds`, ready for `sub`. A backslash in a replacement is plain text."""
        return [(re.compile(old), new.replace("\\", r"\\")) for old, new in self.sounds.items()]

    def by_ear(self, word: str) -> str:
        """The same for all of a word's spellings."""
        for spelling, heard in self.sound_rules:
            word = spelling.sub(heard, word)
        return bare(word)


def read_slang(file: Path | None) -> Slang:
    return validate(Slang, read_yaml(file), str(file)) if file else Slang()


def chosen_slang(named: str | None, language: str) -> Slang:
    """A shipped file by its name, a user's file, or by default the shipped one for `language`."""
    from noisymt.text.language_names import code_of  # Slow to import, and no job needs it here.

    files = shipped("slang")
    if named:
        return read_slang(files.get(named, Path(named)))
    return read_slang({code_of(name): file for name, file in files.items()}.get(code_of(language)))


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    marked = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", _ACCENT.sub("", marked))


def bare(word: str) -> str:
    """Removes a word's accents, and cuts each run of one letter to that letter."""
    return _REPEAT.sub("", without_accents(word))
