"""References that are missing, and several that share a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.evaluation.audit.sketches import Sketches
from noisymt.metrics.statistics import unreferenced

ALIKE_FROM = 0.15  # Two translations of one line are more alike, and a table's fields are less.
MOST_IN_A_FILE = 16

_SEPARATOR = re.compile(r"\t| \|\|\| ")


def parted(reference: Sequence[str]) -> list[list[str]]:
    """The references in one file, which has several on a line if they are between tabs."""
    rows = [[*filter(str.strip, _SEPARATOR.split(line))] or [""] for line in reference]
    doubled = [row for row in rows if len(row) > 1]
    if doubled and max(map(len, doubled)) <= MOST_IN_A_FILE:
        first, second = (Sketches([row[at] for row in doubled]) for at in (0, 1))
        if np.median(first.likeness(second)) >= ALIKE_FROM:
            return [list(column) for column in zip_longest(*rows, fillvalue="")]
    return [list(reference)]


def reference_faults(text: Input, side: Side) -> Iterator[Fault]:
    """A few lines with no reference are left out of the scores. Most of them cannot be."""
    if text not in side.references[:1]:
        return
    missing = unreferenced([reference.lines for reference in side.references])
    if 2 * len(missing) > len(text.lines):
        cause = f"{len(missing):,} of its {len(text.lines):,} lines are blank"
        yield text.fault(cause, "Give only the lines that have a reference", missing[0])
