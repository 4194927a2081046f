"""Every interval and every test, and the one rule of correction."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from sacrebleu.significance import estimate_ci

from noisymt.evaluation.counts import DROP, Counts, Key
from noisymt.evaluation.resampling import FEWEST_DOCUMENTS, TRIALS, Documents, seed, swapped
from noisymt.metrics import Floats

LEVEL = 0.05
POWER = 0.8
TIE = 1e-9
# Holm's method multiplies the least possible p-value by the number of pairs. With more pairs than
# this for each TRIALS, nothing could be significant.
MOST_PAIRS = 450


class Score(NamedTuple):
    value: float
    signature: str = ""
    low: float | None = None
    high: float | None = None


class Uncertainty(NamedTuple):
    """A standard error, with the degrees of freedom of its t distribution."""

    error: float
    degrees: float

    def quantile(self, probability: float) -> float:
        if math.isinf(self.degrees):
            return self.error * NormalDist().inv_cdf(probability)
        from scipy.special import stdtrit  # Slow to import.

        return self.error * float(stdtrit(self.degrees, probability))

    def interval(self, value: float) -> tuple[float, float]:
        margin = self.quantile(1 - LEVEL / 2)
        return value - margin, value + margin

    def p_value(self, difference: float) -> float:
        if self.error < TIE:
            return float(abs(difference) < TIE)
        if math.isinf(self.degrees):
            return math.erfc(abs(difference) / self.error / math.sqrt(2))
        from scipy.special import stdtr

        return 2 * float(stdtr(self.degrees, -abs(difference) / self.error))


class Runs(NamedTuple):
    """A figure for each seed. The squares of its row of deviations add up to its variance over
    test samples.
    """

    by_seed: Floats
    deviations: Floats


def uncertainty_of(terms: Sequence[Runs], documents: float) -> Uncertainty:
    """Of the sum of the terms' means, whose seeds are independent but whose test sample is one.

    `documents` is their effective count.
    """
    degrees = max(documents - 1, TIE)
    deviations = sum(term.deviations.mean(axis=0) for term in terms)
    from_sample = float(np.sum(np.square(deviations))) * documents / degrees
    seeded = [term for term in terms if np.ptp(term.by_seed) > TIE]
    if not seeded:
        return Uncertainty(math.sqrt(from_sample), degrees)
    seeds = np.array([len(term.by_seed) for term in seeded])
    between = np.array([term.by_seed.var(ddof=1) for term in seeded]) / seeds
    # Seeds also differ by chance on each line, which the test sample's variance holds already.
    by_chance = sum([term.deviations.var(axis=0, ddof=1).sum() for term in seeded] / seeds)
    variance = from_sample + max(0, between.sum() - by_chance)
    # Welch and Satterthwaite's degrees. A few seeds can agree by luck, which would make the
    # interval too narrow, so their share of the variance is taken to be larger the fewer they are.
    of_seeds = between.sum() ** 2 / (between**2 / (seeds - 1)).sum()
    share = np.clip((1 + 2 / of_seeds) * (between.sum() - by_chance / 2) / variance, 0, 1)
    degrees = 1 / (share**2 / of_seeds + (1 - share) ** 2 / degrees)
    return Uncertainty(math.sqrt(variance), float(degrees))


@dataclass(frozen=True)
class Estimate:
    """A figure for each seed, on the test and on each resample of it."""

    by_seed: Floats
    resamples: Floats  # A row for each seed.
    documents: Documents
    terms: tuple["Estimate", ...] = ()  # Those that it is the sum of, if their seeds are unrelated.

    def __neg__(self) -> "Estimate":
        return Estimate(-self.by_seed, -self.resamples, self.documents)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Seed by seed. A single run meets every seed."""
        resamples = self.resamples - other.resamples
        return Estimate(self.by_seed - other.by_seed, resamples, self.documents)

    def percentage_of(self, whole: "Estimate") -> "Estimate":
        """The ratio of the means. Each seed departs from it by the delta method."""

        def percentages(above: Floats, below: Floats) -> Any:
            ratio = above.mean(axis=0) / below.mean(axis=0)
            return 100 * (ratio + (above - ratio * below) / below.mean(axis=0))

        resamples = percentages(self.resamples, whole.resamples)
        return Estimate(percentages(self.by_seed, whole.by_seed), resamples, self.documents)

    @property
    def value(self) -> float:
        return float(self.by_seed.mean())

    @property
    def is_as_in_sacrebleu(self) -> bool:
        return len(self.by_seed) == 1 and self.documents.are_single_lines

    def runs(self) -> Runs:
        centred = self.resamples - self.resamples.mean(axis=1, keepdims=True)
        return Runs(self.by_seed, centred / math.sqrt(self.documents.resamples))

    @cached_property
    def uncertainty(self) -> Uncertainty:
        runs = [term.runs() for term in self.terms or [self]]
        uncertainty = uncertainty_of(runs, self.documents.effective_count)
        return uncertainty._replace(degrees=math.inf) if self.is_as_in_sacrebleu else uncertainty

    def interval(self) -> tuple[float, float]:
        if not self.documents.are_enough:
            return math.nan, math.nan
        if self.is_as_in_sacrebleu:
            low, high = np.percentile(self.resamples, [50 * LEVEL, 100 - 50 * LEVEL])
            return float(low), float(high)
        return self.uncertainty.interval(self.value)


def estimate(counts: Counts, key: Key, only_seed: int | None = None) -> Estimate:
    """Of a system's score by a metric, or of its drop."""
    seeds = slice(None) if only_seed is None else slice(only_seed, only_seed + 1)
    counts = counts.shared_by(key)
    by_seed, resamples = counts.values(key), counts.resamples(key)
    return Estimate(by_seed[seeds], resamples[seeds], counts.documents)


def score(counts: Counts, key: Key, only_seed: int | None = None) -> Score:
    """A metric of quality gets its signature and its interval."""
    statistics = counts.statistics[key.scored()]
    if not (metric := statistics[0].metric).is_quality:
        values = counts.values(key)
        return Score(float(values.mean() if only_seed is None else values[only_seed]))
    lines, counts = len(counts.documents.of_line), counts.shared_by(key)
    mean = estimate(counts, key, only_seed)
    signature = metric.signature(statistics[0].references, counts.documents.resamples, seed())
    used = statistics if only_seed is None else [statistics[only_seed]]
    if any(run.is_composed for run in used):
        signature += "|unicode:nfc"
    if any(run.has_gaps for run in used):
        signature += "|unreferenced:left-out"
    if (scored := len(counts.documents.of_line)) < lines:
        signature += f"|lines:{scored}"
    if not counts.documents.are_single_lines:
        signature += "|resampled:documents"
    if not counts.documents.are_enough:
        return Score(mean.value, signature)
    if mean.is_as_in_sacrebleu and not key.metric.endswith(DROP):
        centre, margin = map(float, estimate_ci(mean.resamples[0]))
        ends = centre - margin, centre + margin
    else:
        ends = mean.interval()
    return Score(mean.value, signature, *np.clip(ends, *metric.limits).tolist())


class TestFamily(NamedTuple):
    """The pairs of systems that one ranking, table or claim compares, on one test by one metric.

    Their p-values are corrected together, and for nothing else.
    """

    purpose: str  # Such as `ranking`, `tables.NAME` or `claims.NAME`.
    test: str
    metric: str
    pairs: list[tuple[str, str]]

    @property
    def name(self) -> str:
        return family_name(self.purpose, self.test, self.metric)


def family_name(purpose: str, test: str, metric: str) -> str:
    return f"{purpose}:{test}:{metric}"


class PairedTest(NamedTuple):
    """A row of significance.tsv."""

    test: str
    metric: str
    system: str
    other: str
    difference: float
    p: float
    p_holm: float
    family: str
    ci_low: float
    ci_high: float
    sensitivity: float  # The least true difference that would probably have been significant.

    def turned(self) -> "PairedTest":
        """The same test, from the other system's side."""
        return self._replace(
            system=self.other,
            other=self.system,
            difference=-self.difference,
            ci_low=-self.ci_high,
            ci_high=-self.ci_low,
        )


Pair = tuple[Key, Key]


def paired_tests(
    counts: Counts, families: Sequence[TestFamily], origins: Mapping[str, str] = {}
) -> Iterator[PairedTest]:
    """All the families are on the lines of `counts`. A pair that cannot be tested has no row.

    Systems with one origin, such as a model, share the luck of each seed.
    """
    testable = [_testable_pairs(counts, family) for family in families]
    trials = trials_for(max(map(len, testable), default=0))
    every = dict.fromkeys(pair for pairs in testable for pair in pairs)
    shared: dict[Pair, Counts] = {}  # Each pair's, on the lines that both have.
    chances: dict[Pair, float] = {}
    for pairs, of_lines in counts.by_shared_lines(every):
        shared |= dict.fromkeys(pairs, of_lines)
        chances |= _randomised(of_lines, [p for p in pairs if _can_swap(counts, p)], trials)
    differences = {pair: _difference(shared[pair], pair, origins) for pair in every}
    for pair in every.keys() - chances.keys():
        p = differences[pair].uncertainty.p_value(differences[pair].value)
        chances[pair] = max(p, least_p(shared[pair].documents_that_differ(*pair), trials))
    for family, pairs in zip(families, testable, strict=True):
        for pair, p_holm in zip(pairs, holm([chances[pair] for pair in pairs]), strict=True):
            difference, (first, second) = differences[pair], pair
            low, high = difference.interval()
            is_a_rate = not counts.is_quality(first.scored())
            if is_a_rate and counts.documents_that_differ(*pair) < FEWEST_DOCUMENTS:
                low = high = math.nan  # A failure that is hardly ever seen has no variance to see.
            yield PairedTest(
                test=family.test,
                metric=family.metric,
                system=first.system,
                other=second.system,
                difference=difference.value,
                p=chances[pair],
                p_holm=p_holm,
                family=family.name,
                ci_low=low,
                ci_high=high,
                sensitivity=sensitivity(difference.uncertainty, len(pairs))
                if high - low > TIE
                else math.nan,
            )


def _difference(counts: Counts, pair: Pair, origins: Mapping[str, str]) -> Estimate:
    first, second = (estimate(counts, key) for key in pair)
    if len({origins.get(key.system, key.system) for key in pair}) == 1:
        return first - second
    return replace(first - second, terms=(first, -second))


def least_p(documents_that_differ: int, trials: int) -> float:
    """Resamples show no less than this, nor can a few documents, though they all lean one way."""
    return float(max(1 / (trials + 1), min(1, 2 * 0.5**documents_that_differ)))


def trials_for(pairs: int) -> int:
    return TRIALS * max(1, math.ceil(pairs / MOST_PAIRS))


def _testable_pairs(counts: Counts, family: TestFamily) -> list[Pair]:
    pairs = [(Key(a, family.metric), Key(b, family.metric)) for a, b in family.pairs]
    return [
        pair
        for pair in pairs
        if all(key in counts for key in pair)
        and (shared := counts.shared_by(*pair))
        and not any(np.isnan(shared.values(key)).any() for key in pair)
        and (shared.documents.are_enough or _can_swap(counts, pair))
    ]


def _can_swap(counts: Counts, pair: Pair) -> bool:
    """Swapping documents tests whether two outputs are alike in every way.

    Two systems can differ in quality and still have the same drop, and seeds cannot be swapped.
    """
    return all(len(counts.statistics.get(key, ())) == 1 for key in pair)


def _randomised(counts: Counts, pairs: Sequence[Pair], trials: int) -> dict[Pair, float]:
    """The p-values of approximate randomisation."""
    runs = {key: counts.statistics[key][0] for pair in pairs for key in pair}
    sums = swapped([run.rows for run in runs.values()], counts.documents, trials)
    moved = dict(zip(runs, sums, strict=True))
    totals = {key: run.rows.sum(axis=0, keepdims=True, dtype=float) for key, run in runs.items()}
    chances = {}
    for first, second in pairs:
        formula, shift = runs[first].metric.scores, moved[first] - moved[second]
        real = abs(formula(totals[first]) - formula(totals[second]))
        shuffled = abs(formula(totals[second] + shift) - formula(totals[first] - shift))
        # sacreBLEU leaves out the shuffles that equal the real difference, which makes p too small.
        # A shuffle with no score counts against the difference too.
        chances[first, second] = (trials - int((shuffled <= real - TIE).sum()) + 1) / (trials + 1)
    return chances


def sensitivity(uncertainty: Uncertainty, pairs: int) -> float:
    """At the strictest step of Holm's method."""
    quantile = uncertainty.quantile
    return quantile(1 - LEVEL / pairs / 2) + quantile(POWER)


def holm(chances: Sequence[float]) -> list[float]:
    """Corrects p-values, so that any false finding among them is no likelier than the level."""
    corrected, highest = list(chances), 0.0
    for rank, index in enumerate(np.argsort(chances)):
        highest = max(highest, (len(chances) - rank) * chances[index])
        corrected[index] = min(1.0, highest)
    return corrected
