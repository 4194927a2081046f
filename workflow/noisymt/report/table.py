"""A table apart from how it is written, and the finished work that tables draw on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from noisymt.experiment.schema import Experiment
from noisymt.metrics.evaluate import Scores, read_scores
from noisymt.text import read_json

NOT_RUN = "not run"
NONE = "–"


class Bold(str):
    """A cell to be shown in bold."""


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # The rest hold numbers.
    wraps: bool = False  # Whether the last column holds sentences.
    notes: list[str] = field(default_factory=list)
    # The last columns may be a paper's. Formats that can do so head them with one shared label.
    paper_label: str = ""
    paper_headings: list[str] = field(default_factory=list)

    @property
    def own_headings(self) -> list[str]:
        return self.header[: len(self.header) - len(self.paper_headings)]


@dataclass
class Findings:
    scores: Scores
    statistics: dict[str, dict[str, float]]
    corpora: dict[str, Path] = field(default_factory=dict)
    translations: dict[tuple[str, str], Path] = field(default_factory=dict)  # By system and stem.
    missing: str = NOT_RUN  # What to say where there is none.

    @classmethod
    def read(
        cls,
        scores: list[Path],
        statistics: list[Path],
        corpora: list[Path],
        translations: list[Path],
    ) -> "Findings":
        return cls(
            {key: cell for table in scores for key, cell in read_scores(table).items()},
            {path.stem: read_json(path) for path in statistics},
            {path.name: path for path in corpora},
            {(path.parent.name, path.stem): path for path in translations},
        )


class OverlapMarks:
    """Marks the scores of tests that a system may have trained on, and explains the marks."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self.overlaps: list[str] = []
        self.unchecked = False

    def mark(self, system: str, test: str) -> str:
        overlap = self.scores[system, test].get("overlap")
        if overlap is None:
            self.unchecked = True
            return " ‡"
        if overlap.value:
            self.overlaps.append(f"{overlap.value:,.0f} of {test} for {system}")
        return " †" if overlap.value else ""

    def notes(self) -> Iterator[str]:
        if self.overlaps:
            counts = "; ".join(self.overlaps)
            yield f"† Test lines also in the training or development data: {counts}."
        if self.unchecked:
            yield "‡ Pretrained on data that we do not have, which may hold the test."


def corpus_label(experiment: Experiment, name: str) -> str:
    return f"{name} (synthetic)" if experiment.is_synthetic(name) else name
