"""Training pairs as people would post them. Repair cannot undo these changes with certainty."""

import random
import re
from functools import partial

from noisymt.text.slang import Slang
from noisymt.text.words import WordCounts

HABIT, SLIP = 0.7, 0.15  # The chance of a habit in an informal line, and of a slip at each place.
LONGEST_CLAUSE = 60  # In characters.
REMEMBERED = 10_000  # Neighbours in a corpus are often alike, so a first clause is drawn from many.
JOINTS = (" ", " ", " ", ", ")


def informally(text: str, slang: Slang, generator: random.Random) -> str:
    """A writer keeps to a habit through the line, and slips here and there."""
    changed = text
    for pattern, written in slang.habits.items():
        if generator.random() < HABIT:
            changed = re.sub(pattern, written.replace("\\", r"\\"), changed)
    for pattern, written in slang.slips.items():
        changed = re.sub(pattern, partial(_perhaps, written, generator), changed)
    if text[:1].isupper():  # A habit may drop the first word.
        changed = changed[:1].upper() + changed[1:]
    return changed or text


def _perhaps(written: str, generator: random.Random, match: re.Match[str]) -> str:
    return written if generator.random() < SLIP else match[0]


class RunOns:
    """Joins sentences with no stop or capital between them. `words` has each side's capitals."""

    def __init__(self, words: list[WordCounts], stop: str, generator: random.Random) -> None:
        self.words, self.stop, self.random = words, stop, generator
        self.clauses: list[list[str]] = []

    def perhaps(self, texts: list[str], chance: float) -> list[str]:
        if max(map(len, texts)) > LONGEST_CLAUSE:
            return texts
        joined = texts
        if self.clauses and self.random.random() < chance:
            firsts, joint = self.random.choice(self.clauses), self.random.choice(JOINTS)
            seconds = map(WordCounts.uncapitalised, self.words, texts)
            joined = [first + joint + second for first, second in zip(firsts, seconds, strict=True)]
        if self.stop and all(text.endswith(self.stop) for text in texts):
            self._remember([text.rstrip(self.stop) for text in texts])
        return joined

    def _remember(self, clause: list[str]) -> None:
        at = self.random.randrange(REMEMBERED)
        if at < len(self.clauses):
            self.clauses[at] = clause
        else:
            self.clauses.append(clause)
