"""Copies of a text, each with one kind of synthetic noise at one rate."""

import random
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from noisymt.core.errors import InputError
from noisymt.core.lines import fitted
from noisymt.noise.misspellings import WORD_AND_SPACE, Noise
from noisymt.noise.sampling import sample
from noisymt.noise.settings import NOISES, Stress
from noisymt.text.slang import Slang
from noisymt.text.spans import spans

EMOJI = "😂😭🙏🔥😍🤔"


class Edit(NamedTuple):
    start: int
    end: int
    text: str  # What goes there.


def stressed(lines: Iterable[str], stress: Stress, slang: Slang, seed: int, name: str) -> list[str]:
    """A sample of the lines, and then a copy of it for each kind of noise and each rate."""
    plain = (unicodedata.normalize("NFC", line.strip()) for line in lines)
    if not (chosen := sample(plain, stress.lines, random.Random(seed))):
        raise InputError(f"{name}: it has no text to add noise to.")
    copies = [*chosen]
    for noise in NOISES:
        # A higher rate has the edits of a lower one, so that many lines are asked only once.
        generator = random.Random(f"{seed} {noise}")
        finder = _EditFinder(slang, generator)
        drawn = [(line, finder.possible(line, noise), generator.random()) for line in chosen]
        for rate in stress.rates:
            for line, edits, rounding in drawn:
                # Rounding at random gives short lines their share of noise too.
                wanted = int(rate * len(line.split()) + rounding)
                copies.append(_edited(line, edits[:wanted]))
    return copies


class _EditFinder:
    def __init__(self, slang: Slang, generator: random.Random) -> None:
        self.noise, self.random = Noise(slang, generator), generator
        shorts = self.noise.abbreviations.items()
        self.acronyms = {full.lower(): short for full, short in shorts if " " in full}
        phrases = "|".join(map(re.escape, sorted(self.acronyms, key=len, reverse=True)))
        self.phrase = re.compile(rf"(?i)(?<![\w'])(?:{phrases or '(?!)'})(?![\w'])")

    def possible(self, line: str, noise: str) -> list[Edit]:
        """In a random order. None touches a link, a handle, a number or another span."""
        taken = {at for span in spans(line) for at in range(span.start, span.end + 1)}
        edits = [
            edit
            for edit in self._edits(line, noise)
            if edit.text != line[edit.start : edit.end]
            and taken.isdisjoint(range(edit.start, edit.end + 1))
        ]
        return self.random.sample(edits, len(edits))

    def _edits(self, line: str, noise: str) -> Iterator[Edit]:
        if noise == "acronyms":
            phrases = self.phrase.finditer(line.replace("’", "'"))
            return (
                Edit(m.start(), m.end(), self.acronyms.get(m[0].lower(), m[0])) for m in phrases
            )
        if noise == "punctuation":
            marks = re.finditer(r"(?<=\w) ?[.,;:!?…]+(?= |$)", line)
            return (Edit(m.start(), m.end(), "") for m in marks)
        words = WORD_AND_SPACE.finditer(line)
        return (Edit(m.start(), m.end(), self._respelt(m[1], m[2], noise)) for m in words)

    def _respelt(self, word: str, space: str, noise: str) -> str:
        if noise == "emoji":
            return word + (f" {self.random.choice(EMOJI)} " if space else "")
        if noise == "vowels":
            short = word[0] + re.sub("[aeiou]", "", word[1:])
            return (short if len(word) > 3 else word) + space
        return self.noise.misspellings(word, space)[noise]


def _edited(line: str, edits: list[Edit]) -> str:
    for start, end, text in sorted(edits, reverse=True):
        line = line[:start] + text + line[end:]
    return fitted(line)
