"""Lines that are no translation at all, but what a program wrote when it failed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.text.remarks import remark_in

FEWEST_ERRORS = 3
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
    if text.role == "source":
        return
    references = side.references if text.role == "output" else []
    witnesses = [*references, *filter(None, [side.source])]
    alike = [text.sketches.likeness(witness.sketches) for witness in witnesses]
    is_unlike = np.max([np.zeros(len(text.lines)), *alike], axis=0) < UNLIKE_BELOW

    errors, by_wording = [], defaultdict(list)
    for at in np.flatnonzero(is_unlike).tolist():
        if line := text.lines[at].strip()[:300]:
            by_wording[_VARYING.sub("0", line)].append(at)
    for lines in by_wording.values():
        # With no reference, only its repetition tells a message from the translation of one.
        if (references or len(lines) > 1) and _ERROR.search(text.lines[lines[0]][:300]):
            errors += [at for at in lines if not any(_ERROR.search(w.lines[at]) for w in witnesses)]
    if _for_other_lines(errors, witnesses) >= FEWEST_ERRORS:
        yield _fault(text, sorted(errors), "are a program's errors or stand for missing text")
    elif text.origin == "given" and witnesses:
        commonest = max(by_wording.values(), key=len, default=[])
        fewest = max(FEWEST_REPEATS, REPEATS_SHARE * len(text.lines))
        is_working = not references or np.percentile(alike[0], 75) >= WORKING_FROM
        is_known = text.role == "reference" or references
        if is_known and is_working and _for_other_lines(commonest, witnesses) >= fewest:
            line = text.lines[commonest[0]]
            if any(map(str.isalpha, line)) and not remark_in("", line, ()):  # Refusals are flagged.
                yield _fault(text, commonest, "say the same, whatever their source")


def _for_other_lines(lines: list[int], witnesses: list[Input]) -> int:
    """How many different lines these stand for."""
    return len({witnesses[0].lines[at] for at in lines} if witnesses else lines)


def _fault(text: Input, lines: list[int], what: str) -> Fault:
    cause = f"{len(lines):,} lines {what}, such as {text.lines[lines[0]].strip()[:60]!r} here"
    if text.role == "reference":
        return text.fault(cause, "Make those lines blank, and they are left out", lines[0])
    return text.fault(cause, "Translate those lines again", lines[0])
