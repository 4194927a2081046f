"""Learnt noise: which errors writers make, how often, and which go together in one post."""

import json
import random
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Annotated

from pydantic import Field

from noisymt.core.errors import DamagedRecord, InputError
from noisymt.core.lines import fitted, write_json
from noisymt.core.settings import Pattern, Settings
from noisymt.core.validation import validate
from noisymt.noise.informal import informally
from noisymt.noise.kinds import kinds_of_noise
from noisymt.noise.settings import NoiseName
from noisymt.noise.sites import HABITS, Habit, Site, Sites, case_of, first_word, plain
from noisymt.text.slang import Slang, without_accents
from noisymt.text.spans import spans
from noisymt.text.tokens import Token, tokens_of
from noisymt.text.words import key

FILE, FORMAT = "noise.json", 1
ATTEMPTS = 5  # At noise that leaves a line's spans whole.

Chance = Annotated[float, Field(gt=0, le=1)]
_LAST_VOWEL = re.compile(r"(?i)[aeiouyà-æè-ïò-öù-üаеиоуыэюя](?=[^aeiouy]*$)")


class Writer(Settings):
    """A kind of writer. One of them writes each line."""

    share: Chance
    odds: dict[Habit, Annotated[float, Field(ge=0, le=1e6)]]  # As multiples of the model's.


class NoiseModel(Settings):
    format: int = FORMAT
    language: str
    writers: list[Writer] = Field(min_length=1)
    # For each habit and context: what is written there instead, and its chance.
    errors: dict[Habit, dict[str, Annotated[dict[str, Chance], Field(min_length=1)]]]
    # A slang file's rewrites, for the lines that a writer makes informal.
    habits: dict[Pattern, str] = Field(default={})
    slips: dict[Pattern, str] = Field(default={})


def read_noise(folder: Path) -> NoiseModel:
    file = folder / FILE
    if not file.is_file():
        raise InputError(f"{folder}: it has no {FILE}; give a folder that `noisymt learn` wrote.")
    try:
        content = json.loads(file.read_bytes())
        version = content["format"]
    except (ValueError, RecursionError, TypeError, KeyError):
        raise DamagedRecord(file) from None
    if version != FORMAT:
        raise InputError(f"{file}: this noisymt reads only format {FORMAT}; learn the noise again.")
    return validate(NoiseModel, content, str(file))


def write_noise(model: NoiseModel, folder: Path) -> None:
    write_json(folder / FILE, model.model_dump())


class Noiser:
    """Adds a model's noise to lines. `strength` multiplies the odds of every error."""

    def __init__(self, model: NoiseModel, generator: random.Random, strength: float = 1) -> None:
        self.errors, self.sites, self.random = model.errors, Sites(model.errors), generator
        self.slang = Slang(habits=model.habits, slips=model.slips)
        self.writers = [{h: strength * w.odds.get(h, 1) for h in HABITS} for w in model.writers]
        self.shares = list(accumulate(writer.share for writer in model.writers))

    def add(self, line: str) -> str:
        """The line as one of the model's writers might have posted it, with its spans whole."""
        tokens = tokens_of(line)
        protected = [token.text for token in tokens if token.is_span]
        [writer] = self.random.choices(self.writers, cum_weights=self.shares)
        for _ in range(ATTEMPTS):
            noisy = self._written(tokens, writer)
            if noisy == line or (noisy.strip() and _has_whole(protected, noisy)):
                return noisy
        return line

    def labelled(self, line: str) -> tuple[str, list[NoiseName]]:
        """As `add`, with the kinds of noise that the line was given."""
        noisy = self.add(line)
        return noisy, kinds_of_noise(noisy, line)

    def _written(self, tokens: list[Token], writer: dict[Habit, float]) -> str:
        if self._has("informal", writer):
            tokens = tokens_of("".join(self._informal(tokens)))
        parts, draw = [], self.random.random
        is_plain, is_shouted = self._has("typography", writer), self._has("shouting", writer)
        phrase_end = 0
        for at, sites in enumerate(self.sites.in_tokens(tokens)):
            text, marks, is_span = tokens[at]
            if at < phrase_end:  # Its phrase has been replaced. The last word's marks remain.
                if at < phrase_end - 1:
                    continue
                text, sites = "", tuple(site for site in sites if site.habit in _OF_MARKS)
            is_respelt = False
            for site in sites:
                odds = site.odds * writer[site.habit]
                if draw() * (1 + odds) >= odds:
                    continue
                if site.habit in _OF_MARKS:
                    marks = self.error(site, marks)
                elif site.habit not in _RESPELLING:
                    text = self.error(site, text)
                elif not is_respelt:
                    text, is_respelt = self.error(site, text), True
                    if site.size > 1:
                        phrase_end = at + site.size
                        text = text if at == first_word(tokens) else text.lower()
            if is_shouted and not is_span:
                text = text.upper()
            if at < phrase_end - 1:
                marks = ""
            if is_plain:
                text, marks = text if is_span else plain(text), plain(marks)
            parts.append(text + marks)
        return fitted("".join(parts))

    def _has(self, habit: Habit, writer: dict[Habit, float]) -> bool:
        odds = sum(site.odds for site in self.sites.in_line[habit]) * writer[habit]
        return self.random.random() * (1 + odds) < odds

    def _informal(self, tokens: list[Token]) -> Iterator[str]:
        stretch = ""
        for text, marks, is_span in tokens:
            if is_span:
                yield informally(stretch, self.slang, self.random) + text
                stretch = marks
            else:
                stretch += text + marks
        yield informally(stretch, self.slang, self.random)

    def error(self, site: Site, text: str) -> str:
        """Draws what is written at a site, in place of its word or its marks."""
        table, chances = self.errors[site.habit], self.sites.chances[site.habit]
        context = site.contexts[0]
        if len(site.contexts) > 1:
            [context] = self.random.choices(site.contexts, [chances[c] for c in site.contexts])
        [form] = self.random.choices(list(table[context]), list(table[context].values()))
        match site.habit:
            case "words":
                return _as_typed(form, text)
            case "rewrites":
                return _as_typed(f"^{key(text)}$".replace(context, form, 1).strip("^$"), text)
            case "accents":
                return without_accents(text)
            case "apostrophes":
                return text.replace("’", "'").replace("'", form)
            case "stretching":
                return _stretched(text, form)
            case "first letters" | "case":
                return _in_case(form, text)
        return form


_OF_MARKS = frozenset(("commas", "marks", "stops"))
_RESPELLING = frozenset(("words", "rewrites"))


def _has_whole(protected: list[str], line: str) -> bool:
    """A lost space or mark can run a span into its neighbour."""
    found = (span.text for span in spans(line)) if protected else ()
    return all(text in found for text in protected)


def _as_typed(form: str, word: str) -> str:
    """A form in small letters, with the case and the apostrophe of the word that it replaces."""
    return _in_case(case_of(word), form.replace("'", "’") if "’" in word else form)


def _in_case(case: str, word: str) -> str:
    if case == "capitalised":
        return word.capitalize()
    return word.upper() if case == "capitals" else word.lower()


def _stretched(word: str, form: str) -> str:
    """`form` is `..aaa` for a vowel inside the word, or `aaa` for its last letter."""
    vowel = _LAST_VOWEL.search(word) if form.startswith("..") else None
    end = vowel.end() if vowel else len(word)
    letter = word[end - 1 : end]
    return word[:end] + letter * (form.count("a") - 1) + word[end:] if letter.isalpha() else word
