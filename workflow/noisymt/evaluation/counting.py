"""Counting a test's statistics, once, and finding its failures."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from noisymt.core.background import in_background
from noisymt.evaluation.catalogue import CONSISTENCY, FLAGGED, UNANSWERED, flag_rates
from noisymt.evaluation.counts import CLEAN, Counts, Key
from noisymt.evaluation.flags import Flagged, flags, is_unanswered
from noisymt.evaluation.line_scores import LineMean
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.shifts import Shift, shifts
from noisymt.evaluation.slips import warn_if_few
from noisymt.evaluation.test_set import TestSet
from noisymt.metrics import Bleu, Statistics, count, count_all, metrics
from noisymt.metrics.given import Mean, Total
from noisymt.text.spans import SPAN_KINDS

ByRun = dict[str, dict[str, Statistics]]  # And then by metric.


class Counted(NamedTuple):
    counts: Counts
    flags: list[Flagged]
    shifts: list[Shift]


def count_test(test_set: TestSet, with_clean_failures: bool) -> Counted:
    clean_side = in_background(_clean_side, test_set, with_clean_failures)
    noisy, flagged = _with_failures(test_set)
    clean, shifted = clean_side()
    lines = len(test_set.source)
    for run, statistics in noisy.items():
        statistics["lines"] = Total().of(np.ones(lines, int))
        for kind in SPAN_KINDS:
            statistics[kind] = Total().of(statistics[f"{kind}-kept"].rows[:, 1])
        statistics |= clean.get(run, {})
    for name, scores in test_set.line_scores.items():
        metric = LineMean(name, scores)
        for ending, side in {"": scores.noisy, CLEAN: scores.clean}.items():
            for run, values in side.items():
                noisy[run][name + ending] = metric.of(metric.scale * np.array(values))
    documents = test_set.documents_to_resample()
    warn_if_few(documents)
    return Counted(by_system(noisy, test_set.runs, documents), flagged, shifted)


def count_metric(test_set: TestSet, name: str) -> Statistics:
    """For a test set with one output."""
    [(run, output)] = test_set.outputs.items()
    if name not in metrics():
        return count_test(test_set, False).counts.statistics[Key(run, name)][0]
    metric = metrics()[name](test_set.tokeniser, test_set.language)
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


def _statistics(test_set: TestSet, only_quality: bool) -> ByRun:
    usable = [
        metric(test_set.tokeniser, test_set.language)
        for metric in metrics().values()
        if (test_set.references or not metric.needs_references)
        and (metric.is_quality or not only_quality)
    ]
    outputs = list(test_set.outputs.values())
    counted = count_all(usable, outputs, test_set.references, test_set.source)
    return dict(zip(test_set.outputs, counted, strict=True))


def _with_failures(test_set: TestSet) -> tuple[ByRun, list[Flagged]]:
    by_run = _statistics(test_set, only_quality=False)
    flagged = list(flags(test_set, by_run))
    percentages: dict[tuple[str, str], np.ndarray] = defaultdict(
        lambda: np.zeros(len(test_set.source), int)
    )
    for run, line, flag, _ in flagged:
        percentages[run, flag][line - 1] = 100
    for run, statistics in by_run.items():
        for name, rate in flag_rates().items():
            statistics[name] = rate.of(percentages[run, name.removeprefix(FLAGGED)])
    return by_run, flagged


def _clean_side(test_set: TestSet, with_failures: bool) -> tuple[ByRun, list[Shift]]:
    clean, by_run = test_set.clean(), {}
    if clean.outputs:
        by_run = _with_failures(clean)[0] if with_failures else _statistics(clean, True)
    for run, output in clean.outputs.items():
        # A clean output with no answer makes its system's drop too small.
        lines = zip(clean.source, output, *clean.references, strict=True)
        unanswered = np.array([100 * is_unanswered(*line) for line in lines])
        by_run[run][UNANSWERED] = Mean(UNANSWERED, "% unanswered", True).of(unanswered)
        by_run[run] = {name + CLEAN: statistics for name, statistics in by_run[run].items()}
        by_run[run][CONSISTENCY] = count(Bleu(clean.tokeniser), test_set.outputs[run], [output])
    return by_run, list(shifts(test_set))
