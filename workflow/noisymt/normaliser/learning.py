"""Learns a normaliser from corrected posts and any clean text, and beside it the posts' noise."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import lightgbm
import numpy as np

from noisymt.core.errors import InputError
from noisymt.core.progress import meter, progress
from noisymt.noise.learning import learn_noise
from noisymt.noise.model import write_noise
from noisymt.noise.sampling import sample
from noisymt.normaliser import folder as files
from noisymt.normaliser.dictionary import Dictionary, words_of
from noisymt.normaliser.model import STEPS
from noisymt.normaliser.spelling import Spelling
from noisymt.normaliser.step import Counts, Features, Step
from noisymt.normaliser.style import style_of
from noisymt.text.corrections import Correction, Post, corrected
from noisymt.text.tokens import Token, tokens_of

FOLDS = 8
LARGEST_FOLD = 1000  # The trees see no more posts of a fold, though all are counted.
FEWEST_EDITS = 10  # Correctors who made fewer of a kind did not mean to correct that kind.
MOST_LINES = 200_000  # Of clean text. A longer one is sampled.
FEWEST_USES = 3  # What the clean text has less often is forgotten, to keep the folder small.
BOOSTING = {
    "objective": "binary",
    "num_iterations": 200,
    "learning_rate": 0.06,
    "num_leaves": 24,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.4,
    "lambda_l2": 3,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


class Example(NamedTuple):
    step: str
    features: Features
    is_right: bool


def learn(
    posts: list[Post],
    language: str,
    text: Iterable[str],
    folder: Path,
    seed: int = 1,
    name: str = "the posts",
) -> dict[str, int]:
    """Returns how many corrections each step learnt from. Messages call the posts `name`."""
    corrections = {step.name: sum(len(step.answers(post)) for post in posts) for step in STEPS}
    learnt = {step: count for step, count in corrections.items() if count >= FEWEST_EDITS}
    if not learnt:
        raise InputError(f"{name}: hardly a word is corrected, so there is nothing to learn.")
    generator = random.Random(seed)
    lines = [normalize("NFC", line) for line in sample(text, MOST_LINES, generator)]
    generator.shuffle(lines)
    # Some of the clean text is not counted, but shown to the trees as posts with nothing to mend.
    shown = min(len(posts), len(lines) // 2)
    flawless = [_unchanged(tokens_of(line)) for line in lines[:shown]]
    usage = _usage_in(lines[shown:])
    words = words_of(language, Spelling.words_in(usage[Spelling]))
    dictionary = Dictionary(words)

    # A post's features come from the other posts' counts, as those of a new post will.
    rows, labels = defaultdict(list), defaultdict(list)
    for fold in meter("learning", iterable=range(FOLDS), unit=" folds"):
        start, end = fold * len(posts) // FOLDS, (fold + 1) * len(posts) // FOLDS
        others = posts[:start] + posts[end:]
        steps = [step(_counts(step, others, usage[step]), dictionary) for step in STEPS]
        held_out = posts[start:end][:LARGEST_FOLD] + flawless[fold::FOLDS][:LARGEST_FOLD]
        for step, features, is_right in _examples(held_out, steps, learnt):
            rows[step].append(np.array(features, np.float32))
            labels[step].append(is_right)

    trees = {
        step: lightgbm.train(
            BOOSTING | {"seed": seed}, lightgbm.Dataset(np.array(rows[step]), labels[step])
        )
        for step in rows
    }
    counts = {step.name: _counts(step, posts, usage[step]) for step in STEPS}
    files.write(files.Learnt(language, words, counts, trees), folder)
    write_noise(learn_noise(posts, language), folder)
    return learnt


def _usage_in(lines: list[str]) -> dict[type[Step], Counter[str]]:
    usage: dict[type[Step], Counter[str]] = {step: Counter() for step in STEPS}
    for line in progress(lines, "reading the clean text", len(lines)):
        tokens = tokens_of(line)
        for step, counts in usage.items():
            counts.update(step.usage_in(tokens))
    return {
        step: Counter({key: count for key, count in counts.items() if count >= FEWEST_USES})
        for step, counts in usage.items()
    }


def _counts(step: type[Step], posts: list[Post], usage_in_text: Counter[str]) -> Counts:
    edits: dict[str, Counter[str]] = defaultdict(Counter)
    usage = usage_in_text.copy()
    for post in posts:
        usage.update(step.usage_in(corrected(post)))
        for old, new in step.edits_in(post):
            edits[old][new] += 1
    return Counts(dict(edits), usage)


def _unchanged(tokens: list[Token]) -> Post:
    return [Correction(token, token.text, token.marks) for token in tokens]


def _examples(posts: list[Post], steps: list[Step], learnt: Container[str]) -> Iterator[Example]:
    """Each post teaches twice: what to change in it, and to leave its corrected form alone."""
    for written in posts:
        clean = _unchanged(corrected(written))
        for post in [written] if clean == written else [written, clean]:
            tokens = [correction.token for correction in post]
            style = style_of(tokens, steps[0].edits, steps[0].dictionary)
            for step in steps:
                if step.name in learnt:
                    answers = step.answers(post)
                    for at, text, features in step.options(tokens, style):
                        yield Example(step.name, features, answers.get(at) == text)
                    tokens = step.edited(tokens, answers)
