"""Learnt noise: which errors writers make, how often, and which go together in one post."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from noisymt.core.errors import DamagedRecord, InputError
from noisymt.core.lines import fitted, write_json
from noisymt.core.settings import Pattern, Settings
from noisymt.core.validation import validate
from noisymt.noise.informal import informally
from noisymt.noise.kinds import kinds_between_lines, kinds_between_tokens
from noisymt.noise.settings import NOISES, NoiseName
from noisymt.noise.sites import HABITS, OF_MARKS, Habit, Site, Sites, first_word, plain
from noisymt.text.slang import Slang, without_accents
from noisymt.text.spans import has_whole
from noisymt.text.tokens import Token, line_of, tokens_of
from noisymt.text.words import cased_like, key

FILE, FORMAT = "noise.json", 1
ATTEMPTS = 5  # At noise that leaves a line's spans whole.

T = TypeVar("T")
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


def read_noise(folder: Path, language: str | None = None) -> NoiseModel:
    """Refuses a model of another language than `language`, if that is given."""
    file = folder / FILE
    if not file.is_file():
        raise InputError(
            f"{folder}: it has no {FILE}; give a folder that `noisymt learn` wrote, or the `model` "
            "folder of an experiment's normaliser."
        )
    try:
        content = json.loads(file.read_bytes())
        version = content["format"]
    except (ValueError, RecursionError, TypeError, KeyError):
        raise DamagedRecord(file) from None
    if version != FORMAT:
        raise InputError(f"{file}: this noisymt reads only format {FORMAT}; learn the noise again.")
    model = validate(NoiseModel, content, str(file))
    if language:
        from noisymt.text.language_names import code_of  # Slow to import.

        if code_of(language) != code_of(model.language):
            raise InputError(f"{file}: its noise is for '{model.language}', and not '{language}'.")
    return model


def write_noise(model: NoiseModel, folder: Path) -> None:
    write_json(folder / FILE, model.model_dump())


class Noiser:
    """Adds a model's noise to lines. `strength` multiplies the odds of every error."""

    def __init__(self, model: NoiseModel, generator: random.Random, strength: float = 1) -> None:
        self.errors, self.sites, self.random = model.errors, Sites(model.errors), generator
        self.slang = Slang.model_construct(habits=model.habits, slips=model.slips)
        self.writers = [{h: strength * w.odds.get(h, 1) for h in HABITS} for w in model.writers]
        self.shares = dict(enumerate(writer.share for writer in model.writers))

    def add(self, line: str) -> str:
        """The line as one of the model's writers might have posted it, with its spans whole."""
        return self._noised(line)[0]

    def labelled(self, line: str) -> tuple[str, list[NoiseName]]:
        """As `add`, with the kinds of noise that the line was given."""
        noisy, meant, written = self._noised(line)
        kinds = {*kinds_between_lines(line_of(meant), line), *kinds_between_tokens(written, meant)}
        return noisy, [kind for kind in NOISES if kind in kinds and noisy != line]

    def _noised(self, line: str) -> tuple[str, list[Token], list[Token]]:
        """Also gives the tokens that the writer meant, and what was written for each."""
        tokens, draw = tokens_of(line), self.random.random
        protected = [token.text for token in tokens if token.is_span]
        writer = self.writers[self._drawn(self.shares)]
        for _ in range(ATTEMPTS):
            habits = [
                site.habit
                for site in self.sites.in_line
                if draw() * (1 + (odds := site.odds * writer[site.habit])) < odds
            ]
            meant = tokens_of("".join(self._informal(tokens))) if "informal" in habits else tokens
            made = [
                (at, site)
                for at, sites in enumerate(self.sites.in_tokens(meant))
                for site in sites
                if draw() * (1 + (odds := site.odds * writer[site.habit])) < odds
            ]
            written = self._with_errors(meant, made)
            if "shouting" in habits:
                written = [t if t.is_span else t._replace(text=t.text.upper()) for t in written]
            if "typography" in habits and not line.isascii():
                written = list(map(_plain, written))
            noisy = fitted(line_of(written))
            if noisy == line or (noisy.strip() and has_whole(protected, noisy)):
                return noisy, meant, written
        return line, tokens, tokens

    def _with_errors(self, tokens: list[Token], made: list[tuple[int, Site]]) -> list[Token]:
        written, respelt_to = [*tokens], 0
        for at, site in made:
            text, marks, is_span = written[at]
            if site.habit in OF_MARKS:
                if marks == tokens[at].marks:  # Or they were inside a phrase that has gone.
                    marks = self.error(site, marks)
            elif site.habit not in _RESPELLING:
                text = self.error(site, text)
            elif at >= respelt_to:
                text, respelt_to = self.error(site, text), at + site.size
                if site.size > 1:  # Only the marks after the phrase remain.
                    text, marks = text if at == first_word(tokens) else text.lower(), ""
                    rest = [Token("", "")] * (site.size - 2)
                    written[at + 1 : respelt_to] = *rest, Token("", tokens[respelt_to - 1].marks)
            written[at] = Token(text, marks, is_span)
        return written

    def _drawn(self, weights: dict[T, float]) -> T:
        """Quicker than `random.choices`, as most choices are among few."""
        left = self.random.random() * sum(weights.values())
        for choice, weight in weights.items():
            if (left := left - weight) < 0:
                return choice
        return choice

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
            context = self._drawn({context: chances[context] for context in site.contexts})
        form = self._drawn(table[context])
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


_RESPELLING = frozenset(("words", "rewrites"))


def _plain(token: Token) -> Token:
    text, marks, is_span = token
    return Token(text if is_span else plain(text), plain(marks), is_span)


def _as_typed(form: str, word: str) -> str:
    """A form in small letters, with the case and the apostrophe of the word that it replaces."""
    return cased_like(word, form.replace("'", "’") if "’" in word else form)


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
