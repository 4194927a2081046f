"""Seeded noise, by rules, of the kinds that PMUMT's authors found in real posts."""

import random
import re

from noisymt.text.slang import Slang, without_accents

WORD_AND_SPACE = re.compile(r"([^\W\d_]+(?:['’][^\W\d_]+)?)( ?)")
MIXED = ("typos", "accents", "phonetic", "case", "abbreviations", "stretching", "spacing")


class Noise:
    def __init__(self, slang: Slang, generator: random.Random) -> None:
        self.random = generator
        self.sounds = slang.sound_rules
        self.abbreviations = {full: short for short, full in reversed(slang.abbreviations.items())}

    def add(self, text: str, rate: float) -> str:
        """Adds noise to a share of the words. Each gets a kind of noise that would change it."""

        def perhaps(match: re.Match[str]) -> str:
            if self.random.random() >= rate:
                return match[0]
            spellings = [self.misspelt(match[1], match[2], kind) for kind in MIXED]
            return self.random.choice([text for text in spellings if text != match[0]])

        return WORD_AND_SPACE.sub(perhaps, text)

    def misspelt(self, word: str, space: str, kind: str) -> str:
        """The word and its space, with one kind of noise. It may leave them alone."""
        match kind:
            case "typos":
                at = self.random.randrange(len(word))
                head, letter, tail = word[:at], word[at], word[at + 1 :]
                swapped = head + tail[:1] + letter + tail[1:]
                word = self.random.choice([head + tail or word, head + letter * 2 + tail, swapped])
            case "accents":
                word = without_accents(word)
            case "phonetic":
                heard = (old.sub(new, word) for old, new in self.sounds)
                word = self.random.choice([other for other in heard if other != word] or [word])
            case "case":
                word = word.upper() if word.islower() else word.lower()
            case "abbreviations":
                word = self.abbreviations.get(word.lower(), word)
            case "stretching":
                word += word[-1] * self.random.randint(2, 5)
            case "spacing":
                unmarked = re.sub("['’]", self.random.choice(["", " "]), word)
                return word if unmarked == word else unmarked + space
        return word + space
