"""Texts that should be a source's lines, corrected, and are not."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.evaluation.audit.order import order_faults
from noisymt.evaluation.audit.references import reference_faults
from noisymt.text.corrections import aligned, are_swapped
from noisymt.text.words import key

UNRELATED_BELOW, FEWEST_LINES = 0.25, 10
LINES_ALIGNED = 2000


def correction_faults(source: Input, reference: Input, outputs: list[Input]) -> Iterator[Fault]:
    yield from reference_faults(reference, Side(None, [reference], []))
    side = Side(source, [reference], outputs)
    yield from order_faults([source, reference, *outputs], side, Side(None, [], []))
    for text in (reference, *outputs):
        alike = text.sketches.likeness(source.sketches)[source.sketches.sizes > 0]
        if len(alike) >= FEWEST_LINES and np.median(alike) < UNRELATED_BELOW:
            cause = f"most of its lines have little in common with those of {source.name}"
            yield text.fault(cause, "Give those posts corrected; a translation needs no source")
    if _are_swapped(source, reference):
        cause = f"its words are rarer than those of {source.name}, so it seems to be the raw side"
        yield reference.fault(cause, "Swap the two")


def _are_swapped(source: Input, reference: Input) -> bool:
    """A word's frequency is how often both sides have it, which favours neither."""
    posts = [*map(aligned, source.lines[:LINES_ALIGNED], reference.lines)]
    kept = Counter(key(text) for post in posts for token, text, _ in post if text == token.text)
    return are_swapped(posts, lambda text: min(kept[word] for word in text.split(" ")))
