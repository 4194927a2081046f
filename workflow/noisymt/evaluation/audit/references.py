"""References that are missing, and several that share a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.evaluation.audit.sketches import COPY_FROM, Sketches
from noisymt.metrics.statistics import unreferenced

ALIKE_FROM = 0.15  # Two translations of one line are more alike, and a table's fields are less.
MOST_IN_A_FILE = 16
FEWEST_COPIES, COPIES_SHARE = 5, 0.05

_SEPARATOR = re.compile(r"\t| ?(?:\|\|\||<sep>) ?")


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
    """Lines are missing only if every reference lacks them, so the first stands for all."""
    if text not in side.references[:1]:
        return
    size, missing = len(text.lines), unreferenced([each.lines for each in side.references])
    if 2 * len(missing) > size:  # Fewer are left out of the scores.
        cause = f"{len(missing):,} of its {size:,} lines are blank"
        yield text.fault(cause, "Give only the lines that have a reference", missing[0])
    if side.source and side.outputs:
        # Tools fill a line that nobody has translated with its source.
        alike = np.max([text.sketches.likeness(each.sketches) for each in side.outputs], axis=0)
        is_a_copy = text.sketches.likeness(side.source.sketches) >= COPY_FROM
        copies = np.flatnonzero(is_a_copy & (alike < ALIKE_FROM)).tolist()
        if len(copies) >= max(FEWEST_COPIES, COPIES_SHARE * size):
            cause = f"{len(copies):,} lines are copies of the source, which no system copies"
            yield text.fault(cause, "Make those lines blank, and they are left out", copies[0])
