"""What a claim is, whether it holds, and what that rests on."""

import math
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import Field

from noisymt.core.settings import Mention, Names, Settings, SystemName
from noisymt.corpora.test_sets import whole_test
from noisymt.evaluation.counts import DROP, Key
from noisymt.evaluation.results import ESTIMATED, Results
from noisymt.evaluation.significance import LEVEL, POWER, PairedTest
from noisymt.experiment.analyses import Cell, ExperimentResults
from noisymt.experiment.analyses.resources import still_improving
from noisymt.experiment.analyses.tables import Marks
from noisymt.report import Number
from noisymt.report.wording import capitalised, listed

HOLDS, REVERSED, EQUAL, UNDECIDED = "holds", "reversed", "no difference", "undecided"
HOLDS_IN_PART, REVERSED_IN_PART = "holds in part", "reversed in part"
VERBS = {
    HOLDS: ("holds", "hold"),
    HOLDS_IN_PART: ("holds in part", "hold in part"),
    REVERSED: ("is reversed", "are reversed"),
    REVERSED_IN_PART: ("is reversed in part", "are reversed in part"),
    EQUAL: ("finds no difference", "find no difference"),
    UNDECIDED: ("is undecided", "are undecided"),
}
RULE = (
    "A comparison finds no difference if its whole interval lies within the claim's margin. "
    "Otherwise it holds if it is significant in the claim's direction, and is reversed if it is "
    "significant in the other. A claim has the verdict that all its comparisons share. Failing "
    "that, it holds in part if any of them holds, or else is reversed in part if any is reversed. "
    "Brackets hold a difference's 95% interval, which is not corrected. The p-values are "
    "Holm-corrected over the claim's comparisons on each test."
)


class Claim(Settings):
    says: str
    """The claim, in words."""
    metric: str = "bleu"
    """The metric that is compared, or its drop, such as `bleu-drop`."""
    tests: Annotated[list[str], Names("test or subset")] = Field(min_length=1)
    """The claim must hold on each of these tests or subsets."""
    above: dict[SystemName, Annotated[list[SystemName], Field(min_length=1)]] = Field(min_length=1)
    """Each system is said to be higher than those in its list."""
    margin: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """The least difference that matters. One that is surely smaller counts as no difference."""

    def pairs(self) -> list[tuple[str, str]]:
        """Each system that is said to be higher, with one that is said to be lower."""
        return [(higher, lower) for higher, others in self.above.items() for lower in others]

    def systems(self) -> list[str]:
        return list(dict.fromkeys(name for pair in self.pairs() for name in pair))

    def mentions(self, key: str = "") -> Iterator[Mention]:
        yield from ((f"{key}.above", "system", name) for name in self.systems())
        yield from super().mentions(key)

    def cells(self) -> set[Cell]:
        return {(system, whole_test(test)) for system in self.systems() for test in self.tests}


class Judgement(NamedTuple):
    says: str
    verdict: str
    remarks: list[str]  # What a reader of the verdict alone must know too.
    evidence: list[str]  # A sentence for each comparison.


def judge(claim: Claim, purpose: str, results: ExperimentResults) -> Judgement:
    """`purpose` is that of the claim's families."""
    if not all(results.is_scored(*cell) for cell in claim.cells()):
        return Judgement(claim.says, results.missing, [], [])
    outcomes: dict[str, str] = {}
    evidence, sensitivities = [], []
    for test in claim.tests:
        of_test = results.by_test[whole_test(test)]
        metric, style = of_test.metric(claim.metric), of_test.style(claim.metric)
        label = capitalised(metric.label)
        if of_test.facts.line_metrics.get(claim.metric):
            label += " (lower is better)"
        mark = ESTIMATED if of_test.estimates(claim.metric) else ""
        for higher, lower in claim.pairs():
            tested = of_test.paired_test(higher, lower, claim.metric, purpose, test)
            outcome = outcomes[f"{higher} above {lower} on {test}"] = outcome_of(
                tested, claim.margin
            )
            if not tested:
                evidence.append(f"{label} on {test} cannot compare {higher} with {lower}.")
            else:
                evidence.append(f"{label} on {test}{mark}: {_figures(tested, of_test)}: {outcome}.")
            if outcome == UNDECIDED:
                sensitivities.append(tested.sensitivity if tested else math.nan)
    verdict, remarks = _verdict(set(outcomes.values())), []
    for outcome in (HOLDS, REVERSED, EQUAL):
        if outcome != verdict and (names := [n for n in outcomes if outcomes[n] == outcome]):
            remarks.append(f"It {VERBS[outcome][0]} for {listed(names)}.")
    if EQUAL in outcomes.values():
        remarks.append(f"The margin is {claim.margin:g}, and a smaller difference counts as none.")
    if sensitivities:
        remarks.append(_sensitivity(claim, results, sensitivities, style))
    return Judgement(claim.says, verdict, [*remarks, *_cautions(claim, results)], evidence)


def outcome_of(tested: PairedTest | None, margin: float | None) -> str:
    if tested and margin and -margin < tested.ci_low <= tested.ci_high < margin:
        return EQUAL
    if tested and tested.p_holm < LEVEL:
        return HOLDS if tested.difference > 0 else REVERSED
    return UNDECIDED


def _verdict(outcomes: set[str]) -> str:
    if len(outcomes) == 1:
        return outcomes.pop()
    if HOLDS in outcomes:
        return HOLDS_IN_PART
    return REVERSED_IN_PART if REVERSED in outcomes else UNDECIDED


def _figures(tested: PairedTest, results: Results) -> str:
    """On the lines that both systems have, as their difference is."""
    style, counts = results.style(tested.metric), results.counts
    if subset := tested.test.partition("/")[2]:
        counts = counts.of_lines(results.facts.subsets[subset])
    keys = [Key(system, tested.metric) for system in (tested.system, tested.other)]
    shared = counts.shared_by(*keys)

    def value(key: Key) -> str:
        return format(shared.values(key).mean(), style)

    def scores(key: Key) -> str:
        text = f"{key.system} {value(key)}"
        if not key.metric.endswith(DROP):
            return text
        noisy, clean = map(value, key.sides())
        return f"{text} (from {clean} to {noisy})"

    difference = Number(tested.difference, style, interval=(tested.ci_low, tested.ci_high))
    both = ", ".join(map(scores, keys))
    if shared is not counts:
        both += f" on the {len(shared.documents.of_line):,} lines that both have"
    return f"{both}, a difference of {difference} ({_stated(tested.p_holm)})"


def _stated(p: float) -> str:
    """Rounding must not make a significant value look as if it were not."""
    return f"p < {LEVEL}" if p < LEVEL <= float(f"{p:.2g}") else f"p = {p:.2g}"


def _sensitivity(claim: Claim, results: ExperimentResults, least: list[float], style: str) -> str:
    """`least` has a difference for each undecided comparison."""
    if any(map(math.isnan, least)):
        return (
            "Too few lines or documents bear on it to tell how small a difference could have been "
            "shown."
        )
    sizes = " to ".join(dict.fromkeys(format(end, style) for end in (min(least), max(least))))
    means = "These tests" if len(claim.tests) > 1 else "This test"
    if any(len(results.study.replicas(system)) > 1 for system in claim.systems()):
        means += " and these seeds"
    return f"{means} could have shown a difference as small as {sizes}, with {POWER:.0%} power."


def _cautions(claim: Claim, results: ExperimentResults) -> Iterator[str]:
    study, marks = results.study, Marks(results)
    tests = dict.fromkeys(map(whole_test, claim.tests))
    if broken := [test for test in tests if not results.by_test[test].is_sound(claim.metric)]:
        yield f"Rests on faulty texts, as the findings say: {', '.join(broken)}."
    if estimated := [test for test in tests if results.by_test[test].estimates(claim.metric)]:
        yield f"Rests on an estimated clean source: {', '.join(estimated)}."
    if improving := [system for system in claim.systems() if still_improving(results, system)]:
        yield f"Rests on models that were still improving: {', '.join(improving)}."
    trained = [system for system in claim.systems() if system in study.systems]
    corpora = [*claim.tests, *(name for system in trained for name in study.seen_by(system))]
    if synthetic := sorted(set(filter(study.is_synthetic, corpora))):
        yield f"Rests on synthetic text: {', '.join(synthetic)}."
    if seen := [s for s in trained if any(marks.of(s, test) for test in claim.tests)]:
        yield f"Some of the test may have been in training or tuning: {', '.join(seen)}."
