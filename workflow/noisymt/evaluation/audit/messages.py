"""Lines that are no translation at all, but what a program wrote when it failed."""

import re
from collections import Counter
from collections.abc import Iterator
from http import HTTPStatus

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.text.remarks import remark_in

FEWEST_ERRORS = 3
LONGEST = 300  # Characters of a line that are searched.
UNLIKE_BELOW = 0.3  # In likeness to the source and to each reference.
FEWEST_REPEATS, REPEATS_SHARE = 5, 0.05  # Of a line that does not look like an error.
WORKING_FROM = 0.2  # The usual likeness to the reference of a system that does not just babble.

_STATUSES = "|".join(re.escape(s.phrase) for s in HTTPStatus if s >= 400 and " " in s.phrase)
_ERROR = re.compile(
    r"^\W*(?:nan|none|null|nil|undefined|n/a|na|todo|failed|error|timeout|object object)\W*$"
    r"|^\W*(?:\w+ )?(?:\w*(?:error|exception)|fatal|warning)(?: code)?[\"']? ?[]:>(]"
    rf"|\b[45]\d\d\W+(?:\w+ error\W+)?(?:{_STATUSES}|forbidden|unauthorized)"
    r"|^\W*(?:http\S*|error|status(?: code)?)\W+[45]\d\d\b|^traceback \(|^<(?:!doctype|html)"
    r"|rate.?limit|quota exceeded|exceeded your current quota|out of memory"
    r"|(?:request|connection|read) (?:timed out|refused|reset|error)|translation (?:failed|error)",
    re.IGNORECASE,
)
_VARYING = re.compile(r"\b[a-z]*\d\w*", re.ASCII | re.IGNORECASE)  # A time, or a request's id.


def message_faults(text: Input, side: Side) -> Iterator[Fault]:
    """Such a line is unlike the other texts' lines."""
    others = side.references if text.role == "output" else side.outputs
    witnesses = [*others, *filter(None, [side.source])]
    if text.role == "source" or not witnesses:
        return
    alike = np.max([text.sketches.likeness(witness.sketches) for witness in witnesses], axis=0)
    strays = [at for at in np.flatnonzero(alike < UNLIKE_BELOW).tolist() if text.lines[at].strip()]
    errors = _errors(text, strays, witnesses, only_repeated=not others)
    if len({witnesses[0].lines[at] for at in errors}) >= FEWEST_ERRORS:
        yield _fault(text, errors, "are a program's errors or stand for missing text")
        return
    # A system that babbles, or one that is run here, is only poor if it repeats itself.
    is_working = others and text.origin == "given" and np.percentile(alike, 75) >= WORKING_FROM
    if is_working and (repeats := _repeats(text, strays, witnesses[0])):
        yield _fault(text, repeats, "say the same, whatever their source")


def _errors(
    text: Input, strays: list[int], witnesses: list[Input], only_repeated: bool
) -> list[int]:
    """With no reference, only its repetition tells a message from the translation of one."""

    def is_an_error(line: str) -> bool:
        return bool(_ERROR.search(line[:LONGEST]))

    wordings = {
        at: _VARYING.sub("0", text.lines[at][:LONGEST])
        for at in strays
        if is_an_error(text.lines[at]) and not any(is_an_error(w.lines[at]) for w in witnesses)
    }
    uses = Counter(wordings.values())
    return [at for at, wording in wordings.items() if uses[wording] > 1 or not only_repeated]


def _repeats(text: Input, strays: list[int], witness: Input) -> list[int]:
    """The lines of a message in unknown words. A refusal is no such message, and is flagged."""
    for line, _ in Counter(text.lines[at] for at in strays).most_common(3):
        lines = [at for at in strays if text.lines[at] == line]
        different = list({witness.lines[at]: at for at in lines}.values())
        if len(different) >= max(FEWEST_REPEATS, REPEATS_SHARE * len(text.lines)):
            # Noisy copies of one sentence rightly have one translation.
            kinship = witness.sketches.likeness(witness.sketches, different[1:], different[:-1])
            is_a_remark = text.role == "output" and remark_in("", line, ())
            if kinship.mean() < UNLIKE_BELOW and any(map(str.isalpha, line)) and not is_a_remark:
                return lines
    return []


def _fault(text: Input, lines: list[int], what: str) -> Fault:
    cause = f"{len(lines):,} lines {what}, such as {text.lines[lines[0]].strip()[:60]!r} here"
    if text.role == "reference":
        return text.fault(cause, "Make those lines blank, and they are left out", lines[0])
    return text.fault(cause, "Translate those lines again", lines[0])
