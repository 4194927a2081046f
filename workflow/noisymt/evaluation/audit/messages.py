"""Lines that are no translation at all, but what a program wrote when it failed."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.text.errors import LONGEST, is_an_error

FEWEST_ERRORS = 3
UNLIKE_BELOW = 0.3  # In likeness to the other texts' lines.
# Of a line that does not look like an error. A poor system has stock phrases too.
FEWEST_REPEATS, REPEATS_SHARE = 5, {"reference": 0.05, "output": 0.15}
WORKING_FROM = 0.2  # The usual likeness to the other texts of one that does not just babble.

_VARYING = re.compile(r"\b[a-z]*\d\w*", re.ASCII | re.IGNORECASE)  # A time, or a request's id.


def message_faults(text: Input, side: Side) -> Iterator[Fault]:
    """Such a line is unlike the other texts' lines."""
    translations = side.outputs if text.role == "reference" else side.references or side.outputs
    others = [other for other in translations if other is not text]
    witnesses = [*others, *filter(None, [side.source])]
    if text.role == "source" or not witnesses:
        return
    alike = np.max([text.sketches.likeness(witness.sketches) for witness in witnesses], axis=0)
    by_wording = defaultdict(list)
    for at in np.flatnonzero(alike < UNLIKE_BELOW).tolist():
        if line := text.lines[at].strip():
            by_wording[_VARYING.sub("0", line[:LONGEST])].append(at)

    # With no other translation, only its repetition tells an error from the translation of one.
    errors = sorted(
        at
        for lines in by_wording.values()
        if (others or len(lines) > 1) and is_an_error(text.lines[lines[0]].strip())
        for at in lines
        if not any(is_an_error(w.lines[at]) for w in witnesses if w.role != text.role)
    )
    if len({witnesses[0].lines[at] for at in errors}) >= FEWEST_ERRORS:
        yield _fault(text, errors, "are a program's errors or stand for missing text")
    elif others and np.percentile(alike, 75) >= WORKING_FROM:
        for lines in by_wording.values():
            if _is_a_message(text, lines, witnesses[0]):
                yield _fault(text, lines, "say the same, whatever their source")


def _is_a_message(text: Input, lines: list[int], witness: Input) -> bool:
    """One in unknown words shows by standing for many lines that have nothing in common."""
    different = list({witness.lines[at]: at for at in lines}.values())
    if len(different) < FEWEST_REPEATS:
        return False
    is_a_stretch = (
        np.subtract(lines[FEWEST_REPEATS - 1 :], lines[: 1 - FEWEST_REPEATS]) < FEWEST_REPEATS
    ).any()
    is_often = is_a_stretch or len(different) >= REPEATS_SHARE[text.role] * len(text.lines)
    # Noisy copies of one sentence rightly have one translation.
    kinship = witness.sketches.likeness(witness.sketches, different[1:], different[:-1]).mean()
    if not (is_often and kinship < UNLIKE_BELOW):
        return False
    from noisymt.text.remarks import remark_in  # Slow to import.

    remark = text.role == "output" and remark_in("", text.lines[lines[0]], ())
    return not (remark and remark.is_refusal)


def _fault(text: Input, lines: list[int], what: str) -> Fault:
    cause = f"{len(lines):,} lines {what}, such as {text.lines[lines[0]].strip()[:60]!r} here"
    if text.role == "reference":
        return text.fault(cause, "Make those lines blank, and they are left out", lines[0])
    where = ", as --forcerun does in an experiment" if text.origin == "run here" else ""
    return text.fault(cause, f"Translate those lines again{where}", lines[0])
