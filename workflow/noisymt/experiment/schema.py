"""The experiment file as a whole, and the settings that belong to one machine."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from noisymt.experiment.base import Name, Settings, UserPath
from noisymt.experiment.data import Column, Corpus, Source, Vocabulary
from noisymt.experiment.systems import System

COPY_SOURCE = "copy-source"


class Languages(Settings):
    source: str
    target: str


class Test(Settings):
    blind: bool = False


class Published(Settings):
    """A paper's table, to show beside ours."""

    paper: str
    table: str
    names: dict[str, str] = Field(default={})  # Ours to theirs, where they differ.
    others: list[str] = Field(default=[])  # Systems of theirs to show though we have none.
    comparable: bool = False


class CorpusTable(Settings):
    kind: Literal["corpora"]
    title: str
    corpora: list[Name] = Field(min_length=1)
    published: Published | None = None


class ScoreTable(Settings):
    kind: Literal["scores"]
    title: str
    metric: Literal["bleu", "bleu-intl", "chrf"] = "bleu"
    unknowns: Literal["replaced", "kept"] = "replaced"
    systems: list[Name] = Field(default=[])
    tests: list[Name] = Field(default=[])
    published: Published | None = None


class Target(Settings):
    systems: list[Name] = Field(min_length=1)


class Experiment(Settings):
    format: Literal[1] = 1
    description: str = ""
    languages: Languages
    seed: int = Field(default=1, ge=0, lt=2**31)
    sources: dict[Name, Source]
    corpora: dict[Name, Corpus]
    tests: dict[Name, Test] = Field(min_length=1)
    vocabularies: dict[Name, Vocabulary] = Field(default={})
    systems: dict[Name, System] = Field(default={})
    tables: dict[Name, Annotated[CorpusTable | ScoreTable, Field(discriminator="kind")]] = Field(
        default={}
    )
    targets: dict[Name, Target] = Field(default={})

    def columns(self, name: str) -> set[Column]:
        corpus = self.corpora[name]
        if corpus.generate:
            return {"clean", "noisy", "target"} if corpus.generate.noise else {"clean", "target"}
        return set(corpus.read) or set.intersection(*map(self.columns, corpus.concat))

    def is_synthetic(self, name: str) -> bool:
        corpus = self.corpora[name]
        return bool(corpus.generate) or any(map(self.is_synthetic, corpus.concat))

    def lineage(self, names: Collection[str]) -> list[str]:
        """These corpora, and all that they are made from."""
        found = {*names}.union(*(self.lineage(self.corpora[name].corpora()) for name in names))
        return [name for name in self.corpora if name in found]

    def open_tests(self) -> list[str]:
        return [name for name, test in self.tests.items() if not test.blind]

    def layout(self, table: ScoreTable) -> tuple[list[str], list[str]]:
        """The systems and the tests of a table."""
        systems = [*(table.systems or self.systems), COPY_SOURCE]
        return list(dict.fromkeys(systems)), table.tests or self.open_tests()

    def cells(self, target: str | None = None) -> list[tuple[str, str]]:
        """Each (system, test) to score. A blind test is scored only where a table asks for it."""
        systems = [*(self.targets[target].systems if target else self.systems), COPY_SOURCE]
        tables = [self.layout(t) for t in self.tables.values() if isinstance(t, ScoreTable)]
        return [
            (system, test)
            for system in dict.fromkeys(systems)
            for test, settings in self.tests.items()
            if not settings.blind or any(system in s and test in t for s, t in tables)
        ]


class Machine(Settings):
    """config.yaml, and what `--config` changes in it."""

    experiment: str = "demo"
    device: Literal["auto", "cpu", "gpu"] = "auto"
    mirror: UserPath | None = None
    results: UserPath = Path("results")
