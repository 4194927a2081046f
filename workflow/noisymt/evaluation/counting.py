"""Counting a test's statistics, once, and finding its failures."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from noisymt.core.background import in_background
from noisymt.evaluation.catalogue import CONSISTENCY, FLAGGED, UNANSWERED, flag_rates
from noisymt.evaluation.counts import CLEAN, Counts, Key
from noisymt.evaluation.flags import NO_ANSWER, Flagged, flags
from noisymt.evaluation.line_scores import LineMean
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.slips import warn_if_few
from noisymt.evaluation.test_set import TestSet
from noisymt.metrics import Bleu, Metric, Statistics, count, count_all, metrics, slow_metrics
from noisymt.metrics.chrf import Chrf
from noisymt.metrics.given import Mean, Total
from noisymt.metrics.length import LengthRatio
from noisymt.metrics.statistics import count_against
from noisymt.text.spans import SPAN_KINDS

ByRun = dict[str, dict[str, Statistics]]  # And then by metric.


class Counted(NamedTuple):
    counts: Counts
    flags: list[Flagged]
    clean_flags: list[Flagged]


def count_test(test_set: TestSet, with_clean_failures: bool) -> Counted:
    counted = _metrics(test_set, only_quality=False)
    # The clean side is less work, so its process also counts the noisy side's chrF.
    by_characters = [metric for metric in counted if isinstance(metric, Chrf)]
    rest = in_background(
        lambda: (_statistics(test_set, by_characters), _clean_side(test_set, with_clean_failures))
    )
    noisy = _statistics(test_set, [metric for metric in counted if metric not in by_characters])
    flagged = list(flags(test_set, noisy))
    characters, (clean, clean_flagged) = rest()
    for run, rates in _rates(test_set, flagged).items():
        both = noisy[run] | characters[run]
        noisy[run] = {metric.name: both[metric.name] for metric in counted} | rates
    lines = len(test_set.source)
    for run, statistics in noisy.items():
        statistics["lines"] = Total().of(np.ones(lines, int))
        for kind in SPAN_KINDS:
            statistics[kind] = Total().of(statistics[f"{kind}-kept"].rows[:, 1])
        statistics |= clean.get(run, {})
    for name, scores in test_set.line_scores.items():
        metric = LineMean(name, scores)
        sides = {"": (scores.noisy, test_set), CLEAN: (scores.clean, test_set.clean())}
        for ending, (by_run, side) in sides.items():
            for run, values in by_run.items():
                noisy[run][name + ending] = metric.of_lines(values, side.references)
    documents = test_set.documents_to_resample()
    warn_if_few(documents)
    return Counted(by_system(noisy, test_set.runs, documents), flagged, clean_flagged)


def count_metric(test_set: TestSet, name: str) -> Statistics:
    """For a test set with one output."""
    [(run, output)] = test_set.outputs.items()
    counted = metrics() | slow_metrics()
    if name in test_set.line_scores or name not in counted:
        return count_test(test_set, False).counts.statistics[Key(run, name)][0]
    metric = counted[name](test_set.tokeniser, test_set.language)
    return count(metric, output, test_set.references, test_set.source)


def by_system(by_run: ByRun, runs: dict[str, list[str]], documents: Documents) -> Counts:
    """A system has a metric only if all its runs do."""
    statistics = {
        Key(system, metric): [by_run[run][metric] for run in names]
        for system, names in runs.items()
        for metric in by_run[names[0]]
        if all(metric in by_run[run] for run in names)
    }
    return Counts(statistics, documents)


def _metrics(test_set: TestSet, only_quality: bool) -> list[Metric]:
    """With the ratio of lengths, which the flags read."""
    asked = [slow_metrics()[name] for name in test_set.slow_metrics]
    return [
        metric(test_set.tokeniser, test_set.language)
        for metric in [*metrics().values(), *asked]
        if (test_set.references or not metric.needs_references)
        and (metric.is_quality or metric is LengthRatio or not only_quality)
    ]


def _statistics(test_set: TestSet, counted: Sequence[Metric]) -> ByRun:
    outputs = list(test_set.outputs.values())
    by_output = count_all(counted, outputs, test_set.references, test_set.source)
    return dict(zip(test_set.outputs, by_output, strict=True))


def _rates(test_set: TestSet, flagged: list[Flagged]) -> ByRun:
    percentages: dict[tuple[str, str], np.ndarray] = defaultdict(
        lambda: np.zeros(len(test_set.source), int)
    )
    for run, line, flag, _ in flagged:
        percentages[run, flag][line - 1] = 100
    rates = flag_rates().items()
    return {
        run: {name: rate.of(percentages[run, name.removeprefix(FLAGGED)]) for name, rate in rates}
        for run in test_set.outputs
    }


def _clean_side(test_set: TestSet, with_failures: bool) -> tuple[ByRun, list[Flagged]]:
    if not (clean := test_set.clean()).outputs:
        return {}, []
    by_run = _statistics(clean, _metrics(clean, only_quality=not with_failures))
    flagged = list(flags(clean, by_run, with_spans=with_failures))
    if with_failures:
        by_run = {run: by_run[run] | rates for run, rates in _rates(clean, flagged).items()}
    else:
        by_run = {r: {n: s for n, s in by_run[r].items() if s.metric.is_quality} for r in by_run}
    for run, output in clean.outputs.items():
        unanswered = np.zeros(len(output), int)
        unanswered[[f.line - 1 for f in flagged if f.run == run and f.flag in NO_ANSWER]] = 100
        by_run[run][UNANSWERED] = Mean(UNANSWERED, "% unanswered", True).of(unanswered)
        by_run[run] = {name + CLEAN: statistics for name, statistics in by_run[run].items()}
        bleu = Bleu(clean.tokeniser)
        by_run[run][CONSISTENCY] = count_against(bleu, test_set.outputs[run], output)
    return by_run, flagged
