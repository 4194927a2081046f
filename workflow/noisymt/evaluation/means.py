"""Means over tests, with their intervals, paired tests and ranks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from noisymt.evaluation.counts import Key
from noisymt.evaluation.label_effects import influences
from noisymt.evaluation.ranks import Ranked, RankRow, rank_rows
from noisymt.evaluation.resampling import Array, Documents, effective_count
from noisymt.evaluation.results import ALL, RANKING, Results
from noisymt.evaluation.significance import (
    PairedTest,
    Runs,
    Uncertainty,
    family_name,
    holm,
    least_p,
    sensitivity,
    trials_for,
    uncertainty_of,
)
from noisymt.metrics import Floats

MOST_PARTIAL_MEANS = 3
FAR_LARGER = 20  # Times. Imported scores are then on two scales.


class Figure(NamedTuple):
    """One system's score or drop on one test, line by line."""

    by_seed: Floats
    influences: Floats  # For each seed, what each line moves it by.
    contents: Floats  # For each line, a number that differs if its statistics do.
    lines: bytes  # Which of them are scored.


class Summary(NamedTuple):
    """What a mean needs of one test, which is far smaller than its statistics."""

    results: Results
    figures: dict[Key, Figure]


class Mean(NamedTuple):
    """By one metric, over tests that each of its systems has."""

    name: str
    metric: str
    tests: list[str]
    ranks: list[RankRow]
    significance: list[PairedTest]


def summary_of(results: Results, metrics: Sequence[str] | None = None) -> Summary:
    rows = (row for row in results.rows.ranks if metrics is None or row.metric in metrics)
    keys = [Key(row.system, row.metric) for row in rows]
    return Summary(results, {key: _figure(results, key) for key in keys})


def _figure(results: Results, key: Key) -> Figure:
    counts, is_scored = results.counts, results.counts.is_scored(key)
    gaps = np.flatnonzero(~is_scored).tolist()
    sides = [[run.without(gaps) for run in counts.statistics[side]] for side in key.sides()]
    noisy, *clean = (np.array([*map(influences, runs)]) for runs in sides)
    moves = sides[0][0].metric.sign * (clean[0] - noisy) if clean else noisy
    rows = np.hstack([run.rows for runs in sides for run in runs])
    contents = rows @ np.random.default_rng(0).random(rows.shape[1])
    return Figure(counts.values(key), moves, contents, np.packbits(is_scored).tobytes())


def means(tests: Sequence[Summary]) -> list[Mean]:
    """A system is in a mean only if it has all of its tests, as the others may be the hard ones."""
    if any(test.results.test == ALL for test in tests):
        return []
    metrics = dict.fromkeys(key.metric for test in tests for key in test.figures)
    return [mean for metric in metrics for mean in _means_by(metric, tests)]


def _means_by(metric: str, tests: Sequence[Summary]) -> Iterator[Mean]:
    by_name = {t.results.test: t for t in tests if any(key.metric == metric for key in t.figures)}
    if len(by_name) < 2 or not _can_be_averaged(metric, list(by_name.values())):
        return
    systems = dict.fromkeys(
        k.system for t in by_name.values() for k in t.figures if k.metric == metric
    )
    has = {s: tuple(n for n, t in by_name.items() if Key(s, metric) in t.figures) for s in systems}
    common = tuple(name for name in by_name if all(name in names for names in has.values()))
    alike = (names for names, count in Counter(has.values()).most_common() if count > 1)
    whole = tuple(by_name)
    partial = [names for names in dict.fromkeys([common, *alike]) if 1 < len(names) < len(whole)]
    for names in [whole, *partial[:MOST_PARTIAL_MEANS]]:
        chosen = [by_name[name] for name in names]
        members = (system for system in systems if set(names) <= set(has[system]))
        figures = {s: [test.figures[Key(s, metric)] for test in chosen] for s in members}
        figures = {s: f for s, f in figures.items() if len({len(each.by_seed) for each in f}) == 1}
        if figures:
            name = ALL if names == whole else "+".join(names)
            yield _tested(name, metric, [test.results for test in chosen], figures)


def _can_be_averaged(metric: str, tests: Sequence[Summary]) -> bool:
    """Imported scores may differ in sign or in scale, or be of other lines for each system."""
    for test in tests:
        if len({f.lines for key, f in test.figures.items() if key.metric == metric}) > 1:
            return False
    scored = Key("", metric).scored().metric
    if not any(scored in test.results.facts.line_metrics for test in tests):
        return True
    sizes = [max(map(abs, test.results.ranking(scored).values()), default=0) for test in tests]
    has_one_sign = len({test.results.metric(scored).sign for test in tests}) == 1
    return has_one_sign and not (min(sizes) <= 1 and max(sizes) > FAR_LARGER)


def _joined(tests: Sequence[Results]) -> Documents:
    """The documents of all the tests' lines. Two tests' that share a source line are one."""
    from scipy.sparse import coo_array  # Slow to import.
    from scipy.sparse.csgraph import connected_components

    starts = np.cumsum([0, *(test.counts.documents.count for test in tests)])
    of_line = [start + t.counts.documents.of_line for start, t in zip(starts, tests, strict=False)]
    first_seen: dict[int, int] = {}
    links = [(0, 0)]
    for test, documents in zip(tests, of_line, strict=True):
        lines = [pair for pair in zip(test.facts.fingerprints, documents, strict=True) if pair[0]]
        links += [(first_seen[line], document) for line, document in lines if line in first_seen]
        first_seen = dict(lines) | first_seen
    graph = coo_array((np.ones(len(links)), np.transpose(links)), shape=(starts[-1], starts[-1]))
    return Documents(
        connected_components(graph, directed=False)[1][np.concatenate(of_line)].tolist()
    )


def _tested(
    name: str, metric: str, tests: Sequence[Results], figures: Mapping[str, list[Figure]]
) -> Mean:
    documents, sign, origins = _joined(tests), tests[0].metric(metric).sign, tests[0].facts.origins
    weights = np.concatenate([np.full(test.facts.lines, 1 / test.facts.lines) for test in tests])
    count = effective_count(documents.totals(weights))
    runs = {system: _mean(of_tests, documents) for system, of_tests in figures.items()}
    values = {system: float(figure.by_seed.mean()) for system, figure in runs.items()}
    order = sorted(values, key=lambda system: (-sign * values[system], system))
    scores = (test.score(system, metric) for test in tests for system in order)
    can_tell = all(score and not np.isnan(score.ci_low) for score in scores)

    def of_difference(a: str, b: str) -> Uncertainty:
        one, minus = runs[a], Runs(-runs[b].by_seed, -runs[b].deviations)
        if origins.get(a, a) != origins.get(b, b):
            return uncertainty_of([one, minus], count)
        paired = Runs(one.by_seed + minus.by_seed, one.deviations + minus.deviations)
        return uncertainty_of([paired], count)

    pairs = list(combinations(order, 2)) if can_tell else []
    tested = []
    for a, b in pairs:
        spread, gap = of_difference(a, b), values[a] - values[b]
        differ = np.count_nonzero(documents.totals(_differing(figures[a], figures[b])))
        p = max(spread.p_value(gap), least_p(int(differ), trials_for(len(pairs))))
        ends = *spread.interval(gap), sensitivity(spread, len(pairs))
        tested.append(
            PairedTest(name, metric, a, b, gap, p, p, family_name(RANKING, name, metric), *ends)
        )
    corrected = zip(tested, holm([row.p for row in tested]), strict=True)
    tested = [row._replace(p_holm=p_holm) for row, p_holm in corrected]

    def interval(system: str) -> tuple[float, float]:
        return (
            uncertainty_of([runs[system]], count).interval(values[system])
            if can_tell
            else (np.nan, np.nan)
        )

    ranked = [Ranked(system, values[system], *interval(system)) for system in order]
    ranks = list(rank_rows(name, metric, sign, ranked, tested))
    return Mean(name, metric, [test.test for test in tests], ranks, tested)


def _mean(of_tests: Sequence[Figure], documents: Documents) -> Runs:
    by_line = np.hstack([figure.influences for figure in of_tests]) / len(of_tests)
    by_seed = np.mean([figure.by_seed for figure in of_tests], axis=0)
    return Runs(by_seed, documents.totals(by_line.T).T)


def _differing(first: Sequence[Figure], second: Sequence[Figure]) -> Array:
    """For each line of each test, 1 if the two systems' statistics differ on it."""
    one, other = (np.concatenate([figure.contents for figure in each]) for each in (first, second))
    return np.asarray(one != other, int)
