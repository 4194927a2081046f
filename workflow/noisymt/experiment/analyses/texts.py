"""The texts that a job hands to an analysis's function. Each is read only when it is iterated."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from noisymt.core.layout import Layout
from noisymt.core.lines import read_lines
from noisymt.corpora import store
from noisymt.corpora.settings import Column
from noisymt.evaluation.audit import parted
from noisymt.experiment.study import Study

Lines = Iterable[str]  # It can be iterated more than once, as a list can.

T = TypeVar("T")


@dataclass(frozen=True)
class Stored(Generic[T]):
    path: Path
    read: Callable[[Path], Iterable[T]]

    def __iter__(self) -> Iterator[T]:
        return iter(self.read(self.path))


def source_of(corpus: Path) -> Lines:
    return Stored(corpus, lambda folder: read_lines(store.source_file(folder)))


def column_of(corpus: Path, column: Column) -> Lines:
    return Stored(corpus, lambda folder: read_lines(store.column_file(folder, column)))


def references_of(corpus: Path) -> list[list[str]]:
    """All the lines of each reference that it has, to score against."""
    stored = zip(*map(store.references, store.read_rows(corpus)), strict=True)
    return [reference for lines in stored for reference in parted(lines)]


class Texts:
    """The texts of one system on one test. An `ending`, such as `.clean`, names another text."""

    def __init__(self, study: Study, layout: Layout, system: str, test: str) -> None:
        self.study, self.layout, self.system, self.test = study, layout, system, test
        self.tokeniser = study.languages.target_tokeniser
        self.side_texts = study.system(system).side_texts

    def source(self) -> Lines:
        return source_of(self.layout.corpus(self.test))

    def column(self, column: Column) -> Lines:
        return column_of(self.layout.corpus(self.test), column)

    def references(self, ending: str = "") -> Iterable[Lines]:
        return Stored(self.layout.corpus(self.test + ending), references_of)

    def output(self, ending: str = "") -> Lines:
        return Stored(self.layout.translation(self.system, self.test + ending), read_lines)
