"""Outputs that are out of step with their test, as when a line was lost or broken in two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from noisymt.evaluation.material import Material, Text
from noisymt.text.likeness import likeness

OFFSETS = (1, -1, 2, -2, 3, -3)
FEWEST_LINES = 3
# A line that is this like its own place is in step. A shift must gain this much likeness in all.
IN_STEP_FROM, LEAST_GAIN = 0.4, 1.0
DOUBT = 0.1  # Taken from each line's gain, so that chance does not add up.


class Shift(NamedTuple):
    first: int  # Lines of the output, from 1.
    last: int
    offset: int  # Line N of the output translates line N + offset of the source.


def shifts(material: Material) -> Iterator[tuple[str, bool, Shift]]:
    """Each system, whether it is its clean output, and its first shift."""
    for is_clean in (False, True):
        source, outputs, references = material.side(is_clean)
        found = {}
        for system, output in outputs.items():
            others = [text for own, text in material.outputs.items() if own != system or is_clean]
            first, *rest = (
                shift_in(output, text) for text in references[:1] or others[:2] or [source]
            )
            if first and all(own and own.offset == first.offset for own in rest):
                found[system] = first
        if len(found) == len(outputs) == 2 and not references:  # Only the source can tell which.
            found = {s: own for s, own in found.items() if shift_in(outputs[s], source)} or found
        yield from ((system, is_clean, shift) for system, shift in found.items())


def shift_in(output: Text, trusted: Text) -> Shift | None:
    gains: dict[int, list[float]] = {offset: [] for offset in OFFSETS}
    for at, line in enumerate(output):
        own = likeness(line, trusted[at])
        for offset, found in gains.items():
            may_be = own < IN_STEP_FROM and 0 <= at + offset < len(trusted)
            found.append((likeness(line, trusted[at + offset]) if may_be else 0) - own - DOUBT)
    runs = [(*_best_run(found), offset) for offset, found in gains.items()]
    real = [run for run in runs if run[0] >= LEAST_GAIN and run[2] - run[1] + 1 >= FEWEST_LINES]
    # The strongest, unless another ends before that one has well begun.
    earlier = [
        run for run in real if run[2] <= max(real)[1] + FEWEST_LINES and run[1] < max(real)[1]
    ]
    _, first, last, offset = max(earlier or real or [(0, 0, 0, 0)])
    return Shift(first + 1, last + 1, offset) if real else None


def _best_run(gains: Sequence[float]) -> tuple[float, int, int]:
    """The run with the largest sum, by Kadane's method."""
    best, total, start = (0.0, 0, 0), 0.0, 0
    for at, gain in enumerate(gains):
        total, start = (total + gain, start) if total > 0 else (gain, at)
        best = max(best, (total, start, at))
    return best
