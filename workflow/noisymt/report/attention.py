"""Choosing the sentences whose attention is drawn, and getting their matrices."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from noisymt.errors import InputError
from noisymt.experiment.systems import AnyNeural
from noisymt.metrics.failures import runaway
from noisymt.report.blind import withheld
from noisymt.report.findings import Findings
from noisymt.subwords.drafts import Draft, read_drafts
from noisymt.subwords.pieces import join

LONGEST = 40  # Source pieces in a line that is chosen as the worst. More would not be legible.
END = "</s>"


class Matrix(NamedTuple):
    name: str
    caption: str
    source: list[str]
    output: list[str]
    weights: list[list[float]]


class _Line(NamedTuple):
    test: str
    position: int
    draft: Draft


def matrices(findings: Findings) -> Iterator[Matrix]:
    for name in findings.experiment.attending(findings.target):
        from noisymt.systems.neural.attention import Attention  # torch is slow to import.

        system = cast(AnyNeural, findings.experiment.systems[name])
        model = Attention(findings.results / "systems" / name, system)
        for reason, (test, position, draft) in _chosen(findings, name):
            yield Matrix(
                f"attention-{name}-{reason or f'{test}-{position + 1}'}",
                f"{name} on {findings.label(test)}, line {position + 1}"
                + (f": its worst {reason} output." if reason else "."),
                [piece for part in draft for piece in (*part.source, END)],
                [piece for part in draft for piece in (*part.output, END)],
                model.weights(draft),
            )


def _chosen(findings: Findings, system: str) -> Iterator[tuple[str, _Line]]:
    """The declared lines, and then the worst of each failure, if the system has any."""
    worst: dict[str, list[tuple[float, _Line]]] = {"dropped": [], "repeated": []}
    for test in findings.tests:
        drafts = list(read_drafts(findings.results / f"work/systems/{system}/drafts/{test}.jsonl"))
        secret = withheld(findings, test)
        for number in findings.experiment.attention.lines.get(test, []):
            if number > len(drafts) or not drafts[number - 1]:
                raise InputError(f"attention.lines.{test}: the test has no text on line {number}.")
            if number - 1 not in secret:
                yield "", _Line(test, number - 1, drafts[number - 1])
        repeated = findings.counts(system, test, "runaway")
        lengths = shortened = 0 * repeated
        if test in findings.tests_with_references:
            lengths, shortened = (
                findings.counts(system, test, m) for m in ("length-ratio", "shortened")
            )
        for at, draft in enumerate(drafts):
            if at in secret or len(draft) != 1 or len(draft[0].source) > LONGEST:
                continue
            line = _Line(test, at, draft)
            if shortened[at, 0] and not repeated[at, 0]:
                worst["dropped"].append((1 - lengths[at, 0] / lengths[at, 1], line))
            if repeated[at, 0]:
                worst["repeated"].append((runaway(*map(join, draft[0][:2])), line))
    yield from ((reason, max(found)[1]) for reason, found in worst.items() if found)
