"""Outputs that are out of step with their test, as when a line was lost or broken in two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from noisymt.comparison.material import Material, Text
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
    """Each system, whether it is its clean output, and its largest shift."""
    for is_clean, outputs in enumerate([material.outputs, material.clean_outputs]):
        for system, output in outputs.items():
            others = [text for own, text in material.outputs.items() if own != system or is_clean]
            found = [shift_in(output, text) for text in material.references[:1] or others[:2]]
            if len(found) < 2 and not (material.references or is_clean):
                found.append(shift_in(output, material.source))  # Or either could be at fault.
            if found[0] and all(own and own.offset == found[0].offset for own in found):
                yield system, bool(is_clean), found[0]


def shift_in(output: Text, trusted: Text) -> Shift | None:
    gains: dict[int, list[float]] = {offset: [] for offset in OFFSETS}
    for at, line in enumerate(output):
        own = likeness(line, trusted[at])
        for offset, found in gains.items():
            may_be = own < IN_STEP_FROM and 0 <= at + offset < len(trusted)
            found.append((likeness(line, trusted[at + offset]) if may_be else 0) - own - DOUBT)
    gain, first, last, offset = max((*_best_run(found), offset) for offset, found in gains.items())
    is_shifted = gain >= LEAST_GAIN and last - first + 1 >= FEWEST_LINES
    return Shift(first + 1, last + 1, offset) if is_shifted else None


def _best_run(gains: Sequence[float]) -> tuple[float, int, int]:
    """The run with the largest sum, by Kadane's method."""
    best, total, start = (0.0, 0, 0), 0.0, 0
    for at, gain in enumerate(gains):
        total, start = (total + gain, start) if total > 0 else (gain, at)
        best = max(best, (total, start, at))
    return best
