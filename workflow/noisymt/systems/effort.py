"""How long jobs took, by Snakemake's records, which are no job's input and so may be lost."""

import csv
from collections.abc import Iterable
from pathlib import Path

from noisymt.layout import Layout
from noisymt.text import read_lines


def seconds_taken(layout: Layout, jobs: Iterable[tuple[str, str]]) -> float:
    """Each job is a stage and a name. The sum is 0 if any record is missing."""
    files = [layout.benchmark_beside(layout.log(*job)) for job in jobs]
    if not all(map(Path.exists, files)):
        return 0
    return sum(float(next(csv.DictReader(read_lines(f), delimiter="\t"))["s"]) for f in files)
