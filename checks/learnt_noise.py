"""How like real noise the learnt noise is, on RoCS-MT.

realism  How often a classifier of character n-grams tells the noise from real posts.
drop     How much BLEU t5-small loses to the noise, as a share of what it loses to real noise.
order    How many pairs of kinds of noise t5-small's stress test orders as real noise does.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

import noisymt
from noisymt.core.paths import shipped
from noisymt.core.validation import read_yaml
from noisymt.corpora.named import Fetched, fetch_test
from noisymt.evaluation.results import Results
from noisymt.evaluation.sensitivity import sensitivities, stress_rows
from noisymt.noise.copies import stressed
from noisymt.noise.learning import estimate_noise, learn_noise
from noisymt.noise.misspellings import Noise
from noisymt.noise.model import Noiser
from noisymt.noise.settings import Stress
from noisymt.systems.base import Translator
from noisymt.text.corrections import aligned
from noisymt.text.languages import Languages
from noisymt.text.slang import chosen_slang

HALF, FOLDS, LONGEST_NGRAM = 961, 5, 4
LANGUAGES, SLANG = Languages(source="English", target="German"), chosen_slang(None, "en")
Add = Callable[[str], str]


def learnt(raw: list[str], clean: list[str], generator: random.Random) -> Add:
    return Noiser(learn_noise(list(map(aligned, raw, clean)), "en"), generator).add


def estimated(raw: list[str], clean: list[str], generator: random.Random) -> Add:
    return Noiser(estimate_noise(raw, "en"), generator).add


def by_rules(raw: list[str], clean: list[str], generator: random.Random) -> Add:
    return partial(Noise(SLANG, generator).add, rate=0.15)


def none(raw: list[str], clean: list[str], generator: random.Random) -> Add:
    return str


NOISES = {noise.__name__: noise for noise in (learnt, estimated, by_rules, none)}


def features(lines: list[str]) -> csr_array:
    """Each line's n-grams, weighted by TF-IDF, with a length of 1."""
    columns: dict[str, int] = {}
    cells = Counter(
        (row, columns.setdefault(text[at : at + size], len(columns)))
        for row, text in enumerate(f"\n{line}\n" for line in lines)
        for size in range(1, LONGEST_NGRAM + 1)
        for at in range(len(text) - size + 1)
    )
    rows, grams = np.array(list(cells)).T
    values = (1 + np.log(list(cells.values()))) * (1 + np.log(len(lines) / np.bincount(grams)))[
        grams
    ]
    return csr_array((values / np.sqrt(np.bincount(rows, values**2))[rows], (rows, grams)))


def logistic_regression(x: csr_array, signs: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (x @ weights)
        value = np.logaddexp(0, -margins).sum() + weights @ weights / 2
        return value, weights - x.T @ (signs * expit(-margins))

    return np.asarray(minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x)


def accuracy(real: list[str], noised: list[str], folds: np.ndarray) -> float:
    """Both versions of a sentence are in one fold."""
    x, signs = features(real + noised), np.repeat([1, -1], len(real))
    both, right = np.tile(folds, 2), 0
    for fold in range(FOLDS):
        weights = logistic_regression(x[both != fold], signs[both != fold])
        right += (np.sign(x[both == fold] @ weights) == signs[both == fold]).sum()
    return 100 * right / len(signs)


def realism(name: str, raw: list[str], clean: list[str], posts: np.ndarray, seed: int) -> float:
    """Half of the posts teach the noise, the classifier gets the others, and then they swap.

    If the noise were learnt from lines that the classifier sees, their oddities would stand on
    both sides, and mislead it.
    """
    noised, right = crosswise(name, raw, clean, posts, seed), 0.0
    for side in (0, 1):
        own = np.flatnonzero(posts % 2 == side)
        texts = [raw[at] for at in own], [noised[at] for at in own]
        right += len(own) * accuracy(*texts, posts[own] // 2 % FOLDS)
    return right / len(raw)


def crosswise(
    name: str, raw: list[str], clean: list[str], posts: np.ndarray, seed: int
) -> list[str]:
    """The odd posts get noise that was learnt from the even ones, and the other way round."""
    generator, adders = random.Random(seed), []
    for side in (0, 1):
        others = np.flatnonzero(posts % 2 != side)
        adders.append(
            NOISES[name]([raw[at] for at in others], [clean[at] for at in others], generator)
        )
    return [adders[post % 2](line) for line, post in zip(clean, posts, strict=True)]


def print_order(test: Fetched, system: Translator, experiment: Any) -> None:
    """As the experiment's `stress` table counts them, on the second half."""
    assert test.clean_source and test.labels and test.documents
    raw, clean = test.source[HALF:], test.clean_source[HALF:]
    results = noisymt.compare(
        {"t5-small": list(system.translate(raw))},
        clean_outputs={"t5-small": list(system.translate(clean))},
        source=raw,
        references=[test.references[0][HALF:]],
        labels=test.labels[HALF:],
        documents=test.documents[HALF:],
    )
    assert isinstance(results, Results)
    rows = [row for row in results.rows.robustness if row.metric == "bleu"]
    costs = {row.test.partition("/")[2]: row.cost for row in rows}
    real = {kind: costs[label] for kind, label in experiment["tables"]["stress"]["real"].items()}
    print("real", *(f"{kind} {cost:.1f}" for kind, cost in real.items()), sep="\t")
    stress = Stress(rates=[0.05], lines=experiment["tests"]["rocs-mt"]["stress"]["lines"])
    model = learn_noise(list(map(aligned, test.source[:HALF], test.clean_source)), "en")
    for name, noise in {"learnt": model, "by_rules": None}.items():
        sources = stressed(clean, stress, SLANG, 1, "RoCS-MT", noise)
        outputs = list(system.translate(sources))
        ranked = sensitivities(stress_rows(name, sources, [outputs], stress.rates, LANGUAGES))
        synthetic = {
            k: c for k, c in zip(ranked["noise"], ranked["cost"], strict=True) if k in real
        }
        alike = [real[first] > real[second] for first, second in combinations(synthetic, 2)]
        cells = (f"{kind} {cost:.1f}" for kind, cost in synthetic.items())
        print(name, *cells, f"{sum(alike)} of {len(alike)} pairs", sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["realism", "drop", "order"])
    parser.add_argument("--noises", nargs="+", choices=NOISES, default=list(NOISES)[:3])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-half", action="store_true", help="the drop there, to choose on")
    parser.add_argument("--mirror", type=Path)
    arguments = parser.parse_args()
    test, seeds = fetch_test("rocs-mt-en-de", arguments.mirror), range(1, arguments.seeds + 1)
    assert test.clean_source and test.documents
    raw, clean = test.source[:HALF], test.clean_source[:HALF]
    # A post's sentences share their writer's habits, so they stay together.
    posts = np.unique(test.documents[:HALF], return_inverse=True)[1]
    if arguments.measure == "realism":
        for name in arguments.noises:
            told = [realism(name, raw, clean, posts, seed) for seed in seeds]
            print(f"{name}\t{fmean(told):.1f}%\t({min(told):.1f} to {max(told):.1f})", flush=True)
        return
    experiment = read_yaml(shipped("experiments")["pretrained"])
    system = noisymt.load(experiment["systems"]["t5-small"], languages=("en", "de"))
    if arguments.measure == "order":
        print_order(test, system, experiment)
        return
    half = slice(HALF) if arguments.first_half else slice(HALF, None)

    def bleu(lines: list[str]) -> float:
        outputs = list(system.translate(lines))
        return noisymt.score(outputs, test.references[0][half], language="de")["bleu"].value

    top, real = bleu(test.clean_source[half]), bleu(test.source[half])
    print(f"clean\t{top:.1f}\nreal\t{real:.1f}", flush=True)
    for name in arguments.noises:
        for seed in seeds:
            if arguments.first_half:
                noised = crosswise(name, raw, clean, posts, seed)
            else:
                add = NOISES[name](raw, clean, random.Random(seed))
                noised = list(map(add, test.clean_source[half]))
            score = bleu(noised)
            print(
                f"{name}, seed {seed}\t{score:.1f}\t{(top - score) / (top - real):.0%}", flush=True
            )


if __name__ == "__main__":
    main()
