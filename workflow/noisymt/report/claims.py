"""Whether each declared claim holds, and what that rests on."""

from typing import NamedTuple

from noisymt.experiment.analysis import Claim
from noisymt.metrics.significance import LEVEL
from noisymt.report.findings import Findings
from noisymt.report.scores import METRIC_NAMES, Marks
from noisymt.report.table import Bold, Table
from noisymt.report.training import still_improving

HOLDS, REVERSED, UNDECIDED = "holds", "reversed", "undecided"
RULE = (
    "A claim holds if every one of its comparisons is significant in its direction, and is "
    "reversed if every one is significant in the other. Otherwise it is undecided. The p-values "
    "are from approximate randomisation, Holm-corrected within each test and metric."
)


class Judgement(NamedTuple):
    says: str
    verdict: str
    evidence: list[str]
    cautions: list[str]


def judge(claim: Claim, findings: Findings) -> Judgement:
    outcomes, evidence = set(), []
    style = ".2f" if claim.metric == "length-ratio" else ".1f"
    for test, higher, lower in claim.comparisons():
        if (p := findings.p_holm(test, claim.metric, higher, lower)) is None:
            return Judgement(claim.says, findings.missing, [], [])
        mean = findings.ranking([higher, lower], test, claim.metric)
        outcomes.add(UNDECIDED if p >= LEVEL else HOLDS if mean[higher] > mean[lower] else REVERSED)
        evidence.append(
            f"{METRIC_NAMES[claim.metric]} on {test}: {higher} {mean[higher]:{style}}, "
            f"{lower} {mean[lower]:{style}} (p = {p:.2g})."
        )
    verdict = outcomes.pop() if len(outcomes) == 1 else UNDECIDED
    return Judgement(claim.says, verdict, evidence, _cautions(claim, findings))


def _cautions(claim: Claim, findings: Findings) -> list[str]:
    experiment, cautions = findings.experiment, []
    if improving := [system for system in claim.systems() if still_improving(findings, system)]:
        cautions.append(f"Rests on models that were still improving: {', '.join(improving)}.")
    trained = [system for system in claim.systems() if system in experiment.systems]
    corpora = [*claim.tests, *(name for system in trained for name in experiment.seen_by(system))]
    if synthetic := sorted(set(filter(experiment.is_synthetic, corpora))):
        cautions.append(f"Rests on synthetic text: {', '.join(synthetic)}.")
    marks = Marks(findings)
    if seen := [s for s in trained if any(marks.mark(s, test) for test in claim.tests)]:
        cautions.append(f"Some of the test may have been in training or tuning: {', '.join(seen)}.")
    return cautions


def judgements(findings: Findings) -> list[Judgement]:
    claims = findings.experiment.claims_of(findings.target)
    return [judge(claim, findings) for claim in claims.values()]


def claim_table(findings: Findings) -> Table:
    rows = [
        [name, Bold(found.verdict), " ".join([found.says, *found.evidence, *found.cautions])]
        for name, found in zip(
            findings.experiment.claims_of(findings.target), judgements(findings), strict=True
        )
    ]
    header = ["claim", "verdict", "what it says, and the evidence"]
    return Table("Do the claims hold?", header, rows, text_columns=3, wraps=True, notes=[RULE])
