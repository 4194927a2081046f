"""How often the significance test finds a difference between two equally good systems.

Each such pair is made by swapping lines at random between two outputs. With .venv active:
python checks/false_positives.py REFERENCE OUTPUT OUTPUT
"""

import argparse
from pathlib import Path

import numpy as np
from tqdm import trange

from noisymt.core.lines import read_in_step
from noisymt.metrics import Bleu, count
from noisymt.metrics.statistics import LEVEL, p_value

PAIRS = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("outputs", type=Path, nargs=2)
    files = parser.parse_args()
    reference, *outputs = zip(*read_in_step(files.reference, *files.outputs), strict=True)
    first, second = (count(Bleu(), lines, [reference]) for lines in outputs)
    generator, significant = np.random.default_rng(1), 0
    for _ in trange(PAIRS):
        swapped = generator.random((len(reference), 1)) < 0.5
        mixed = (np.where(swapped, a.rows, b.rows) for a, b in ((first, second), (second, first)))
        significant += p_value(*(first._replace(rows=rows) for rows in mixed)) < LEVEL
    print(f"{significant} of {PAIRS} pairs, or {significant / PAIRS:.1%}, have p < {LEVEL}.")


if __name__ == "__main__":
    main()
