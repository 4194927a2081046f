"""One test's part of a comparison, in the shapes that tables, figures and findings ask for."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pandas as pd

from noisymt.evaluation.frames import DROP, FLAGS, Frames
from noisymt.metrics import LEVEL, metrics
from noisymt.metrics.statistics import FEWEST_GROUPS
from noisymt.report import NONE, Entry, Number
from noisymt.report.page import address
from noisymt.text.spans import SPAN_KINDS

_VARIANTS = ("bleu-intl", "bleu-masked")  # In scores.tsv, but no column of their own.


class Sheet:
    def __init__(self, frames: Frames, test: str, title: str = "", is_quoted: bool = True) -> None:
        """`title` is the test's name for readers. `is_quoted` says that the page has its lines."""
        self.frames, self.test, self.title = frames, test, title or test
        self.is_quoted = is_quoted
        self.facts: Any = frames.tests.set_index("test").loc[test]
        self.scores: dict[Any, Any] = {
            (r.system, r.test, r.metric): r for r in frames.scores.itertuples()
        }
        self.drops: dict[Any, Any] = {
            (r.system, r.test, r.metric): r for r in frames.robustness.itertuples()
        }

    @cached_property
    def metrics(self) -> list[str]:
        """Those of quality. The first ranks the systems."""
        signed = (
            m for (_, test, m), row in self.scores.items() if test == self.test and row.signature
        )
        return [m for m in dict.fromkeys(signed) if m not in (*_VARIANTS, "consistency")]

    @cached_property
    def drop_metrics(self) -> list[str]:
        return [
            m for m in self.metrics if any((s, self.test, m) in self.drops for s in self.systems)
        ]

    @cached_property
    def systems(self) -> list[str]:
        """The best first."""
        every = [system for system, test, _ in self.scores if test == self.test]
        ranked = [s for metric in [*self.metrics, "consistency"][:1] for s in self.ranking(metric)]
        return list(dict.fromkeys([*ranked, *every]))

    @property
    def has_intervals(self) -> bool:
        return bool(self.facts["lines"] >= FEWEST_GROUPS)

    @property
    def has_rivals(self) -> bool:
        return len(self.systems) > 1

    def address(self, **view: str) -> str:
        return address(self.test, **view) if self.is_quoted else ""

    def ranking(self, metric: str) -> dict[str, float]:
        rows = {
            s: row for (s, test, m), row in self.scores.items() if (test, m) == (self.test, metric)
        }
        sign = 1 if self.is_an_error(metric) else -1
        return {s: rows[s].value for s in sorted(rows, key=lambda s: sign * rows[s].value)}

    def is_an_error(self, metric: str) -> bool:
        """Whether lower is better."""
        known = metrics().get(metric)
        return known.better == "lower" if known else "better:lower" in self.signature(metric)

    def by_drop(self, metric: str) -> dict[str, Any]:
        """The rows of robustness.tsv, the least drop first."""
        rows = {
            s: self.drops[s, self.test, metric]
            for s in self.systems
            if (s, self.test, metric) in self.drops
        }
        return dict(sorted(rows.items(), key=lambda item: item[1].drop))

    def level_with(self, system: str, metric: str) -> list[str]:
        """The systems that are not significantly different from it."""
        found = self.frames.significance
        found = found[(found["test"] == self.test) & (found["metric"] == metric)]
        pairs = found[found["p_holm"] < LEVEL][["system", "other"]].to_numpy().tolist()
        tested = [either for pair in pairs if system in pair for either in pair]
        rivals = (
            self.by_drop(metric.removesuffix(DROP))
            if metric.endswith(DROP)
            else self.ranking(metric)
        )
        return [rival for rival in rivals if rival not in {system, *tested}]

    def labels(self, metric: str) -> dict[str, pd.DataFrame]:
        """Each label's rows of robustness.tsv, if it has enough lines for an interval."""
        found = self.frames.robustness
        found = found[(found["metric"] == metric) & (found["lines"] >= FEWEST_GROUPS)]
        own = found[found["test"].str.startswith(f"{self.test}/")]
        return {
            str(name).partition("/")[2]: rows.set_index("system")
            for name, rows in own.groupby("test", sort=False)
        }

    def failures(self) -> Iterator[tuple[str, dict[str, int], int]]:
        """Each flag that was raised, how often for each system, and of how many lines or spans."""
        own = self.frames.flags[self.frames.flags["test"] == self.test]
        counts = own.groupby(["flag", "system"]).size().to_dict()
        for flag in FLAGS:
            kind = "numbers" if flag == "changed-number" else flag.removeprefix("lost-")
            whole = (
                self.scores[self.systems[0], self.test, kind].value
                if kind in SPAN_KINDS
                else self.facts["lines"]
            )
            if any(
                found := {system: counts.get((flag, system), 0) for system in self.systems}.values()
            ):
                yield flag, dict(zip(self.systems, found, strict=True)), int(whole)

    def signature(self, metric: str) -> str:
        rows = (
            row for (_, test, m), row in self.scores.items() if (test, m) == (self.test, metric)
        )
        return "; ".join(dict.fromkeys(row.signature for row in rows))

    def style(self, metric: str) -> str:
        is_small = (
            metric not in (*metrics(), "consistency")
            and max(map(abs, self.ranking(metric).values())) < 2
        )
        return "z.3f" if is_small else "z.1f"

    def entry(self, system: str, metric: str, ending: str = "", is_bold: bool = False) -> Entry:
        if not (row := self.scores.get((system, self.test + ending, metric))):
            return NONE
        return Number(
            row.value, self.style(metric), (row.ci_high - row.ci_low) / 2, is_bold=is_bold
        )


def label_of(metric: str) -> str:
    usual = {"comet": "COMET", "cometkiwi": "COMETKiwi", "bertscore": "BERTScore"}
    return metrics()[metric].label if metric in metrics() else usual.get(metric, metric)
