"""How often a 95% interval covers the truth, and how often two equal systems differ, by simulation.

python checks/error_rates.py DOCUMENTS REFERENCE NOISY_A CLEAN_A NOISY_B CLEAN_B

The files' documents stand for all possible documents, and each try draws a test from them. A run
is A's output with some lines taken from B. Its seed decides how many, so seeds really vary, and
two systems whose runs are made alike are equal.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import trange

from noisymt.core.lines import read_lines
from noisymt.evaluation.counts import CLEAN, DROP, Counts, Key
from noisymt.evaluation.label_effects import label_effects
from noisymt.evaluation.resampling import Array, Documents
from noisymt.evaluation.significance import LEVEL, TestFamily, paired_tests, score
from noisymt.metrics import Bleu, Statistics, count

TRIES = 500
SHARE = 0.3  # Of the lines, or the documents, that a run takes from B on average.
METRICS = ("bleu", "bleu" + DROP)


class Population(NamedTuple):
    documents: Documents
    noisy: list[Statistics]  # A's and B's.
    clean: list[Statistics]

    def true_value(self, metric: str, spread: float) -> float:
        """The mean over all seeds, on all documents."""
        shares = np.linspace(SHARE - spread, SHARE + spread, 101)[:, None]
        noisy, clean = (
            a.metric.scores((1 - shares) * a.rows.sum(axis=0) + shares * b.rows.sum(axis=0)).mean()
            for a, b in (self.noisy, self.clean)
        )
        return float(clean - noisy if metric.endswith(DROP) else noisy)

    def draw(
        self, size: int, by_document: bool, random: np.random.Generator
    ) -> tuple[Array, Documents]:
        """A test's lines, and their documents."""
        of_line = self.documents.of_line
        if not by_document:
            return random.choice(len(of_line), size), Documents(range(size))
        drawn = [np.flatnonzero(of_line == n) for n in random.choice(self.documents.count, size)]
        names = (place for place, lines in enumerate(drawn) for _ in lines)
        return np.concatenate(drawn), Documents(names)


def compare_equals(
    population: Population,
    random: np.random.Generator,
    size: int,
    by_document: bool,
    seeds: int,
    spread: float,
) -> dict[str, bool]:
    lines, documents = population.draw(size, by_document, random)
    statistics: dict[Key, list[Statistics]] = {}
    for system in "xy":
        for _ in range(seeds):
            share = random.uniform(SHARE - spread, SHARE + spread)
            from_b = (random.random(documents.count) < share)[documents.of_line, None]
            for name, (a, b) in {
                "bleu": population.noisy,
                "bleu" + CLEAN: population.clean,
            }.items():
                rows = np.where(from_b, b.rows[lines], a.rows[lines])
                statistics.setdefault(Key(system, name), []).append(a._replace(rows=rows))
    counts, outcomes = Counts(statistics, documents), {}
    for tested in paired_tests(counts, [TestFamily("", "", m, [("x", "y")]) for m in METRICS]):
        _, _, low, high = score(counts, Key("x", metric := tested.metric))
        assert low is not None and high is not None
        outcomes[f"{metric} is covered"] = low <= population.true_value(metric, spread) <= high
        outcomes[f"a difference in {metric} is covered"] = tested.ci_low <= 0 <= tested.ci_high
        outcomes[f"equals differ in {metric}"] = tested.p < LEVEL
    return outcomes


def toss_labels(
    population: Population,
    random: np.random.Generator,
    size: int,
    by_document: bool,
    unlabelled: int,
) -> dict[str, bool]:
    """A coin gives each document one of two labels. Neither costs, unless only heads is noisy."""
    lines, documents = population.draw(size, by_document, random)
    is_heads = (random.random(documents.count) < 0.5)[documents.of_line]
    has_label = np.arange(len(lines)) >= unlabelled
    labelled = {"heads": is_heads & has_label, "tails": ~is_heads & has_label}
    noisy, clean = population.noisy[0], population.clean[0]
    cases = {
        "no cost": (noisy.rows[lines], 0.0),
        "a real cost": (
            np.where(labelled["heads"][:, None], noisy.rows[lines], clean.rows[lines]),
            clean.value() - noisy.value(),
        ),
    }
    key, outcomes = Key("x", "bleu"), {}
    for name, (rows, truth) in cases.items():
        sides = {key: rows, key.ending(CLEAN): clean.rows[lines]}
        counts = Counts({k: [noisy._replace(rows=r)] for k, r in sides.items()}, documents)
        positions = {label: np.flatnonzero(has).tolist() for label, has in labelled.items()}
        _, low, high = label_effects(counts, [key], positions)[key, "heads"]
        outcomes[f"{name} is covered"] = low <= truth <= high
    return outcomes


SETTINGS: dict[str, Callable[..., dict[str, bool]]] = {
    "500 lines": partial(compare_equals, size=500, by_document=False, seeds=1, spread=0),
    "100 documents": partial(compare_equals, size=100, by_document=True, seeds=1, spread=0),
    "20 documents": partial(compare_equals, size=20, by_document=True, seeds=1, spread=0),
    **{
        f"100 documents, {seeds} seeds, share ±{spread}": partial(
            compare_equals, size=100, by_document=True, seeds=seeds, spread=spread
        )
        for seeds, spread in [(3, 0), (3, 0.1), (3, 0.3), (2, 0.3), (5, 0.3)]
    },
    **{
        f"500 lines, {n} unlabelled": partial(
            toss_labels, size=500, by_document=False, unlabelled=n
        )
        for n in (0, 1, 3, 12)
    },
    "100 documents, 0 unlabelled": partial(toss_labels, size=100, by_document=True, unlabelled=0),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs=6)
    documents, reference, *outputs = (list(read_lines(f)) for f in parser.parse_args().files)
    counted = [count(Bleu(), output, [reference]) for output in outputs]
    population = Population(Documents(documents), counted[::2], counted[1::2])
    for setting, one_try in SETTINGS.items():
        random, tally = np.random.default_rng(1), Counter[str]()
        for _ in trange(TRIES, desc=setting, leave=False):
            tally.update({name: int(hit) for name, hit in one_try(population, random).items()})
        print(f"{setting}: " + "; ".join(f"{name} {n / TRIES:.1%}" for name, n in tally.items()))


if __name__ == "__main__":
    main()
