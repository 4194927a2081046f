"""Normalises posts: each step in turn makes the edits that its trees find likely."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from noisymt.core.lines import batches, fitted
from noisymt.normaliser import folder as files
from noisymt.normaliser.case import Case
from noisymt.normaliser.dictionary import Dictionary
from noisymt.normaliser.marks import Marks
from noisymt.normaliser.spelling import Spelling
from noisymt.normaliser.step import Option, Step
from noisymt.normaliser.style import style_of
from noisymt.text.spans import spans
from noisymt.text.tokens import Token, line_of, tokens_of

STEPS: tuple[type[Step], ...] = (Spelling, Marks, Case)  # A stop decides the case after it.
# An option is taken unless it is less likely by this much than that the token is right. The
# token may be wrong in a way that no option mends, and then a change costs nothing.
BOLDNESS = 0.3
LINES_AT_ONCE = 256


class Normaliser:
    def __init__(self, folder: Path) -> None:
        self.language, words, counts, self.trees = files.read(folder)
        dictionary = Dictionary(words)
        self.steps = [step(counts[step.name], dictionary) for step in STEPS]

    def normalise(self, lines: Iterable[str]) -> Iterator[str]:
        for batch in batches(lines, LINES_AT_ONCE):
            posts = [tokens_of(line) for line in batch]
            for line, tokens, edited in zip(batch, posts, self.edited(posts), strict=True):
                # A new mark or capital beside a span could make it read as another.
                text = fitted(line_of(edited))
                had = [token.text for token in tokens if token.is_span]
                yield text if text == line or [s.text for s in spans(text)] == had else line

    def edited(self, posts: list[list[Token]], with_marks: bool = True) -> list[list[Token]]:
        """A token for each token. One that has joined the word before it has no text."""
        styles = [style_of(tokens, self.steps[0]) for tokens in posts]
        for step in self.steps:
            if step.name in self.trees and (with_marks or step.name != Marks.name):
                options = [list(step.options(*post)) for post in zip(posts, styles, strict=True)]
                posts = list(map(step.edited, posts, _chosen(options, self.trees[step.name])))
        return posts


def _chosen(options: list[list[Option]], trees: Any) -> Iterator[dict[int, str]]:
    rows = np.array([option.features for post in options for option in post], np.float32)
    chances = iter(trees.predict(rows, num_threads=1).tolist() if len(rows) else ())
    for post in options:
        rivals: dict[int, dict[str, float]] = defaultdict(dict)
        for option, chance in zip(post, chances, strict=False):
            rivals[option.at][option.text] = chance
        yield {
            at: max(texts, key=texts.__getitem__)
            for at, texts in rivals.items()
            if max(texts.values()) > 1 - sum(texts.values()) - BOLDNESS
        }
