"""Copies of a text, each with one kind of synthetic noise at one rate."""

import random
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from noisymt.core.errors import InputError
from noisymt.core.lines import fitted
from noisymt.noise.kinds import kinds_in
from noisymt.noise.misspellings import WORD_AND_SPACE, Noise
from noisymt.noise.model import NoiseModel, Noiser
from noisymt.noise.sampling import sample
from noisymt.noise.settings import NOISES, NoiseName, Stress
from noisymt.noise.sites import OF_MARKS
from noisymt.text.corrections import Correction
from noisymt.text.slang import Slang
from noisymt.text.spans import has_whole, spans
from noisymt.text.tokens import Token, tokens_of

EMOJI = "😂😭🙏🔥😍🤔"
_MARKS = re.compile(r"(?<=\w) ?[.,;:!?…]+(?= |$)")


class Edit(NamedTuple):
    start: int
    end: int
    text: str  # What goes there.


def stressed(
    lines: Iterable[str],
    stress: Stress,
    slang: Slang,
    seed: int,
    name: str,
    model: NoiseModel | None = None,
) -> list[str]:
    """A sample of the lines, and then a copy of it for each kind of noise and each rate.

    The errors are those of `model`, if there is one. A model learns no emoji, so rules add those.
    """
    plain = (unicodedata.normalize("NFC", line.strip()) for line in lines)
    if not (chosen := sample(plain, stress.lines, random.Random(seed))):
        raise InputError(f"{name}: it has no text to add noise to.")
    copies = [*chosen]
    for kind in NOISES:
        generator = random.Random(f"{seed} {kind}")
        noise = (
            LearntKind(kind, Noiser(model, generator))
            if model and kind != "emoji"
            else KindByRule(kind, slang, generator)
        )
        # A higher rate has the edits of a lower one, so that many lines are asked only once.
        drawn = [(line, [*noise.edits(line)], generator.random()) for line in chosen]
        for rate in stress.rates:
            copies += (_edited(line, edits, rate, rounding) for line, edits, rounding in drawn)
    return copies


def _edited(line: str, edits: Iterable[Edit], rate: float, rounding: float) -> str:
    """With the first of the edits. Rounding at random gives short lines their share too."""
    noisy, wanted = line, int(rate * len(line.split()) + rounding)
    for start, end, text in sorted(islice(edits, wanted), reverse=True):
        noisy = noisy[:start] + text + noisy[end:]
    noisy = fitted(noisy)
    return noisy if noisy == line or has_whole([s.text for s in spans(line)], noisy) else line


class OneKind:
    """Adds one kind of noise, by rules, to a share of each line's words."""

    def __init__(
        self, kind: NoiseName, rate: float, slang: Slang, generator: random.Random
    ) -> None:
        self.rule, self.rate, self.random = KindByRule(kind, slang, generator), rate, generator

    def add(self, line: str) -> str:
        return _edited(line, self.rule.edits(line), self.rate, self.random.random())

    def labelled(self, line: str) -> tuple[str, list[NoiseName]]:
        noisy = self.add(line)
        return noisy, [] if noisy == line else [self.rule.name]


class KindByRule:
    def __init__(self, kind: NoiseName, slang: Slang, generator: random.Random) -> None:
        self.name, self.noise, self.random = kind, Noise(slang, generator), generator
        shorts = self.noise.abbreviations.items()
        self.acronyms = {full.lower(): short for full, short in shorts if " " in full}
        phrases = "|".join(map(re.escape, sorted(self.acronyms, key=len, reverse=True)))
        phrase = re.compile(rf"(?i)(?<![\w'])(?:{phrases or '(?!)'})(?![\w'])")
        self.place = {"acronyms": phrase, "punctuation": _MARKS}.get(kind, WORD_AND_SPACE)

    def edits(self, line: str) -> Iterator[Edit]:
        """In a random order. None touches a link, a handle, a number or another span."""
        taken = {at for span in spans(line) for at in range(span.start, span.end + 1)}
        text = line.replace("’", "'") if self.name == "acronyms" else line
        places = list(self.place.finditer(text))
        self.random.shuffle(places)
        for place in places:
            is_free = taken.isdisjoint(range(place.start(), place.end() + 1))
            if is_free and (written := self._written(place)) != place[0]:
                yield Edit(*place.span(), written)

    def _written(self, place: re.Match[str]) -> str:
        if self.name == "punctuation":
            return ""
        if self.name == "acronyms":
            return self.acronyms.get(place[0].lower(), place[0])
        word, space = place.groups()
        if self.name == "emoji":
            return word + (f" {self.random.choice(EMOJI)} " if space else "")
        if self.name == "vowels":
            short = word[0] + re.sub("[aeiou]", "", word[1:])
            return (short if len(word) > 3 else word) + space
        return self.noise.misspelt(word, space, self.name)


class LearntKind:
    def __init__(self, kind: NoiseName, noiser: Noiser) -> None:
        self.name, self.noiser = kind, noiser

    def edits(self, line: str) -> Iterator[Edit]:
        """In a random order, in which an error comes the sooner the more often writers make it."""
        taken: set[int] = set()
        for _, edit in sorted(self._timed(line)):
            if taken.isdisjoint(places := range(edit.start, max(edit.end, edit.start + 1))):
                taken.update(places)
                yield edit

    def _timed(self, line: str) -> Iterator[tuple[float, Edit]]:
        tokens = tokens_of(line)
        starts = [0, *accumulate(len(token.text + token.marks) for token in tokens)]
        for at, sites in enumerate(self.noiser.sites.in_tokens(tokens)):
            for site in sites:
                start, end = starts[at], starts[at + site.size]
                middle = end - len(tokens[at + site.size - 1].marks)
                word, marks = line[start:middle], line[middle:end]
                if site.habit in OF_MARKS:
                    edit = Edit(middle, end, self.noiser.error(site, marks))
                    written = Token(word, edit.text)
                else:
                    edit = Edit(start, middle, self.noiser.error(site, word))
                    written = Token(edit.text, marks)
                if [*kinds_in(Correction(written, word, marks))] == [self.name]:
                    yield self.noiser.random.expovariate(site.odds), edit
