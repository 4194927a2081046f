"""Checks by simulation that a drop's interval covers the truth, and that equal drops test as equal.

python checks/drop_intervals.py REFERENCE NOISY_A CLEAN_A NOISY_B CLEAN_B

The files' lines stand for all possible lines, and each try draws a test from them. For equal drops,
a fixed share of B's noisy outputs is replaced by its clean ones. The two still differ in quality.
"""

import argparse
from pathlib import Path

import numpy as np

from noisymt.core.lines import read_lines
from noisymt.evaluation.drops import drop_tests, drops, label_costs
from noisymt.metrics import LEVEL, Statistics, count, metrics

TRIES = 500


def with_equal_drop(clean: Statistics, noisy: Statistics, wanted: float) -> Statistics:
    order = np.random.default_rng(0).permutation(len(clean.rows))[:, None]
    mended = (
        noisy._replace(rows=np.where(order < n, clean.rows, noisy.rows)) for n in range(len(order))
    )
    return min(mended, key=lambda own: abs(clean.value() - own.value() - wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs=5, help="B must lose more than A")
    parser.add_argument("--lines", type=int, default=500)
    given = parser.parse_args()
    reference, *outputs = (list(read_lines(file)) for file in given.files)
    for name in ("bleu", "chrf"):
        noisy_a, clean_a, noisy_b, clean_b = (
            count(metrics()[name](), o, [reference]) for o in outputs
        )
        truth = clean_a.value() - noisy_a.value()
        sides = {"a": (clean_a, noisy_a), "b": (clean_b, with_equal_drop(clean_b, noisy_b, truth))}
        generator, covered, different, costly = np.random.default_rng(1), 0, 0, 0
        for _ in range(TRIES):
            lines = generator.choice(len(reference), given.lines).tolist()
            clean, noisy = (
                {(s, name): own[at].of_lines(lines) for s, own in sides.items()} for at in (0, 1)
            )
            found = {system: drop for (system, _), drop in drops(clean, noisy).items()}
            low, high = found["a"].interval()
            covered += low <= truth <= high
            different += next(drop_tests(found, given.lines))[3] < LEVEL
            # A label that is put on random lines costs nothing.
            labels = {"any": range(given.lines // 5)}
            _, low, high = label_costs(clean["a", name], noisy["a", name], labels)["any"]
            costly += not low <= 0 <= high
        print(
            f"{name}: the interval covers {covered / TRIES:.1%}; equal drops differ in "
            f"{different / TRIES:.1%}; a label that means nothing costs in {costly / TRIES:.1%}."
        )


if __name__ == "__main__":
    main()
