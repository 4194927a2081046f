"""From a test's texts to its results."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

from noisymt.core.background import in_background
from noisymt.core.lines import digest
from noisymt.evaluation.catalogue import CONSISTENCY
from noisymt.evaluation.clean_failures import spoilt_by_clean_failures
from noisymt.evaluation.counting import count_test
from noisymt.evaluation.counts import CLEAN, DROP, Counts, Key
from noisymt.evaluation.flags import NO_ANSWER
from noisymt.evaluation.gaps import gap_rows
from noisymt.evaluation.label_effects import label_effects
from noisymt.evaluation.labels import labelled_lines
from noisymt.evaluation.noisiness import bands
from noisymt.evaluation.ranks import Ranked, RankRow, rank_rows
from noisymt.evaluation.results import (
    ANSWERED,
    RANKING,
    DropRow,
    Facts,
    FlagRow,
    Results,
    Rows,
    ScoreRow,
    band_name,
    row_name,
)
from noisymt.evaluation.significance import Score, TestFamily, estimate, paired_tests, score
from noisymt.evaluation.test_set import TestSet
from noisymt.metrics.statistics import unreferenced

SHORTEST_SHARED = 15  # Characters.

RunsBySystem = Mapping[str, Sequence[str]]


def evaluate(test_set: TestSet, with_clean_failures: bool = False) -> Results:
    """`with_clean_failures` gives a drop to every metric, and not only to those of quality."""
    test, runs, labelled = test_set.name, test_set.runs, labelled_lines(test_set)
    counts, flagged, clean_flagged = count_test(test_set, with_clean_failures)
    places = {run: place for place, run in enumerate(test_set.ranked_runs)}
    flagged = sorted((f for f in flagged if f.run in places), key=lambda f: places[f.run])
    broken = spoilt_by_clean_failures(test_set, flagged, clean_flagged)
    unanswered = {f.line - 1 for f in flagged if f.flag in NO_ANSWER}
    answered = [at for at in range(len(test_set.source)) if at not in unanswered]

    quality = _of_quality(counts, test_set.ranked)
    drop_rows = in_background(_drop_rows, quality, test, labelled)
    noisy = quality.where(lambda key: not key.metric.endswith(CLEAN))
    scores = list(score_rows(counts, test, runs, test_set.subsets))
    if answered:
        scores += score_rows(noisy.of_lines(answered), test + ANSWERED, runs)
    if not quality.keys_with_drops():
        sized = counts.where(lambda key: key in noisy.statistics or key.metric == "lines")
        for label, lines in labelled.items():
            scores += score_rows(sized.of_lines(lines), f"{test}/{label}", runs)

    by_noisiness = bands(test_set.source) if noisy.statistics else {}
    first_metric = noisy.where(lambda key: key.metric == next(iter(noisy.statistics)).metric)
    for band, lines in by_noisiness.items():
        scores += score_rows(first_metric.of_lines(lines), band_name(test, band), runs)

    facts = Facts(
        test=test,
        lines=len(test_set.source),
        answered=len(answered),
        unreferenced=len(unreferenced(test_set.references)),
        broken_clean={run: len({f.line for f in failures}) for run, failures in broken.items()},
        labels_by_rule=test_set.labels is None,
        runs=runs,
        ranked=test_set.ranked,
        order=_order(counts, list(runs)),
        origins=test_set.origins,
        subsets=test_set.subsets,
        bands=by_noisiness,
        fingerprints=[*map(_fingerprint, test_set.source)],
        line_metrics={name: s.lower_is_better for name, s in test_set.line_scores.items()},
        is_estimated=test_set.is_estimated,
    )
    families = _ranking_families(quality, facts)
    tested = list(paired_tests(quality, families, facts.origins))
    flag_rows = [FlagRow(run, test, line, flag, detail) for run, line, flag, detail in flagged]
    flag_rows += [FlagRow(f.run, test + CLEAN, *f[1:]) for f in chain(*broken.values())]
    rows = Rows(scores, tested, [], flag_rows, test_set.faults)
    ranks = list(_ranks(Results(facts, counts, rows), families))
    gaps = list(gap_rows(quality, test, flagged, {system: runs[system] for system in facts.ranked}))
    return Results(facts, counts, rows._replace(robustness=drop_rows(), ranks=ranks, gaps=gaps))


def _fingerprint(line: str) -> int:
    """Unrelated tests may both have a short line, such as `Thank you!`."""
    return int(digest(line.strip())[:13], 16) if len(line) >= SHORTEST_SHARED else 0


def _ranks(results: Results, families: Sequence[TestFamily]) -> Iterator[RankRow]:
    for family in families:
        rows = {s: row for s in results.systems if (row := results.score(s, family.metric))}
        scores = [Ranked(s, row.value, row.ci_low, row.ci_high) for s, row in rows.items()]
        tested = [row for row in results.rows.significance if row.family == family.name]
        sign = results.metric(family.metric).sign
        yield from rank_rows(family.test, family.metric, sign, scores, tested)


def _of_quality(counts: Counts, systems: Sequence[str]) -> Counts:
    return counts.where(
        lambda key: key.system in systems and counts.is_quality(key) and key.metric != CONSISTENCY
    )


def _order(counts: Counts, systems: list[str]) -> list[str]:
    """The best by the first metric comes first. Names break ties, so no command's order counts."""
    keys = _of_quality(counts, systems).noisy_keys()
    merits = {
        key.system: counts.statistics[key][0].metric.sign * counts.values(key).mean()
        for key in keys
        if key.metric == keys[0].metric
    }
    return sorted(systems, key=lambda system: (-merits.get(system, -math.inf), system))


def _ranking_families(quality: Counts, facts: Facts) -> list[TestFamily]:
    """Every pair of ranked systems, by each metric and each drop."""
    keys = [*quality.noisy_keys(), *(key.ending(DROP) for key in quality.keys_with_drops())]
    pairs = list(combinations([system for system in facts.order if system in facts.ranked], 2))
    metrics = dict.fromkeys(key.metric for key in keys)
    return [TestFamily(RANKING, facts.test, metric, pairs) for metric in metrics]


def score_rows(
    counts: Counts,
    test: str,
    runs: RunsBySystem,
    subsets: Mapping[str, Sequence[int]] | None = None,
) -> Iterator[ScoreRow]:
    """Every score and drop, on the whole test and on each subset."""
    for key in [*counts.statistics, *(key.ending(DROP) for key in counts.keys_with_drops())]:
        text = test + CLEAN if key.metric.endswith(CLEAN) else test
        scores = [score(counts, key, seed) for seed in range(len(runs[key.system]))]
        mean = score(counts, key) if len(scores) > 1 else scores[0]
        yield from rows_of(key.system, text, key.metric.removesuffix(CLEAN), runs, scores, mean)
    for name, lines in (subsets or {}).items():
        yield from score_rows(counts.of_lines(lines), f"{test}/{name}", runs)


def rows_of(
    system: str, test: str, metric: str, runs: RunsBySystem, by_seed: Sequence[Score], mean: Score
) -> Iterator[ScoreRow]:
    """A row for each run, and one for their mean if there are several."""
    named = dict(zip(runs[system], by_seed, strict=True)) | {row_name(system, runs): mean}
    for name, (value, signature, low, high) in named.items():
        if not math.isnan(value):
            ends = (math.nan, math.nan) if low is None or high is None else (low, high)
            yield ScoreRow(name, test, metric, value, *ends, signature)


def _drop_rows(quality: Counts, test: str, labelled: Mapping[str, list[int]]) -> list[DropRow]:
    """On the whole test, and on the lines of each label."""
    if not (keys := quality.keys_with_drops()):
        return []
    rows = {(key, ""): _drop_row(quality, key, test) for key in keys}
    for label, lines in labelled.items():
        counts = quality.of_lines(lines)
        rows |= {(key, label): _drop_row(counts, key, f"{test}/{label}") for key in keys}
    effects = label_effects(quality, keys, labelled)
    return [
        row._replace(**effects[at]._asdict()) if at in effects else row
        for at, row in rows.items()
        if row.lines
    ]


def _drop_row(counts: Counts, key: Key, test: str) -> DropRow:
    counts = counts.shared_by(key.ending(DROP))
    clean, noisy = (float(counts.values(side).mean()) for side in (key.ending(CLEAN), key))
    drop, lines = estimate(counts, key.ending(DROP)), len(counts.documents.of_line)
    return DropRow(key.system, test, key.metric, clean, noisy, drop.value, *drop.interval(), lines)
