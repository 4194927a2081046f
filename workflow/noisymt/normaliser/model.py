"""Normalises posts: each step in turn makes the edits that its trees find likely."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from noisymt.core.lines import batches, fitted
from noisymt.normaliser import folder as files
from noisymt.normaliser.case import Case
from noisymt.normaliser.dictionary import Dictionary
from noisymt.normaliser.marks import Marks
from noisymt.normaliser.spelling import Spelling
from noisymt.normaliser.step import Option, Step
from noisymt.normaliser.style import Style, style_of
from noisymt.text.spans import has_whole
from noisymt.text.tokens import Token, line_of, tokens_of

STEPS: tuple[type[Step], ...] = (Spelling, Marks, Case)  # A stop decides the case after it.
# By how much an option must be likelier than that none is right. It may be less likely, since a
# token is often wrong in a way that no option mends. A line that seems edited gets more respect.
LEAD, LEAD_IF_EDITED = -0.3, 0
LINES_AT_ONCE = 256
# Most options are plainly wrong, and need no more trees once their odds are under 1 in 250.
PREDICTING = {"num_threads": 1, "pred_early_stop": True, "pred_early_stop_margin": 11}
# A backslash, a slash at the start, or a slash beside a single letter, as in `w/o`.
_PATH = re.compile(r"\\|^[~.(\"']*/|(?<![\w'’])\w/|/\w(?![\w'’])|/.*\.\w")


class Normaliser:
    def __init__(self, folder: Path) -> None:
        self.language, words, counts, self.trees = files.read(folder)
        self.dictionary = Dictionary(words)
        self.steps = [step(counts[step.name], self.dictionary) for step in STEPS]

    def normalise(self, lines: Iterable[str]) -> Iterator[str]:
        for batch in batches(lines, LINES_AT_ONCE):
            batch = [line.strip() for line in batch]  # A last space would read as a last mark.
            posts = [tokens_of(line) for line in batch]
            for line, tokens, edited in zip(batch, posts, self.edited(posts), strict=True):
                protected = [token.text for token in tokens if token.is_span]
                text = fitted(line_of(edited))
                yield text if text == line or has_whole(protected, text) else line

    def edited(self, posts: list[list[Token]], with_marks: bool = True) -> list[list[Token]]:
        """A token for each token. One that has joined the word before it has no text."""
        posts = [_with_paths_as_spans(_with_initials_as_spans([*map(_composed, p)])) for p in posts]
        styles = [style_of(tokens, self.steps[0].edits, self.dictionary) for tokens in posts]
        for step in self.steps:
            if step.name in self.trees and (with_marks or step.name != Marks.name):
                options = [list(step.options(*post)) for post in zip(posts, styles, strict=True)]
                chances = _chances(options, self.trees[step.name])
                chosen = [_chosen(*post, chances) for post in zip(options, styles, strict=True)]
                posts = list(map(step.edited, posts, chosen))
        return posts


def _composed(token: Token) -> Token:
    is_composed = token.is_span or token.text.isascii()
    return token if is_composed else Token(normalize("NFC", token.text), token.marks)


def _with_initials_as_spans(tokens: list[Token]) -> list[Token]:
    """Or the `U` of `U.S.` would be read as `you`."""
    marked = list(tokens)
    for at, (text, marks, _) in enumerate(tokens):
        if len(text) == 1:
            is_in_a_row = marks == "." and at + 1 < len(tokens)
            follows_one = at and marked[at - 1].is_span and marked[at - 1].marks == "."
            if is_in_a_row or follows_one or (text.isupper() and marks.startswith(".")):
                marked[at] = Token(text, marks, is_span=True)
    return marked


def _with_paths_as_spans(tokens: list[Token]) -> list[Token]:
    """Or the `u` of `/home/u` would be read as `you`. A slash may also just part two words."""
    line = line_of(tokens)
    if "/" not in line and "\\" not in line:
        return tokens
    paths = [range(*word.span()) for word in re.finditer(r"\S+", line) if _PATH.search(word[0])]
    starts = accumulate((len(text + marks) for text, marks, _ in tokens), initial=0)
    return [
        token._replace(is_span=True) if token.text and any(at in path for path in paths) else token
        for token, at in zip(tokens, starts, strict=False)
    ]


def _chances(options: list[list[Option]], trees: Any) -> Iterator[float]:
    rows = np.array([option.features for post in options for option in post], np.float32)
    return iter(trees.predict(rows, **PREDICTING).tolist() if len(rows) else ())


def _chosen(options: list[Option], style: Style, chances: Iterator[float]) -> dict[int, str]:
    rivals: dict[int, dict[str, float]] = defaultdict(dict)
    for option, chance in zip(options, chances, strict=False):
        rivals[option.at][option.text] = chance
    lead = LEAD_IF_EDITED if style.is_edited else LEAD
    return {
        at: max(texts, key=texts.__getitem__)
        for at, texts in rivals.items()
        if max(texts.values()) - (1 - sum(texts.values())) > lead
    }
