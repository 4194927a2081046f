"""Seeded noise, by rules, of the kinds that PMUMT's authors found in real posts."""

import random
import re

from noisymt.text.slang import Slang, without_accents

WORD_AND_SPACE = re.compile(r"([^\W\d_]+(?:['’][^\W\d_]+)?)( ?)")


class Noise:
    def __init__(self, slang: Slang, generator: random.Random) -> None:
        self.sounds, self.random = slang.sounds, generator
        self.abbreviations = {full: short for short, full in reversed(slang.abbreviations.items())}

    def add(self, text: str, rate: float) -> str:
        """Adds noise to a share of the words. Each gets a kind of noise that would change it."""

        def perhaps(match: re.Match[str]) -> str:
            if self.random.random() >= rate:
                return match[0]
            spellings = self.misspellings(*match.groups()).values()
            return self.random.choice([text for text in spellings if text != match[0]])

        return WORD_AND_SPACE.sub(perhaps, text)

    def misspellings(self, word: str, space: str) -> dict[str, str]:
        """The word and its space, with each kind of noise. Some kinds may leave them alone."""
        at = self.random.randrange(len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        slips = [head + tail or word, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]]
        heard = [re.sub(old, new.replace("\\", r"\\"), word) for old, new in self.sounds.items()]
        spellings = {
            "typos": self.random.choice(slips),
            "accents": without_accents(word),
            "phonetic": self.random.choice([other for other in heard if other != word] or [word]),
            "case": word.upper() if word.islower() else word.lower(),
            "abbreviations": self.abbreviations.get(word.lower(), word),
            "stretching": word + word[-1] * self.random.randint(2, 5),
        }
        unmarked = re.sub("['’]", self.random.choice(["", " "]), word)
        spacing = word if unmarked == word else unmarked + space
        return {name: text + space for name, text in spellings.items()} | {"spacing": spacing}
