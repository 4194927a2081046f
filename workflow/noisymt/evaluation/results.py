"""One test's results, and the questions that tables, figures and findings ask of them."""

import math
import statistics
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple, get_args, get_type_hints

import pandas as pd

from noisymt.evaluation.audit import Fault
from noisymt.evaluation.catalogue import CONSISTENCY, built_in_metrics, metric_named
from noisymt.evaluation.counts import CLEAN, DROP, Counts
from noisymt.evaluation.gaps import GapRow
from noisymt.evaluation.ranks import RankRow
from noisymt.evaluation.significance import LEVEL, PairedTest, family_name
from noisymt.metrics import Metric

ANSWERED = ".answered"  # Ends a test's name, for its lines that every system answered.
ESTIMATED = " (estimated)"  # Ends a test's title over figures that rest on an estimated source.
RANKING = "ranking"  # The purpose of the families that test every pair of systems.
ALL = "all"  # The test that stands for every test that has the metric.
MASKED, WORDS = "bleu-masked", "bleu-words"
_VARIANTS = ("bleu-intl", MASKED, WORDS)  # In scores.tsv, but no column of the ranking.


class ScoreRow(NamedTuple):
    system: str  # A run, or the mean of a system's runs.
    test: str
    metric: str
    value: float
    ci_low: float
    ci_high: float
    signature: str


class DropRow(NamedTuple):
    system: str
    test: str
    metric: str
    clean: float
    noisy: float
    drop: float
    ci_low: float
    ci_high: float
    lines: int
    cost: float = math.nan
    cost_low: float = math.nan
    cost_high: float = math.nan


class FlagRow(NamedTuple):
    system: str  # A run.
    test: str
    line: int
    flag: str
    detail: str


class Rows(NamedTuple):
    scores: Sequence[ScoreRow] = ()
    significance: Sequence[PairedTest] = ()
    robustness: Sequence[DropRow] = ()
    flags: Sequence[FlagRow] = ()
    faults: Sequence[Fault] = ()
    ranks: Sequence[RankRow] = ()
    gaps: Sequence[GapRow] = ()


ROW_TYPES = {name: get_args(kind)[0] for name, kind in get_type_hints(Rows).items()}
# Each is written as NAME.tsv.
SHEETS = ("scores", "significance", "robustness", "flags", "ranks", "gaps")


def frame_of(sheet: str, *tests: Rows) -> pd.DataFrame:
    types = get_type_hints(ROW_TYPES[sheet])
    rows = [row for of_test in tests for row in getattr(of_test, sheet)]
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def needs_clean_source(metric: str) -> bool:
    return metric.endswith(DROP) or metric == CONSISTENCY


def sheet_of(sheet: str, tests: Sequence["Results"], *of_means: Rows) -> pd.DataFrame:
    """If any clean source is an estimate, a last column marks the figures that rest on it."""
    frame = frame_of(sheet, *(results.rows for results in tests), *of_means)
    estimated = {results.test for results in tests if results.facts.is_estimated}

    def is_an_estimate(test: str, metric: str) -> bool:
        """`test` may be a part of one, its clean side, or a mean over several."""
        names = {test, *test.split("+")} | {test.removesuffix(CLEAN).partition("/")[0]}
        is_clean = sheet == "robustness" or needs_clean_source(metric) or test.endswith(CLEAN)
        return is_clean and (test == ALL or not estimated.isdisjoint(names))

    if estimated and "metric" in frame:
        frame["estimated"] = list(map(is_an_estimate, frame["test"], frame["metric"]))
    return frame


def band_name(test: str, band: str) -> str:
    """What scores.tsv calls the lines of one noisiness."""
    return f"{test}.{band}"


def row_name(system: str, runs: Mapping[str, Sequence[str]]) -> str:
    """What scores.tsv calls a system as a whole. Its own name may be that of its first run."""
    return f"{system}/mean" if len(runs.get(system, ())) > 1 else system


class Facts(NamedTuple):
    test: str
    runs: dict[str, list[str]]  # By system.
    lines: int = 0
    answered: int = 0
    unreferenced: int = 0  # Lines that no score against a reference counts.
    # By run: the lines that fail from the clean source alone, if they are enough to spoil a drop.
    broken_clean: Mapping[str, int] = {}
    labels_by_rule: bool = False
    ranked: Sequence[str] = ()
    order: Sequence[str] = ()  # Of all systems. In a tested pair, the earlier one is `system`.
    origins: Mapping[str, str] = {}
    subsets: Mapping[str, list[int]] = {}
    bands: Mapping[str, list[int]] = {}  # The lines by noisiness, the cleanest first.
    # Of each line of the source, to find those that tests share. A short line has 0.
    fingerprints: Sequence[int] = ()
    line_metrics: Mapping[str, bool] = {}  # Those learnt or imported, and whether lower is better.
    is_estimated: bool = False  # Whether the clean source is only a normaliser's estimate.


@dataclass(frozen=True)
class Results:
    """Where a method takes a `test`, that is a part of this one, such as a subset."""

    facts: Facts
    counts: Counts = field(repr=False)
    rows: Rows = field(repr=False)
    findings: list[Any] = field(default_factory=list)  # Sentences, once a report has written them.
    label: str = ""  # The test's name for readers, if that is another.
    is_blind: bool = False  # Whether a report must leave out its sentences.

    def __repr__(self) -> str:
        size = f"systems={len(self.systems)}, lines={self.facts.lines}"
        return f"Results({self.test!r}, {size}, metrics={self.metrics})"

    def _repr_html_(self) -> str:
        return str(resolve_name("noisymt.report.notebook:as_html")(self))  # Reports import this.

    # As DataFrames

    @cached_property
    def scores(self) -> pd.DataFrame:
        return sheet_of("scores", [self])

    @cached_property
    def significance(self) -> pd.DataFrame:
        return sheet_of("significance", [self])

    @cached_property
    def robustness(self) -> pd.DataFrame:
        return sheet_of("robustness", [self])

    @cached_property
    def flags(self) -> pd.DataFrame:
        return sheet_of("flags", [self])

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return sheet_of("ranks", [self])

    @cached_property
    def gaps(self) -> pd.DataFrame:
        return sheet_of("gaps", [self])

    def without_details(self, lines: Container[int]) -> "Results":
        """The flags of these lines, counted from 0, no longer quote them."""
        flags = [f._replace(detail="") if f.line - 1 in lines else f for f in self.rows.flags]
        return replace(self, rows=self.rows._replace(flags=flags))

    # The test

    @property
    def test(self) -> str:
        return self.facts.test

    @property
    def title(self) -> str:
        return self.label or self.test

    def estimates(self, metric: str) -> bool:
        """Whether the metric's figures rest on a clean source that is only an estimate."""
        return self.facts.is_estimated and needs_clean_source(metric)

    def title_for(self, metric: str) -> str:
        return self.title + ESTIMATED if self.estimates(metric) else self.title

    @cached_property
    def systems(self) -> list[str]:
        """Those that are ranked, the best first."""
        ordered = [system for system in self.facts.order if system in self.facts.ranked]
        consistent = [] if self.metrics else self.ranking(CONSISTENCY, ordered)
        return list(dict.fromkeys([*consistent, *ordered]))

    @property
    def seeds(self) -> int:
        return max(map(len, self.facts.runs.values()))

    @property
    def has_documents(self) -> bool:
        return not self.counts.documents.are_single_lines

    @property
    def has_intervals(self) -> bool:
        return self.counts.documents.are_enough

    @property
    def has_pairs(self) -> bool:
        return len(self.systems) > 1

    @cached_property
    def noisy_flags(self) -> pd.DataFrame:
        return self.flags[self.flags["test"] == self.test]

    def is_sound(self, metric: str) -> bool:
        """Whether no broken text is behind it, so that a winner may be named."""
        if needs_clean_source(metric):
            return not (self.rows.faults or self.facts.broken_clean)
        return all(fault.is_clean for fault in self.rows.faults)

    # Metrics

    @cached_property
    def metrics(self) -> list[str]:
        """Those of quality. The first ranks the systems."""
        counted = [name for name, metric in built_in_metrics().items() if metric.is_quality]
        names = dict.fromkeys([*counted, *self.facts.line_metrics])
        return [name for name in names if name not in _VARIANTS and self.signature(name)]

    @cached_property
    def drop_metrics(self) -> list[str]:
        return [metric for metric in self.metrics if self.drops(metric)]

    @cached_property
    def fair_drop_metric(self) -> str | None:
        """Copying a hashtag that only the noisy source has makes BLEU's drop smaller."""
        plain, masked = (self.ranking(name + DROP) for name in ("bleu", MASKED))
        return MASKED if masked != plain else next(iter(self.drop_metrics), None)

    def metric(self, name: str) -> Metric:
        return metric_named(name, self.facts.line_metrics.get(name))

    def style(self, metric: str) -> str:
        scored = metric.removesuffix(DROP)
        values = [row.value for row in self._scores.get((self.test, scored), {}).values()]
        if scored in self.facts.line_metrics and values and max(map(abs, values)) < 2:
            return "z.3f"
        return "z" + self.metric(scored).style

    def signature(self, metric: str) -> str:
        rows = (self.score(system, metric) for system in self.facts.runs)
        return "; ".join(dict.fromkeys(row.signature for row in rows if row and row.signature))

    # Scores

    @cached_property
    def _scores(self) -> dict[tuple[str, str], dict[str, ScoreRow]]:
        index: dict[tuple[str, str], dict[str, ScoreRow]] = {}
        for row in self.rows.scores:
            index.setdefault((row.test, row.metric), {})[row.system] = row
        return index

    def score(self, system: str, metric: str, test: str = "") -> ScoreRow | None:
        """Over all the system's seeds."""
        rows = self._scores.get((test or self.test, metric), {})
        return rows.get(row_name(system, self.facts.runs))

    def spread(self, system: str, metric: str, test: str = "") -> float:
        """The standard deviation over seeds."""
        rows = self._scores.get((test or self.test, metric), {})
        values = [rows[run].value for run in self.facts.runs[system] if run in rows]
        return statistics.stdev(values) if len(values) > 1 else math.nan

    def ranking(
        self, metric: str, systems: Iterable[str] | None = None, test: str = ""
    ) -> dict[str, float]:
        """The scores of those systems that have one, the best first."""
        sign, chosen = self.metric(metric).sign, self.systems if systems is None else systems
        values = {s: row.value for s in chosen if (row := self.score(s, metric, test))}
        return dict(sorted(values.items(), key=lambda item: -sign * item[1]))

    # Paired tests

    @cached_property
    def _paired_tests(self) -> dict[tuple[str, str, str], PairedTest]:
        rows = [*self.rows.significance, *map(PairedTest.turned, self.rows.significance)]
        return {(row.family, row.system, row.other): row for row in rows}

    def paired_test(
        self, system: str, other: str, metric: str, purpose: str = RANKING, test: str = ""
    ) -> PairedTest | None:
        family = family_name(purpose, test or self.test, metric)
        return self._paired_tests.get((family, system, other))

    def differ(self, system: str, other: str, metric: str) -> bool:
        """Whether they do so significantly, in the ranking."""
        tested = self.paired_test(system, other, metric)
        return bool(tested and tested.p_holm < LEVEL)

    def leaders(
        self,
        metric: str,
        systems: Iterable[str] | None = None,
        purpose: str = RANKING,
        test: str = "",
    ) -> list[str]:
        """The best, and then those not significantly worse.

        There are none if the test is too small to tell, as the worst would then seem level.
        Nor are there any on a broken text.
        """
        if not self.is_sound(metric):
            return []
        ranked = list(self.ranking(metric, systems, test))
        tests = [self.paired_test(ranked[0], other, metric, purpose, test) for other in ranked[1:]]
        level = [row.other for row in tests if row and row.p_holm >= LEVEL]
        documents, subset = self.counts.documents, test.partition("/")[2]
        if subset:
            documents = documents.of_lines(self.facts.subsets[subset])
        if not all(tests) or (level and not documents.are_enough):
            return []
        # The lines on which two systems are both rated may be few, or may favour the other.
        for row in filter(
            None, tests if metric.removesuffix(DROP) in self.facts.line_metrics else []
        ):
            is_behind = self.metric(metric).sign * row.difference < 0
            if is_behind if row.p_holm < LEVEL else math.isnan(row.ci_low):
                return []
        return ranked[:1] + level

    def rank(self, system: str, metric: str) -> RankRow | None:
        rows = (row for row in self.rows.ranks if (row.system, row.metric) == (system, metric))
        return next(rows, None)

    # Drops

    def drops(self, metric: str) -> dict[str, DropRow]:
        """By system, the least drop first."""
        rows = [r for r in self.rows.robustness if (r.test, r.metric) == (self.test, metric)]
        return {row.system: row for row in sorted(rows, key=lambda row: row.drop)}

    def labels(self, metric: str) -> dict[str, pd.DataFrame]:
        """Each label's drops by system, if it is common enough for an interval."""
        rows = self.robustness.dropna(subset="ci_low")
        rows = rows[(rows["metric"] == metric) & (rows["test"] != self.test)]
        return {
            str(name).partition("/")[2]: of_label.set_index("system")
            for name, of_label in rows.groupby("test", sort=False)
            if len(of_label) == len(self.drops(metric))
        }
