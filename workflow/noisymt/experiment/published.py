"""Figures printed in papers. They are never mixed with ours."""

import csv
from typing import NamedTuple

from noisymt.paths import RESOURCES
from noisymt.text import read_lines

CITATIONS = {"rosales2019": "Rosales Núñez et al. 2019", "zhou2019": "Zhou et al. 2019"}


class Figure(NamedTuple):
    paper: str
    table: str
    system: str
    corpus: str
    metric: str
    value: str


def figures() -> list[Figure]:
    rows = csv.DictReader(read_lines(RESOURCES / "published.tsv"), delimiter="\t")
    return [Figure(**row) for row in rows]
