"""Copies of a text, each with one kind of synthetic noise at one rate."""

import random
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.lines import fitted, read_lines, write_json
from noisymt.corpora import store
from noisymt.corpora.noise import WORD_AND_SPACE, Noise
from noisymt.corpora.test_sets import NOISES, Stress
from noisymt.text.slang import Slang, read_slang
from noisymt.text.spans import spans

EMOJI = "😂😭🙏🔥😍🤔"

Edit = tuple[int, int, str]  # Where it starts and ends, and what goes there.


def stressed(lines: Iterable[str], stress: Stress, slang: Slang, seed: int, name: str) -> list[str]:
    """A sample of the lines, and then a copy of it for each kind of noise and each rate."""
    plain = (unicodedata.normalize("NFC", line.strip()) for line in lines)
    if not (sample := _sample(plain, stress.lines, random.Random(seed))):
        raise InputError(f"{name}: it has no text to add noise to.")
    copies = [*sample]
    for noise in NOISES:
        # A higher rate has the edits of a lower one, so that many lines are asked only once.
        generator = random.Random(f"{seed} {noise}")
        edits = _Edits(slang, generator)
        drawn = [(line, edits.possible(line, noise), generator.random()) for line in sample]
        for rate in stress.rates:
            copies += (
                _edited(line, own[: int(rate * len(line.split()) + luck)])
                for line, own, luck in drawn
            )
    return copies


def _sample(lines: Iterable[str], size: int, generator: random.Random) -> list[str]:
    """Reservoir sampling, which holds only the sample."""
    kept: list[str] = []
    for seen, line in enumerate(filter(None, lines)):
        if seen < size:
            kept.append(line)
        elif (place := generator.randrange(seen + 1)) < size:
            kept[place] = line
    return kept


class _Edits:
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
            (start, end, text)
            for start, end, text in self._edits(line, noise)
            if text != line[start:end] and taken.isdisjoint(range(start, end + 1))
        ]
        return self.random.sample(edits, len(edits))

    def _edits(self, line: str, noise: str) -> Iterator[Edit]:
        if noise == "acronyms":
            phrases = self.phrase.finditer(line.replace("’", "'"))
            return ((*m.span(), self.acronyms.get(m[0].lower(), m[0])) for m in phrases)
        if noise == "punctuation":
            return ((*m.span(), "") for m in re.finditer(r"(?<=\w) ?[.,;:!?…]+(?= |$)", line))
        words = WORD_AND_SPACE.finditer(line)
        return ((*m.span(), self._respelt(m[1], m[2], noise)) for m in words)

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


def write_stressed(test: Path, stress: Stress, slang: Path | None, seed: int, folder: Path) -> None:
    """From the test's clean source, if it has one."""
    column = store.columns(test)[0]
    lines, name = read_lines(store.column_file(test, column)), f"tests.{test.name}"
    copies = stressed(lines, stress, read_slang(slang), seed, name)
    kept = store.write_rows(folder, ({"noisy": line} for line in copies))
    write_json(folder / store.RECORD, {"kept": kept, "dropped": {}})
