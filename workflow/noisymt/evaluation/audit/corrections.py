"""Texts that should be a source's lines, corrected, and are not."""

from collections.abc import Iterator

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.evaluation.audit.order import order_faults
from noisymt.evaluation.audit.references import reference_faults

UNRELATED_BELOW, FEWEST_LINES = 0.25, 10


def correction_faults(source: Input, reference: Input, outputs: list[Input]) -> Iterator[Fault]:
    yield from reference_faults(reference, Side(None, [reference], []))
    side = Side(source, [reference], outputs)
    yield from order_faults([source, reference, *outputs], side, Side(None, [], []))
    for text in (reference, *outputs):
        alike = text.sketches.likeness(source.sketches)[source.sketches.sizes > 0]
        if len(alike) >= FEWEST_LINES and np.median(alike) < UNRELATED_BELOW:
            cause = f"most of its lines have little in common with those of {source.name}"
            yield text.fault(cause, "Give those posts corrected; a translation needs no source")
