"""Outputs that are out of step with their test, as when a line was lost or broken in two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from noisymt.evaluation.test_set import TestSet, Text
from noisymt.text.likeness import likeness

OFFSETS = (1, -1, 2, -2, 3, -3)
FEWEST_LINES = 3
# A line that is this like its own place is in step. A shift must gain this much likeness in all.
IN_STEP_FROM, LEAST_GAIN = 0.4, 1.0
DOUBT = 0.1  # Taken from each line's gain, so that chance does not add up.


class Shift(NamedTuple):
    run: str
    is_clean: bool
    first: int  # Lines of the output, from 1.
    last: int
    offset: int  # Line N of the output translates line N + offset of the source.


class _Stretch(NamedTuple):
    gain: float  # In likeness, if these lines are read at this offset.
    first: int
    last: int
    offset: int


def shifts(test_set: TestSet) -> Iterator[Shift]:
    """The first shift in each ranked system's noisy output, and in its clean one."""
    noisy = [test_set.outputs[run] for run in test_set.ranked_runs]
    for is_clean, side in enumerate([test_set, test_set.clean()]):
        outputs = {run: side.outputs[run] for run in side.ranked_runs}
        shifted = {}
        for run, output in outputs.items():
            others = noisy if is_clean else test_set.other_outputs[run]
            trusted = side.references[:1] or others[:2] or [side.source]
            first, *rest = (_stretch_in(output, text) for text in trusted)
            if first and all(other and other.offset == first.offset for other in rest):
                shifted[run] = first
        if len(shifted) == len(outputs) == 2 and not side.references:
            # Only the source can tell which of the two is out of step.
            culprits = {run for run in shifted if _stretch_in(outputs[run], side.source)}
            shifted = {run: shifted[run] for run in shifted if run in culprits} or shifted
        for run, (_, start, end, offset) in shifted.items():
            yield Shift(run, bool(is_clean), start + 1, end + 1, offset)


def _stretch_in(output: Text, trusted: Text) -> _Stretch | None:
    in_place = list(map(likeness, output, trusted))
    gains = {offset: [-alike - DOUBT for alike in in_place] for offset in OFFSETS}
    for at in (at for at, alike in enumerate(in_place) if alike < IN_STEP_FROM):
        for offset in OFFSETS:
            if 0 <= at + offset < len(trusted):
                gains[offset][at] += likeness(output[at], trusted[at + offset])
    best = [_best_stretch(by_line, offset) for offset, by_line in gains.items()]
    real = [s for s in best if s.gain >= LEAST_GAIN and s.last - s.first + 1 >= FEWEST_LINES]
    if not real:
        return None
    # The strongest, unless another ends before that one has well begun.
    start = max(real).first
    return max([s for s in real if s.last <= start + FEWEST_LINES and s.first < start] or real)


def _best_stretch(gains: Sequence[float], offset: int) -> _Stretch:
    """The one with the largest sum, by Kadane's method."""
    best, total, start = (0.0, 0, 0), 0.0, 0
    for at, gain in enumerate(gains):
        total, start = (total + gain, start) if total > 0 else (gain, at)
        if total >= best[0]:
            best = total, start, at
    return _Stretch(*best, offset)
