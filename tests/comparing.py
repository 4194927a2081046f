"""A small test of made-up French and English, for comparisons."""

import random

from helpers import save
from noisymt.evaluation.evaluate import evaluate
from noisymt.evaluation.test_set import TestSet

WORDS = {
    "le voisin": "the neighbour", "ma soeur": "my sister", "un facteur": "a postman",
    "notre boulanger": "our baker", "cette chanteuse": "this singer", "ton cousin": "your cousin",
    "répare": "mends", "regarde": "watches", "achète": "purchases", "dessine": "draws",
    "déplace": "shifts", "nettoie": "cleans", "la fenêtre": "windows", "une guitare": "guitars",
    "des paniers": "baskets", "le vélo": "bicycles", "les horloges": "clocks", "un tapis": "rugs",
    "chaque matin": "every morning", "sans bruit": "very quietly", "au village": "around town",
    "avec soin": "with care", "depuis hier": "since yesterday", "en hiver": "during winter",
}  # fmt: skip


def sentences(count, seed=1):
    """A source and its reference. No two lines in a row share a word."""
    generator, pairs, last = random.Random(seed), [], set()
    for _ in range(count):
        parts = [[*WORDS][start : start + 6] for start in range(0, 24, 6)]
        last = [generator.choice([word for word in part if word not in last]) for part in parts]
        pairs.append((" ".join(last), " ".join(map(WORDS.get, last))))
    return [list(side) for side in zip(*pairs, strict=True)]


def damaged(text, share, seed=1):
    """That share of the lines gets a wrong last word."""
    generator = random.Random(seed)
    return [
        f"{line.rpartition(' ')[0]} thing" if generator.random() < share else line for line in text
    ]


def all_metrics(source, output, references):
    """One output's scores on the whole test, by metric."""
    scores = evaluate(TestSet("test", source, references, {"system": output})).rows.scores
    return {row.metric: row.value for row in scores if row.test == "test"}


def save_lines(path, text):
    return save(path, "".join(f"{line}\n" for line in text))
