"""How long jobs took, by Snakemake's records, which are no job's input and so may be lost."""

import csv
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.lines import read_lines


def seconds_taken(layout: Layout, jobs: Iterable[tuple[str, str]]) -> float:
    """Each job is a stage and a name. The sum is 0 if any record is missing."""
    seconds = [seconds_in(layout.benchmark_beside(layout.log(*job))) for job in jobs]
    return sum(seconds) if all(seconds) else 0


def seconds_in(benchmark: Path) -> float:
    """0 if the record is missing or damaged."""
    with suppress(InputError, csv.Error, TypeError, ValueError):
        return float(measures_in(benchmark).get("s", 0))
    return 0


def measures_in(benchmark: Path) -> dict[str, str]:
    """Empty if the record is missing, or was cut short."""
    rows = list(csv.DictReader(read_lines(benchmark), delimiter="\t")) if benchmark.exists() else []
    return rows[0] if rows else {}
