"""Whether a system has fallen significantly behind a baseline, for a check that can fail."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from noisymt.core.errors import InputError, suggest
from noisymt.core.progress import logger
from noisymt.evaluation.counts import CLEAN, DROP, Key
from noisymt.evaluation.means import Mean
from noisymt.evaluation.results import Results
from noisymt.evaluation.significance import LEVEL, PairedTest, holm

WORSE, LESS_ROBUST = "worse", "less-robust"


class Check(NamedTuple):
    baseline: str
    ways: Collection[str] = (WORSE,)
    candidates: Sequence[str] = ()  # By default, every other system.
    metric: str | None = None  # By default, the one that ranks the scores, or the drops.


class Outcome(NamedTuple):
    has_failed: bool
    sentence: str


class _Comparison(NamedTuple):
    results: Results
    tested: PairedTest  # Of a candidate against the baseline.

    @property
    def is_behind(self) -> bool:
        sign = self.results.metric(self.tested.metric).sign
        return self.tested.p_holm < LEVEL and sign * self.tested.difference < 0

    def doubt(self) -> str | None:
        """Why it can show nothing."""
        results, tested = self
        if not results.is_sound(tested.metric):
            return "a text is broken, as the findings say"
        if tested.p_holm >= LEVEL and math.isnan(tested.ci_low):
            return "too few lines or documents bear on it"
        for system in (tested.system, tested.other) if tested.metric.endswith(DROP) else ():
            if (drop := results.score(system, tested.metric)) and drop.ci_high < 0:
                return f"{system} is better from the noisy source, so its outputs may be swapped"
        return None


def checked(tests: Sequence[Results], check: Check, means: Sequence[Mean] = ()) -> Outcome:
    """Raises an InputError if nothing fails but a comparison could not be made.

    A test that lacks a system or the metric is passed over, if another test has them.
    """
    candidates = _candidates(tests, check)
    comparisons, obstacles = [], []
    for way in dict.fromkeys(check.ways):
        compared: set[str] = set()
        passed_over: list[tuple[str, str]] = []
        for results in tests:
            lacks = {system: _lack(results, system, way, check) for system in candidates}
            present = [system for system, lack in lacks.items() if not lack]
            compared.update(present)
            passed_over += [
                (system, _cannot(results, system, way, check, lack))
                for system, lack in lacks.items()
                if lack
            ]
            made = {c.tested.system: c for c in _comparisons(results, present, way, check)}
            for system in present:
                doubt = made[system].doubt() if system in made else "too few lines bear on it"
                if doubt:
                    obstacles.append(_cannot(results, system, way, check, doubt))
                else:
                    comparisons.append(made[system])
        for system, sentence in passed_over:
            if system in compared:
                logger.warning("%s", sentence)
            else:
                obstacles.append(sentence)
    failures = [comparison for comparison in comparisons if comparison.is_behind]
    on_average = _behind_on_average(tests, means, candidates, check)
    if failure := _failure(failures) if failures else next(on_average, None):
        for sentence in obstacles:
            logger.warning("%s", sentence)
        return Outcome(True, failure)
    if obstacles:
        raise InputError(obstacles[0])
    who = f"{candidates[0]} is not" if len(candidates) == 1 else "No system is"
    ways = " or ".join(way.replace("-", " ") for way in dict.fromkeys(check.ways))
    return Outcome(False, f"{who} significantly {ways} than {check.baseline}.")


def _behind_on_average(
    tests: Sequence[Results], means: Sequence[Mean], candidates: list[str], check: Check
) -> Iterator[str]:
    """Tests that are each too small to show a loss may show it together."""
    for mean, way in product(means, check.ways):
        of_mean = [results for results in tests if results.test in mean.tests]
        is_sound = all(results.is_sound(mean.metric) for results in of_mean)
        if is_sound and mean.metric == _metric(of_mean[0], way, check):
            rows = [*mean.significance, *map(PairedTest.turned, mean.significance)]
            rows = [row for row in rows if row.system in candidates and row.other == check.baseline]
            for row, p_holm in zip(rows, holm([row.p for row in rows]), strict=True):
                if _Comparison(of_mean[0], row._replace(p_holm=p_holm)).is_behind:
                    gap = format(abs(row.difference), of_mean[0].style(mean.metric))
                    over = ", ".join(results.title_for(mean.metric) for results in of_mean)
                    yield (
                        f"Over {over}, {row.system} is significantly "
                        f"{way.replace('-', ' ')} than {row.other}, by {gap} in the mean "
                        f"{of_mean[0].metric(mean.metric).label}."
                    )


def _candidates(tests: Sequence[Results], check: Check) -> list[str]:
    systems = list(dict.fromkeys(system for results in tests for system in results.systems))
    for name in (check.baseline, *check.candidates):
        if name not in systems:
            raise InputError(f"There is no system '{name}' to check; {suggest(name, systems)}")
    chosen = dict.fromkeys(check.candidates or systems)
    if not (candidates := [system for system in chosen if system != check.baseline]):
        raise InputError(f"There is no system to check against {check.baseline} but itself.")
    return candidates


def _metric(results: Results, way: str, check: Check) -> str | None:
    if way == WORSE:
        return check.metric or next(iter(results.metrics), None)
    scored = check.metric or results.fair_drop_metric
    return scored and scored + DROP


def _lack(results: Results, system: str, way: str, check: Check) -> str | None:
    pair, metric = (system, check.baseline), _metric(results, way, check)
    for name in (name for name in pair if name not in results.systems):
        return f"{name} has no output"
    if not results.metrics:
        return "there are no references or imported scores"
    if check.metric and not results.signature(check.metric):
        return f"no quality is scored by '{check.metric}'; choose from {', '.join(results.metrics)}"
    if not metric:
        return "there are no clean outputs"
    for name in (name for name in pair if not results.score(name, metric)):
        return f"{name} has no {results.metric(metric).label}"
    return None


def _comparisons(
    results: Results, systems: list[str], way: str, check: Check
) -> Iterator[_Comparison]:
    """As for a claim, p-values are corrected over one test's comparisons that are asked for."""
    metric = _metric(results, way, check) or ""
    rows = [row for s in systems if (row := results.paired_test(s, check.baseline, metric))]
    for row, p_holm in zip(rows, holm([row.p for row in rows]), strict=True):
        yield _Comparison(results, row._replace(p_holm=p_holm))


def _cannot(results: Results, system: str, way: str, check: Check, cause: str) -> str:
    question = f"whether {system} is {way.replace('-', ' ')} than {check.baseline}"
    return f"On {results.title}, {question} cannot be tested: {cause}."


def _failure(failures: list[_Comparison]) -> str:
    results, row = min(failures, key=lambda failure: failure.tested.p_holm)
    keys = [Key(system, row.metric) for system in (row.system, row.other)]
    # Only a metric of lines can cover a sample, and a suite keeps no other statistics.
    shared = results.counts.shared_by(*keys) if keys[0] in results.counts else results.counts

    def figure(key: Key) -> str:
        if key in shared:
            return format(shared.values(key).mean(), results.style(row.metric))
        metric, side = key.metric.removesuffix(CLEAN), CLEAN if key.metric.endswith(CLEAN) else ""
        value = results.ranking(metric, [key.system], results.test + side)[key.system]
        return format(value, results.style(row.metric))

    own, baseline = (" to ".join(map(figure, reversed(key.sides()))) for key in keys)
    label = results.metric(row.metric.removesuffix(DROP)).label
    way, figures = "worse", f"its {label} is {own}, against {baseline}"
    if row.metric.endswith(DROP):
        way, figures = "less robust", f"noise takes its {label} from {own}, against {baseline}"
    if shared is not results.counts:
        figures += f" on the {len(shared.documents.of_line):,} lines that both have"
    p = f"p < {LEVEL}" if float(f"{row.p_holm:.2g}") >= LEVEL else f"p = {row.p_holm:.2g}"
    more = f"; {len(failures) - 1} more of the comparisons failed too" if failures[1:] else ""
    return (
        f"On {results.title_for(row.metric)}, {row.system} is significantly {way} than "
        f"{row.other}: {figures} ({p}){more}."
    )
