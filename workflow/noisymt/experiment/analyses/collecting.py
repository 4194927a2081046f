"""Joining what a report's jobs found on one test, and testing the differences that it declares."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from noisymt.core.errors import InputError
from noisymt.corpora.test_sets import whole_test
from noisymt.evaluation.counts import Counts, Key
from noisymt.evaluation.results import Facts, Results, ScoreRow, row_name
from noisymt.evaluation.significance import PairedTest, TestFamily, paired_tests
from noisymt.experiment.analyses.view import View


def collected(view: View, evaluated: Results, measured: Iterable[Results]) -> Results:
    """`measured` has what analyses measured of single systems, on any test."""
    facts, rows = evaluated.facts, evaluated.rows
    statistics, scores = dict(evaluated.counts.statistics), list(rows.scores)
    significance = list(rows.significance)
    for results in (results for results in measured if results.test == facts.test):
        if results.facts.ranked:  # An analysis's own systems.
            scores += results.rows.scores
            significance += results.rows.significance
        elif results.facts.runs.keys() <= facts.runs.keys():
            statistics |= results.counts.statistics
            scores += results.rows.scores
    texts = view.study.with_subsets([facts.test])
    for system, runs in facts.runs.items():
        names = {*runs, row_name(system, facts.runs)}
        of_system = [row for row in rows.scores if row.system in names and row.test in texts]
        for analysis in view.built_in:
            for alias, metric in analysis.aliases(view.study.system(system)).items():
                if Key(system, metric) in statistics:
                    statistics[Key(system, alias)] = statistics[Key(system, metric)]
                    scores += [r._replace(metric=alias) for r in of_system if r.metric == metric]
    counts = Counts(statistics, evaluated.counts.documents)
    families = [family for family in view.families if whole_test(family.test) == facts.test]
    significance += _declared_tests(counts, families, facts)
    rows = rows._replace(scores=_each_once(scores), significance=significance)
    if view.study.tests[facts.test].blind:
        rows = rows._replace(flags=[])  # They quote its lines.
    return replace(evaluated, counts=counts, rows=rows)


def _each_once(scores: list[ScoreRow]) -> list[ScoreRow]:
    rows: dict[tuple[str, ...], ScoreRow] = {}
    for row in scores:
        if rows.setdefault((row.system, row.test, row.metric), row).value != row.value:
            raise InputError(
                f"tables: two give different values of {row.metric} for {row.system} on {row.test}."
            )
    return list(rows.values())


def _declared_tests(
    counts: Counts, families: list[TestFamily], facts: Facts
) -> Iterator[PairedTest]:
    places = {system: place for place, system in enumerate(facts.order)}

    def in_order(family: TestFamily) -> TestFamily:
        scored = (pair for pair in family.pairs if places.keys() >= set(pair))
        pairs = ((a, b) if places[a] < places[b] else (b, a) for a, b in scored)
        return family._replace(pairs=list(dict.fromkeys(pairs)))

    for test, on_test in groupby(sorted(families, key=attrgetter("test")), attrgetter("test")):
        subset = test.partition("/")[2]
        lines = counts.of_lines(facts.subsets[subset]) if subset else counts
        yield from paired_tests(lines, list(map(in_order, on_test)), facts.origins)
