"""Telling whether a system still gives its kept answers, even if it answers at random.

A line whose answer now differs is asked a second time. If the system is the same, the second
answer is as likely to be nearer the kept one as the first. If it has changed, the two new answers
go together. The points are those of Wald's sequential test between these two.
"""

import random
from collections import Counter
from collections.abc import Callable

import regex

from noisymt.systems.lines.backend import Answer
from noisymt.systems.lines.store import Store

ROUNDS = (8, 16, 32, 64, 128, 256)  # How many lines each asks. The first is usually the last.
NEARER_NEW, NEITHER, NEARER_KEPT = 1, -1, -3
UNCHANGED = -0.5  # Only for a system that drifts, which must then differ on a third of its lines.
PROOF = 12  # A system that only samples gets so many points less than once in a thousand.
DISPROOF = -6  # Where most lines differ. Where few do, evidence is dear, and 0 ends the test.

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]|\w+|\S")


class Probe:
    """Asks a system again. `preferred` are lines whose new answers would be of use."""

    def __init__(self, ask: Callable[[list[str]], dict[str, Answer]], preferred: list[str]) -> None:
        self.ask, self.preferred = ask, random.sample(preferred, len(preferred))
        self.first: dict[str, Answer] = {}
        self.second: dict[str, Answer] = {}

    def agrees_with(self, store: Store) -> bool:
        # Lines that were asked for another store cost nothing, and best tell the versions apart.
        kept = store.answers([*self.second, *self.first, *self.preferred])
        if len(kept) < sum(ROUNDS):
            kept |= store.sample(sum(ROUNDS))
        left, points = list(kept), 0.0
        for size in ROUNDS:
            lines, left = left[:size], left[size:]
            self._ask_into(self.first, lines)
            differing = [line for line in lines if not _is_same(kept[line], self.first[line])]
            # In another order, since a program's answer may depend on its place in a batch.
            self._ask_into(self.second, differing[::-1])
            points += sum(_points(kept[t], self.first[t], self.second[t]) for t in differing)
            if store.backend.may_drift:
                points += UNCHANGED * (len(lines) - len(differing))
            if not (DISPROOF if 2 * len(differing) > len(lines) else 0) < points < PROOF:
                return bool(kept) and points <= 0
        # With too few lines for proof, only a system that never wavered is taken to have changed.
        return not all(
            second.text == self.first[line].text or _names_another(kept[line], second)
            for line, second in self.second.items()
            if line in kept
        )

    def _ask_into(self, answers: dict[str, Answer], lines: list[str]) -> None:
        if missing := [line for line in lines if line not in answers]:
            answers |= self.ask(missing)


def _names_another(kept: Answer, new: Answer) -> bool:
    return bool(kept.model and new.model and kept.model != new.model)


def _is_same(kept: Answer, new: Answer) -> bool:
    if _names_another(kept, new):
        return False
    has_a_lower_limit = new.fault == "cut" and new.tokens_written <= kept.tokens_written
    return has_a_lower_limit or kept.text == new.text


def _points(kept: Answer, first: Answer, second: Answer) -> int:
    def nearness(answer: Answer) -> tuple[bool, bool, float]:
        has_its_model = not _names_another(answer, second)
        return has_its_model, answer.text == second.text, _overlap(answer.text, second.text)

    if nearness(first) == nearness(kept):
        return NEITHER
    return NEARER_NEW if nearness(first) > nearness(kept) else NEARER_KEPT


def _overlap(one: str, other: str) -> float:
    ones, others = Counter(_WORD.findall(one)), Counter(_WORD.findall(other))
    return (ones & others).total() / max(1, (ones | others).total())
