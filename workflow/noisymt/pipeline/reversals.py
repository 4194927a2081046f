"""Failing a run whose results reverse a claim, for `fail_if_reversed`."""

import math
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from noisymt.core.errors import CHECK_FAILED, InputError
from noisymt.core.progress import say
from noisymt.corpora.test_sets import whole_test
from noisymt.evaluation.results import Results
from noisymt.evaluation.storage import read_results
from noisymt.experiment.analyses import View
from noisymt.experiment.analyses.claims import Claims
from noisymt.experiment.analyses.verdicts import REVERSED, UNDECIDED, Claim, outcome_of

Checked = tuple[View, dict[str, Claim]]


def claims_checked(
    claims: dict[str, Claim], views: Iterable[View], files: Collection[Path]
) -> list[Checked]:
    """Those of each report whose results are among the `files` that a run's targets need."""
    checked = [
        (view, settled)
        for view in views
        if view.reports.results in files and (settled := Claims(claims=claims).within(view))
    ]
    if not checked:
        raise InputError(
            "config: fail_if_reversed: this run settles no claim; declare `claims`, and ask for a "
            "report that has their systems and tests."
        )
    return checked


def exit_if_reversed(checked: list[Checked]) -> None:
    """One reversed comparison is enough, even in a claim that holds in part."""
    reversals, obstacles = [], []
    for name, claim, results, test in _tests_of_claims(checked):
        for higher, lower in claim.pairs():
            tested = results.paired_test(higher, lower, claim.metric, f"claims.{name}", test)
            outcome, metric = outcome_of(tested, claim.margin), results.metric(claim.metric)
            # A rare failure has no interval on any test, so the test's size speaks for it.
            is_measured = tested and not math.isnan(tested.ci_low)
            is_rare = tested and not metric.is_quality and results.has_intervals
            if not results.is_sound(claim.metric):
                obstacles.append(f"claims.{name} cannot be tested: a text of {test} is broken.")
            elif tested and outcome == REVERSED:
                gap = format(-tested.difference, results.style(claim.metric))
                reversals.append(
                    f"The claim {name} is reversed: on {test}, {higher} is significantly below "
                    f"{lower}, by {gap} in {metric.label}"
                )
            elif outcome == UNDECIDED and not (is_measured or is_rare):
                obstacles.append(
                    f"claims.{name} cannot be tested: too few lines or documents of {test} compare "
                    f"{higher} with {lower}."
                )
    if reversals := list(dict.fromkeys(reversals)):
        more = (
            f"; {len(reversals) - 1} more of the comparisons went so too" if reversals[1:] else ""
        )
        say(f"{reversals[0]}{more}.")
        sys.exit(CHECK_FAILED)
    if obstacles:
        raise InputError(obstacles[0])
    say("No claim is reversed.")


def _tests_of_claims(checked: list[Checked]) -> Iterator[tuple[str, Claim, Results, str]]:
    for view, claims in checked:
        tests = {whole_test(test) for claim in claims.values() for test in claim.tests}
        by_test = {test: read_results(view.reports.results / f"{test}.npz") for test in tests}
        for name, claim in claims.items():
            yield from ((name, claim, by_test[whole_test(test)], test) for test in claim.tests)
