"""A comparison's results, as DataFrames."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from noisymt.text.spans import SPAN_KINDS

# Endings of a test's name: its clean source, and its lines that every system answered.
CLEAN, ANSWERED = ".clean", ".answered"
DROP = "-drop"  # The ending of a metric's name, where two systems' drops are tested.

UNANSWERED = ("blank", "refusal")
OF_A_LINE = (
    *UNANSWERED,
    "commentary",
    "off-topic",
    "wrong-language",
    "untranslated",
    "shortened",
    "runaway",
)
FLAGS = (*OF_A_LINE, "changed-number", *(f"lost-{kind}" for kind in SPAN_KINDS))

COLUMNS = {
    "scores": "system test metric value ci_low ci_high signature",
    "significance": "test metric system other difference p p_holm",
    "robustness": "system test metric clean noisy drop ci_low ci_high lines"
    " cost cost_low cost_high",
    "flags": "system test line flag detail",
    "shifts": "system test first last offset",
    "tests": "test lines answered labels_by_rule",
}
_TEXT = ("system", "other", "test", "metric", "signature", "flag", "detail")
_WHOLE = ("line", "lines", "first", "last", "offset", "answered", "labels_by_rule")


@dataclass(frozen=True)
class Frames:
    scores: pd.DataFrame
    significance: pd.DataFrame
    robustness: pd.DataFrame
    flags: pd.DataFrame
    shifts: pd.DataFrame
    tests: pd.DataFrame

    @classmethod
    def of_rows(cls, **rows: Iterable[Any]) -> Self:
        return cls(
            **{
                name: _typed(pd.DataFrame(list(rows[name]), columns=own.split()))
                for name, own in COLUMNS.items()
            }
        )

    def stacked(self) -> pd.DataFrame:
        """All in one, for a job to store."""
        frames: list[pd.DataFrame] = [getattr(self, name).assign(sheet=name) for name in COLUMNS]
        return pd.concat(frames)

    @classmethod
    def unstacked(cls, stack: pd.DataFrame) -> Self:
        def rows(name: str) -> Any:
            return stack[stack["sheet"] == name][COLUMNS[name].split()].to_numpy()

        return cls.of_rows(**{name: rows(name) if len(stack) else [] for name in COLUMNS})


def _typed(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype({c: str if c in _TEXT else int if c in _WHOLE else float for c in frame})
