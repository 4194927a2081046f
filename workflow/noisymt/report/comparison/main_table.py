"""A paper's main table: systems by tests, for one metric or drop, with means."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from noisymt.evaluation.counts import DROP
from noisymt.evaluation.means import Mean
from noisymt.evaluation.ranks import RankRow
from noisymt.evaluation.results import ALL, ESTIMATED, MASKED, Results
from noisymt.evaluation.significance import LEVEL
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.cells import (
    as_estimate,
    bold_note,
    entry,
    estimate_notes,
    interval_note,
    sample_notes,
)
from noisymt.report.wording import capitalised, listed


def metrics_of(tests: Sequence[Results]) -> list[str]:
    """Each metric that any test has, and then each drop, the one that ranks drops first."""
    scored = dict.fromkeys(metric for results in tests for metric in results.metrics)
    fair = [MASKED] if any(results.fair_drop_metric == MASKED for results in tests) else []
    with_drops = [*fair, *(metric for results in tests for metric in results.drop_metrics)]
    return [*scored, *(metric + DROP for metric in dict.fromkeys(with_drops))]


def main_table(tests: Sequence[Results], means: Sequence[Mean], metric: str) -> Table:
    tests = [results for results in tests if results.ranking(metric)]
    means = [mean for mean in means if mean.metric == metric]
    described, systems = tests[0].metric(metric), _in_order(tests, means, metric)
    table = Table(
        f"{capitalised(described.label)} on each test", ["system"], [[s] for s in systems]
    )
    for results in tests:
        leaders = results.leaders(metric) if results.has_pairs else []
        entries = [
            entry(results, s, metric, is_bold=s in leaders) if s in results.systems else NONE
            for s in systems
        ]
        table.add_column(described.label, results.title_for(metric), entries, main=True)
    for mean in means:
        rows, leaders = {row.system: row for row in mean.ranks}, leaders_of(mean, tests)
        style = tests[0].style(metric)
        entries = [_mean(rows[s], style, s in leaders) if s in rows else NONE for s in systems]
        is_estimated = any(r.estimates(metric) for r in tests if r.test in mean.tests)
        heading = _heading(mean, tests)
        table.add_column("mean", heading + ESTIMATED if is_estimated else heading, entries)
    if metric.endswith(DROP):
        _add_clean_scores(table, tests, systems, metric.removesuffix(DROP))
    table.notes += _notes(tests, means, metric)
    return table


def _in_order(tests: Sequence[Results], means: Sequence[Mean], metric: str) -> list[str]:
    """By the mean of all tests, and then by the first test that a system has."""
    by_mean = [row.system for mean in means if mean.name == ALL for row in mean.ranks]
    return list(dict.fromkeys([*by_mean, *(s for test in tests for s in test.ranking(metric))]))


def _heading(mean: Mean, tests: Sequence[Results]) -> str:
    """Columns are counted from 1, as a list of names would be too wide."""
    places = [str(at) for at, results in enumerate(tests, 1) if results.test in mean.tests]
    return "all tests" if mean.name == ALL else f"tests {', '.join(places)}"


def _mean(row: RankRow, style: str, is_bold: bool) -> Number:
    if row.metric.endswith(DROP):
        return Number(row.value, style, interval=(row.ci_low, row.ci_high), is_bold=is_bold)
    return Number(row.value, style, margin=(row.ci_high - row.ci_low) / 2, is_bold=is_bold)


def leaders_of(mean: Mean, tests: Sequence[Results]) -> list[str]:
    """The best, and then those not significantly worse, if the tests can tell."""
    is_sound = all(results.is_sound(mean.metric) for results in tests if results.test in mean.tests)
    if not (mean.significance and is_sound):
        return []
    best = mean.ranks[0].system
    level = (row.other for row in mean.significance if row.system == best and row.p_holm >= LEVEL)
    return [best, *level]


def _add_clean_scores(
    table: Table, tests: Sequence[Results], systems: list[str], metric: str
) -> None:
    """A bad system has little to lose, so a drop never stands without its scores."""
    for side in ("clean", "noisy"):
        for results in tests:
            rows, style = results.drops(metric), results.style(metric)
            entries: list[Entry] = [
                Number(getattr(rows[s], side), style) if s in rows else NONE for s in systems
            ]
            title = results.title_for(metric + DROP if side == "clean" else metric)
            table.add_column(f"{side} {results.metric(metric).label}", title, entries)


def _notes(tests: Sequence[Results], means: Sequence[Mean], metric: str) -> Iterator[str]:
    if meaning := tests[0].metric(metric).meaning:
        yield meaning
    yield from estimate_notes(*(results for results in tests if results.estimates(metric)))
    yield interval_note(max(results.seeds for results in tests))
    yield bold_note()
    yield from sample_notes(" ".join(results.signature(metric) for results in tests))
    if broken := [results.title for results in tests if not results.is_sound(metric)]:
        yield f"The figures of {listed(broken)} rest on faulty texts, and may be wrong."
    if any(
        len(results.ranking(metric)) < len(_in_order(tests, means, metric)) for results in tests
    ):
        yield f"{NONE} marks a test that a system lacks. It is kept out of any mean with that test."
    if len(tests) > 1 and not means:
        yield "There is no mean, as the tests lack common systems, or are scored unalike."
    elif any(math.isnan(row.ci_low) for mean in means for row in mean.ranks):
        yield "A mean has no interval if a test is too small, though each test weighs the same."
    for mean in means:
        if mean.name != ALL:
            yield f"{capitalised(_heading(mean, tests))} are {listed(mean.tests)}."
    by_signature = defaultdict(list)
    for results in tests:
        by_signature[results.signature(metric.removesuffix(DROP))].append(results.title)
    for signature, titles in by_signature.items():
        whose = f" of {listed(titles)}" if len(by_signature) > 1 else ""
        yield f"Signature{whose}: {signature}."


def over_all_tests(tests: Sequence[Results], means: Sequence[Mean], metric: str) -> Iterator[str]:
    """A finding for each mean by that metric."""
    for mean in (mean for mean in means if mean.metric == metric):
        if not (leaders := leaders_of(mean, tests)):
            continue
        of_mean = [results for results in tests if results.test in mean.tests]
        described, style = of_mean[0].metric(metric), of_mean[0].style(metric)
        is_every_test = len(of_mean) == len(tests) > 2
        over = f"all {len(tests)} tests" if is_every_test else listed(mean.tests, 4)
        best, second = (_mean(row, style, False) for row in mean.ranks[:2])
        has = "has the least" if metric.endswith(DROP) else "has the best"
        text = f"Over {over}, {leaders[0]} {has} mean {described.label}, {best}"
        if metric.endswith(DROP):
            if not (scores := _behind_a_drop(mean, of_mean, style)):
                continue
            text += scores
        if leaders[1:]:
            behind = f"{listed(leaders[1:], 4)} {'are' if leaders[2:] else 'is'}"
            text += f", but {behind} not significantly behind."
        else:
            text += f", significantly ahead of {mean.ranks[1].system}, at {second}."
        members = {row.system for row in mean.ranks}
        scored = dict.fromkeys(s for test in of_mean for s in test.ranking(metric))
        if left_out := [system for system in scored if system not in members]:
            text += f" That mean leaves out {listed(left_out, 3)}, for want of a test or a seed."
        yield as_estimate(text, *(results for results in of_mean if results.estimates(metric)))


def _behind_a_drop(mean: Mean, tests: Sequence[Results], style: str) -> str:
    """The least drop's two scores. There are none if, as on one test, it should not be named."""
    metric, least = mean.metric.removesuffix(DROP), mean.ranks[0]
    by_test = [test.drops(metric) for test in tests]
    clean = {row.system: fmean(drops[row.system].clean for drops in by_test) for row in mean.ranks}
    has_little = tests[0].metric(metric).sign > 0 and clean[least.system] < max(clean.values()) / 2
    if has_little or least.ci_high < 0 or any(d[least.system].ci_high < 0 for d in by_test):
        return ""
    noisy = fmean(drops[least.system].noisy for drops in by_test)
    return f", from {clean[least.system]:{style}} to {noisy:{style}}"
