"""The experiment file as a whole, and the settings that belong to one machine."""

import re
from collections.abc import Collection, Iterable
from itertools import product
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveInt

from noisymt.experiment.analysis import (
    CLEAN,
    NOISED,
    VARIANTS,
    Attention,
    Cell,
    Claim,
    Test,
    whole_test,
)
from noisymt.experiment.base import Name, Settings, UserPath
from noisymt.experiment.data import Column, Corpus, Source, Vocabulary, concatenated_columns
from noisymt.experiment.languages import Languages
from noisymt.experiment.presets import Comparison
from noisymt.experiment.systems import (
    DeclaredSystem,
    Engine,
    Multitask,
    Neural,
    Trained,
    Translations,
)
from noisymt.experiment.tables import (
    AblationTable,
    AnyTable,
    DenoiserTable,
    ScoreTable,
    SystemTable,
)

COPY_SOURCE = "copy-source"
REPLICA = re.compile(r".+-seed(\d+)")

Key = tuple[str, str]  # A section of the experiment, and a name in it.


class Target(Settings):
    systems: list[Name] = Field(min_length=1)
    """The systems to build."""
    tests: list[Name] = Field(default=[])
    """By default, all."""
    tables: list[Name] = Field(default=[])
    """By default, all."""


class Experiment(Settings):
    format: Literal[1] = 1
    """The version of this schema."""
    description: str = ""
    """Shown in the report."""
    languages: Languages
    """Shown in the report. They also choose BLEU's tokeniser."""
    seed: int = Field(default=1, ge=0, lt=2**31)
    """Drives all that is random."""
    seeds: int = Field(default=1, ge=1, le=20)
    """Trains each forward system this many times, with `seed` and the numbers after it."""
    slang: UserPath | None = None
    """The source language's informal spellings: `french`, or the path of your own file."""
    sources: dict[Name, Source]
    """Files and downloads."""
    corpora: dict[Name, Corpus]
    """Line-aligned text, read from sources or made from other corpora."""
    tests: dict[Name, Test] = Field(min_length=1)
    """The corpora that systems translate, by their names."""
    comparison: Comparison | None = None
    """Declares the standard systems, with their data, vocabulary and tables."""
    vocabularies: dict[Name, Vocabulary] = Field(default={})
    """SentencePiece models."""
    systems: dict[Name, DeclaredSystem] = Field(default={})
    """Each is of one `kind`."""
    tables: dict[Name, AnyTable] = Field(default={})
    """Each is of one `kind`."""
    claims: dict[Name, Claim] = Field(default={})
    """Comparisons to which the report gives a verdict."""
    attention: Attention = Attention()
    """What the attention figures show."""
    targets: dict[Name, Target] = Field(default={})
    """Parts of the experiment that can be built and reported by name."""

    def columns(self, name: str) -> set[Column]:
        return set(self.corpora[name].columns) or self.origin_columns(name)

    def origin_columns(self, name: str) -> set[Column]:
        corpus = self.corpora[name]
        if corpus.generate:
            return {"clean", "noisy", "target"} if corpus.generate.noise else {"clean", "target"}
        if corpus.fill:
            return self.columns(corpus.fill.corpus) | {corpus.fill.column}
        return set(corpus.read) or concatenated_columns([*map(self.columns, corpus.concat)])

    def references(self, test: str) -> int:
        """How many it has."""
        corpus = self.corpora[name := whole_test(test)]
        inherited = [self.references(part) for part in corpus.parts()]
        return max(1 + len(corpus.references), *inherited, 0) * ("target" in self.columns(name))

    def tags(self, name: str) -> set[str]:
        corpus = self.corpora[name]
        return {corpus.tag} if corpus.tag else set().union(*map(self.tags, corpus.parts()))

    def is_synthetic(self, name: str) -> bool:
        corpus = self.corpora[whole_test(name)]
        return bool(corpus.generate or corpus.fill) or any(map(self.is_synthetic, corpus.concat))

    def ancestry(self, name: str) -> list[str]:
        """A system, its parent, and so on."""
        system = self.systems[name]
        parent = system.parent if isinstance(system, Neural) else None
        return [name, *(self.ancestry(parent) if parent else [])]

    def seen_by(self, name: str) -> list[str]:
        """The corpora that a system and its ancestors were trained or validated on."""
        line = [self.systems[ancestor] for ancestor in self.ancestry(name)]
        return sorted({c for s in line if isinstance(s, Trained) for c in (s.train, s.dev)})

    def known_tags(self, name: str) -> list[str]:
        line = [self.systems[ancestor] for ancestor in self.ancestry(name)]
        tagged = [system for system in line if isinstance(system, Neural) and system.tag]
        return sorted({tag for system in tagged for tag in self.tags(system.train)})

    def denoises(self, name: str) -> bool:
        return isinstance(self.systems.get(name), Multitask)

    def needs(self) -> dict[Key, list[Key]]:
        """What each corpus, vocabulary and system is made from."""
        graph: dict[Key, list[Key]] = {}
        for name, corpus in self.corpora.items():
            graph["corpora", name] = [("corpora", other) for other in corpus.corpora()]
            graph["corpora", name] += [("systems", corpus.fill.system)] if corpus.fill else []
        for name, vocabulary in self.vocabularies.items():
            graph["vocabularies", name] = [("corpora", vocabulary.corpus)]
        for name, system in self.systems.items():
            graph["systems", name] = [("systems", parent) for parent in self.ancestry(name)[1:2]]
            if isinstance(system, Trained):
                graph["systems", name] += [("corpora", system.train), ("corpora", system.dev)]
                graph["systems", name] += [("vocabularies", system.vocabulary)]
        return graph

    def lineage(self, keys: Collection[Key]) -> list[Key]:
        """These, and all that they are made from, in the file's order."""
        graph, found = self.needs(), set(keys)
        while new := {needed for key in found for needed in graph[key]} - found:
            found |= new
        return [key for key in graph if key in found]

    def open_tests(self) -> list[str]:
        return [name for name, test in self.tests.items() if not test.blind]

    def with_subsets(self, tests: Iterable[str]) -> list[str]:
        return [name for t in tests for name in (t, *(f"{t}/{s}" for s in self.tests[t].subsets))]

    def texts(self) -> list[str]:
        """All that there is to translate."""
        twins = [name + CLEAN for name in self.tests if {"clean", "noisy"} <= self.columns(name)]
        variants = [name + VARIANTS for name, test in self.tests.items() if test.variants]
        noised = [name + NOISED for name, test in self.tests.items() if test.noise_rates]
        return [*self.tests, *twins, *variants, *noised]

    def translates(self, name: str, text: str) -> bool:
        system = self.systems.get(name)
        return not isinstance(system, Translations) or text in system.files

    def replicas(self, name: str) -> list[str]:
        """A system, and its copies with further seeds."""
        further = range(self.seed + 1, self.seed + self.seeds)
        trained = isinstance(self.systems.get(name), Trained)
        return [name, *(f"{name}-seed{seed}" for seed in further if trained)]

    def seed_of(self, name: str) -> int:
        replica = self.seeds > 1 and REPLICA.fullmatch(name)
        return int(replica[1]) if replica else self.seed

    def forward_systems(self) -> list[str]:
        """As declared, without their replicas and their ablations."""
        forward = [name for name, system in self.systems.items() if system.direction == "forward"]
        ablated = self.ablated()
        return [name for name in forward if self.seed_of(name) == self.seed and name not in ablated]

    def ablated(self, target: str | None = None) -> dict[str, str]:
        """The systems that ablation tables add, each with the one that it is a change of."""
        tables = [t for t in self.tables_of(target).values() if isinstance(t, AblationTable)]
        return {name: table.system for table in tables for name in table.named_systems()[1:]}

    def borrowers(self) -> dict[str, str]:
        """Each system that trains just as an earlier one does, with that one."""
        first: dict[tuple[str, int], str] = {}
        return {
            name: lender
            for name, system in self.systems.items()
            if isinstance(system, Trained)
            and (lender := first.setdefault((system.recipe(), self.seed_of(name)), name)) != name
        }

    def layout(self, table: SystemTable) -> tuple[list[str], list[str]]:
        """The systems and the tests of a table."""
        systems, tests = table.named_systems() or self.forward_systems(), self.open_tests()
        if table.kind != "outputs":
            tests = list(filter(self.references, tests))
        if isinstance(table, ScoreTable):
            systems, tests = [*systems, COPY_SOURCE], self.with_subsets(tests)
        elif isinstance(table, DenoiserTable) and not table.systems:
            systems = [name for name in systems if self.denoises(name)]
        return list(dict.fromkeys(systems)), table.tests or tests

    def tables_of(self, target: str | None = None) -> dict[str, AnyTable]:
        chosen = self.targets[target].tables if target else []
        return {name: self.tables[name] for name in chosen or self.tables}

    def systems_of(self, target: str | None = None) -> list[str]:
        systems = self.targets[target].systems if target else self.forward_systems()
        return list(dict.fromkeys([*systems, COPY_SOURCE]))

    def tests_of(self, target: str | None = None) -> list[str]:
        return list(dict.fromkeys((self.targets[target].tests if target else []) or self.tests))

    def claims_of(self, target: str | None = None) -> dict[str, Claim]:
        """Those that a target's systems and tests can settle."""
        within = set(product(self._with_ablations(target), self.tests_of(target)))
        return {name: claim for name, claim in self.claims.items() if claim.cells() <= within}

    def cells(self, target: str | None = None) -> list[Cell]:
        """Each to score. A blind test or an ablation is scored only where a table or claim asks."""
        asked = self.cells_in(self.tables_of(target).values())
        asked = asked.union(*(claim.cells() for claim in self.claims_of(target).values()))
        ablated = self.ablated().keys() - self.systems_of(target)
        return [
            (system, test)
            for system, test in product(self._with_ablations(target), self.tests_of(target))
            if self.translates(system, test)
            and ((system, test) in asked or not (self.tests[test].blind or system in ablated))
        ]

    def _with_ablations(self, target: str | None) -> list[str]:
        systems = self.systems_of(target)
        ablated = [name for name, whole in self.ablated(target).items() if whole in systems]
        return list(dict.fromkeys([*systems, *ablated]))

    def cells_in(self, tables: Collection[AnyTable]) -> set[Cell]:
        layouts = [self.layout(table) for table in tables if isinstance(table, SystemTable)]
        return {(s, whole_test(t)) for systems, tests in layouts for s in systems for t in tests}

    def attending(self, target: str | None = None) -> list[str]:
        """The systems whose attention is drawn."""
        neural = [s for s in self.systems_of(target) if isinstance(self.systems.get(s), Neural)]
        if self.attention.systems:
            return [name for name in self.attention.systems if name in neural]
        first_of_each = {self.systems[name].kind: name for name in reversed(neural)}
        return [name for name in neural if name in first_of_each.values()]

    def settings(self) -> dict[str, Any]:
        """All that was declared, but for where the sources lie."""
        paths: Any = {
            "sources": {"__all__": {"path"}},
            "systems": {"__all__": {"model": {"folder"}}},
        }
        declared = self.model_dump(mode="json", exclude_defaults=True, exclude=paths)
        return declared | ({"slang": self.slang.name} if self.slang else {})


class Machine(Settings):
    """config.yaml, and what `--config` changes in it."""

    experiment: str = "demo"
    device: Literal["auto", "cpu", "gpu"] = "auto"
    gpus: PositiveInt = 1
    engine: Engine | None = None
    mirror: UserPath | None = None
    sources: dict[Name, UserPath] = Field(default={})
    results: UserPath = Path("results")
    moses: UserPath | None = None
    moses_image: str = "docker://haukurp/moses-smt:1.1.0"
    moses_in_image: Path = Path("/opt/moses")
    max_runtime: PositiveInt = 1440
