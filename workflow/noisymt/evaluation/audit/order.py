"""Lines that are out of order: sorted, shuffled, or shifted by a line that was lost or broken."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from noisymt.corpora.order import REMEDY, order_problems
from noisymt.evaluation.audit.inputs import Fault, Input, Side

SUSPECTS = 48  # The lines that are looked for in other places.
FEWEST_MOVED, ASTRAY_SHARE = 2, 0.25  # Of the suspects.
NEAR_FROM, UNRELATED_BELOW, FEWEST_UNRELATED = 0.7, 0.1, 20
FITTING_FROM = 0.3  # In likeness.
LEAST_GAIN = 0.25  # In likeness, of a line's true place over the one that it is in.
LEAST_LEAD = 0.12  # Of its true place over any other, so that chance does not choose it.


class Moved(NamedTuple):
    at: int
    belongs: int


def order_faults(inputs: Sequence[Input], noisy: Side, clean: Side) -> Iterator[Fault]:
    for problem in order_problems(text.file for text in inputs if text.file):
        yield Fault(problem, REMEDY, is_clean=False)
    for role in ("source", "reference"):
        texts = [text for text in inputs if text.role == role]
        for text in texts[1:]:
            yield from _against(text, texts[0])
    yield from _among_outputs(noisy) if noisy.references else _without_references(noisy)
    partners = {output.run: output for output in noisy.outputs}
    for output in clean.outputs:
        yield from _against(output, (clean.references or [partners[output.run]])[0])
        if not clean.references:
            yield from _unrelated(partners[output.run], output, noisy.source, clean.source)
    # Only names, numbers and spans tie a source to a translation, so this may miss its fault.
    if noisy.source and noisy.references:
        yield from _against(noisy.source, noisy.references[0])


def _against(text: Input, yardstick: Input) -> Iterator[Fault]:
    if text.origin != "made here" and (moved := _first_moved(text, yardstick)):
        yield _fault(text, yardstick, moved)


def _unrelated(
    noisy: Input, clean: Input, source: Input | None, clean_source: Input | None
) -> Iterator[Fault]:
    """A system's outputs for two nearly equal lines have something in common, if both have text."""
    if noisy.origin == "made here" or not (source and clean_source) or source is clean_source:
        return
    are_near = source.sketches.likeness(clean_source.sketches)
    is_judged = (
        (are_near >= NEAR_FROM) & (are_near < 1) & (noisy.sketches.sizes * clean.sketches.sizes > 0)
    )
    alike = noisy.sketches.likeness(clean.sketches)[is_judged]
    if len(alike) >= FEWEST_UNRELATED and np.median(alike) < UNRELATED_BELOW:
        cause = f"most of its lines have nothing in common with those of {clean.name}"
        yield noisy.fault(cause, "See that its lines come in the order of their source")


def _among_outputs(side: Side) -> Iterator[Fault]:
    """Where all outputs have one order and the reference has another, it is the one at fault."""
    reference, outputs = side.references[0], side.outputs
    are_all_moved = len(outputs) > 1 and all(_first_moved(text, reference) for text in outputs)
    if are_all_moved and not _first_moved(outputs[0], outputs[1]):
        yield from _against(reference, outputs[0])
    else:
        for output in outputs:
            yield from _against(output, reference)


def _without_references(side: Side) -> Iterator[Fault]:
    """The source tells little, so two other outputs are the yardstick too."""
    if side.source:
        for output in side.outputs:
            yield from _against(output, side.source)
    for output in side.outputs:
        others = [other for other in side.outputs if other is not output][:2]
        if others and all(_first_moved(output, other) for other in others):
            yield from _against(output, others[0])


def _fault(text: Input, yardstick: Input, moved: Moved) -> Fault:
    cause = (
        f"from about here, its lines are not in the order of {yardstick.name}, where this one "
        f"belongs with line {moved.belongs + 1}"
    )
    remedy = "Put the two in one order, and look for a line that was lost or broken in two"
    return text.fault(cause, remedy, moved.at)


def _first_moved(text: Input, yardstick: Input) -> Moved | None:
    """A stock phrase may fit another place by chance. Then that place's own line has not moved."""
    mine, theirs = text.sketches, yardstick.sketches
    in_place = mine.likeness(theirs)

    def true_place(at: int) -> int | None:
        elsewhere = mine.likeness(theirs, at)
        best = int(elsewhere.argmax())
        if elsewhere[best] - max(in_place[at], in_place[best]) < LEAST_GAIN:
            return None
        rivals = elsewhere[elsewhere < elsewhere[best]]  # Copies of that line are no rivals.
        return best if elsewhere[best] - rivals.max() >= LEAST_LEAD else None

    # A long line that shares little with its counterpart is the most suspect.
    suspicion = np.sqrt(mine.sizes) / (np.maximum(in_place, 0) + 0.05)
    moved = [
        Moved(at, belongs)
        for at in np.argsort(-suspicion)[:SUSPECTS].tolist()
        if (belongs := true_place(at)) is not None and true_place(belongs) is not None
    ]
    # Where hardly any line fits its place, chance has many tries, and so more must have moved.
    is_all_astray = np.percentile(in_place, 75) < FITTING_FROM
    share = ASTRAY_SHARE if is_all_astray else 0
    fewest = max(FEWEST_MOVED, share * min(SUSPECTS, len(in_place)))
    if len({line.belongs for line in moved}) < fewest:
        return None
    # Two lines that have only traded a clause fit each other's places worse than whole lines do.
    if len(set(chain(*moved))) == FEWEST_MOVED:
        fits = (mine.likeness(theirs, *line) for line in moved)
        if max(fits) < np.median(in_place):
            return None
    return _start_of(min(moved), text, yardstick)


def _start_of(moved: Moved, text: Input, yardstick: Input) -> Moved:
    """Goes back over the lines that have moved just as far, as they do in a shift."""
    offset = moved.belongs - moved.at
    lines = np.arange(moved.at, max(0, -offset) - 1, -1)
    mine, theirs = text.sketches, yardstick.sketches
    gains = mine.likeness(theirs, lines, lines + offset) - mine.likeness(theirs, lines, lines)
    start = int(lines[np.cumsum(gains - LEAST_LEAD).argmax()])
    return Moved(start, start + offset)
