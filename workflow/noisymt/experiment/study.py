"""An experiment's data and systems: all that an analysis may know of it."""

import re
from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from noisymt.core.settings import Name, Names, Settings, SystemName, UserPath
from noisymt.corpora.settings import (
    DOCUMENT_FORMATS,
    Column,
    Corpus,
    LearntNoise,
    Source,
    as_learnt,
    concatenated_columns,
)
from noisymt.corpora.test_sets import CLEAN, NOISED, STRESSED, VARIANTS, Test, whole_test
from noisymt.evaluation import learnt
from noisymt.parts import KINDS
from noisymt.subwords.settings import Vocabulary
from noisymt.systems.base import NORMALISING, CopySource, System
from noisymt.text.languages import Languages

COPY_SOURCE = "copy-source"
REPLICA = re.compile(r".+-seed(\d+)")

SECTIONS = {
    "source": "sources", "corpus": "corpora", "vocabulary": "vocabularies", "system": "systems"
}  # fmt: skip
Node = tuple[str, str]  # A key of SECTIONS, and a name in that section.


class Study(Settings):
    format: Literal[1] = 1
    """The version of this schema."""
    description: str = ""
    """Text that the report shows."""
    languages: Languages
    """The report names them, and they choose BLEU's tokeniser."""
    seed: int = Field(default=1, ge=0, lt=2**31)
    """Drives all that is random."""
    seeds: int = Field(default=1, ge=1, le=20)
    """How often to train each forward system, or to ask one that `samples`. The seeds are `seed`
    and the numbers after it.
    """
    slang: UserPath | None = None
    """The source language's informal spellings: `english`, `french`, or your own file's path."""
    metrics: list[str] | None = None
    """Metrics to compute too: `ter`; or `bertscore` or `comet`, with `=MODEL` to choose one."""
    lower_is_better: list[Name] | None = None
    """Imported metrics that count errors, if their names and values do not settle that."""
    higher_is_better: list[Name] | None = None
    """Imported metrics of quality, likewise."""
    as_is: bool = False
    """Scores texts that the audit would refuse. The report then says so first."""
    sources: dict[Name, Source]
    """Files and downloads."""
    corpora: dict[Name, Corpus]
    """Line-aligned text, read from sources or made from other corpora."""
    tests: Annotated[dict[Name, Test], Names("corpus")] = Field(min_length=1)
    """The corpora that systems translate, by their names."""
    vocabularies: dict[Name, Vocabulary] = Field(default={})
    """SentencePiece models."""
    systems: dict[SystemName, Annotated[System, KINDS]] = Field(default={})
    """The systems, each of one `kind`."""

    def columns(self, name: str) -> set[Column]:
        return set(self.corpora[name].columns) or self.available_columns(name)

    def available_columns(self, name: str) -> set[Column]:
        origin = self.origin_columns(name)
        return origin | {"noisy"} if self.corpora[name].noise else origin

    def origin_columns(self, name: str) -> set[Column]:
        corpus = self.corpora[name]
        if corpus.generate:
            return {"clean", "noisy", "target"} if corpus.generate.noise else {"clean", "target"}
        if corpus.sacrebleu:
            return {"noisy", "target"}
        if corpus.fill:
            return self.columns(corpus.fill.corpus) | {corpus.fill.column}
        return set(corpus.read) or concatenated_columns([*map(self.columns, corpus.concat)])

    def references(self, test: str) -> int:
        """How many references the test has."""
        corpus = self.corpora[name := whole_test(test)]
        if "target" not in self.columns(name):
            return 0
        return max([1 + len(corpus.references), *map(self.references, corpus.parts())])

    def has_documents(self, test: str) -> bool:
        """Whether a rule writes its documents. Sampled or joined rows bring none of their own."""
        name = whole_test(test)
        if self.tests[name].documents:
            return True
        corpus = self.corpora[self.unfilled(name)]
        if corpus.sample:
            return False
        return bool(corpus.sacrebleu) or any(
            reading.format_of(self.sources[reading.source].file_name) in DOCUMENT_FORMATS
            for reading in corpus.readings()
        )

    def tags(self, name: str) -> set[str]:
        corpus = self.corpora[name]
        return {corpus.tag} if corpus.tag else set().union(*map(self.tags, corpus.parts()))

    def is_synthetic(self, name: str) -> bool:
        """Real posts stay real beside a normaliser's estimate of their clean form."""
        corpus = self.corpora[name := whole_test(name)]
        is_translated = corpus.fill and not self._is_normalised(name)
        is_only_an_estimate = self.estimators(name) and "noisy" not in self.columns(name)
        is_made_up = corpus.generate or corpus.noise or is_translated or is_only_an_estimate
        return bool(is_made_up) or any(map(self.is_synthetic, corpus.parts()))

    def _is_normalised(self, name: str) -> bool:
        fill = self.corpora[name].fill
        return bool(fill and self.systems[fill.system].normalises)

    def estimators(self, name: str) -> list[str]:
        """The normalisers that wrote its `clean` column, which is then only an estimate."""
        corpus = self.corpora[name := whole_test(name)]
        if corpus.noise or "clean" not in self.columns(name):
            return []
        if corpus.fill and self._is_normalised(name):
            return [corpus.fill.system]
        return list(dict.fromkeys(chain(*map(self.estimators, corpus.parts()))))

    def unfilled(self, name: str) -> str:
        """The corpus that has the same rows, before any normaliser filled their `clean` column."""
        corpus = self.corpora[name]
        if not (corpus.fill and self._is_normalised(name)) or corpus.sample:
            return name
        inner = self.corpora[corpus.fill.corpus]
        return name if inner.filter or inner.remove else corpus.fill.corpus

    def has_corrections(self, name: str) -> bool:
        """Whether it has a noisy and a clean source, and no system wrote either."""
        corpus = self.corpora[name]
        if not {"clean", "noisy"} <= self.columns(name):
            return False
        if corpus.fill and corpus.fill.column != "target":
            return False
        return bool(corpus.noise) or all(map(self.has_corrections, corpus.parts()))

    def learnt_noises(self) -> dict[str, LearntNoise]:
        """By the key that asks for each."""
        noises = {f"corpora.{name}.noise": corpus.noise for name, corpus in self.corpora.items()}
        for name, system in self.systems.items():
            if augment := getattr(system, "augment", None):
                noises[f"systems.{name}.augment.noise"] = augment.noise
        for name, test in self.tests.items():
            if test.stress and test.stress.noise:
                noises[f"tests.{name}.stress.noise"] = test.stress.noise
        return {key: learnt for key, noise in noises.items() if (learnt := as_learnt(noise))}

    def label(self, corpus: str) -> str:
        return f"{corpus} (synthetic)" if self.is_synthetic(corpus) else corpus

    def system(self, name: str) -> System:
        return CopySource() if name == COPY_SOURCE else self.systems[name]

    def ancestry(self, name: str) -> list[str]:
        """A system, its parent, and so on."""
        return [name, *chain(*map(self.ancestry, self.system(name).named("system")))]

    def normaliser_of(self, name: str) -> str | None:
        return next(iter(self.system(name).named(NORMALISING)), None)

    def cascade(self, name: str) -> list[str]:
        """The systems that a line passes through: any normaliser, and then this one."""
        normaliser = self.normaliser_of(name)
        return [*self.cascade(normaliser), name] if normaliser else [name]

    def wrote_the_estimate(self, name: str, test: str) -> bool:
        """If its normaliser did, it reads that clean source for the noisy one, and has no drop."""
        return not set(self.cascade(name)).isdisjoint(self.estimators(test))

    def translates(self, name: str, text: str) -> bool:
        if text.endswith(CLEAN) and self.wrote_the_estimate(name, text):
            return False
        return self.system(name).translates(text)

    def has_seeds(self, name: str) -> bool:
        return any(self.system(part).has_seeds() for part in self.cascade(name))

    def data_is_known(self, name: str) -> bool:
        return all(self.system(part).data_is_known() for part in self.cascade(name))

    def origin(self, name: str) -> str:
        """The first system whose seeds give the same models, or the same answers, as this one's.

        A fine-tuned system has its parent's, and one with no seeds of its own its normaliser's.
        """
        if not self.systems[name].has_seeds() and (normaliser := self.normaliser_of(name)):
            return self.origin(normaliser)

        def luck(system: System) -> str:
            options = {"decoding", "lexicon", "normaliser"}
            return system.recipe() or system.model_dump_json(exclude=options)

        root = luck(self.systems[self.ancestry(name)[-1]])
        return next(other for other, system in self.systems.items() if luck(system) == root)

    def seen_by(self, name: str) -> list[str]:
        """The corpora that a system, its ancestors and its normaliser have learnt from.

        They include the posts behind any learnt noise.
        """
        systems = [*map(self.system, [*self.cascade(name), *self.ancestry(name)])]
        seen = {corpus for system in systems for corpus in system.learns_from()}
        behind = self.lineage([("corpus", corpus) for corpus in seen], "corpus")
        noised = [*systems, *(self.corpora[corpus] for corpus in behind)]
        return sorted(seen.union(*(settings.named("noisy corpus") for settings in noised)))

    def needs(self) -> dict[Node, list[Node]]:
        """What each source, corpus, vocabulary and system is made from."""
        nodes = [(sort, name) for sort in SECTIONS for name in getattr(self, SECTIONS[sort])]
        return {node: self._needs_of(*node) for node in nodes}

    def _needs_of(self, sort: str, name: str) -> list[Node]:
        settings = getattr(self, SECTIONS[sort]).get(name) if sort in SECTIONS else None
        mentions = settings.mentions() if settings else ()
        # A "trained system" is a system.
        return [(needed_sort.split()[-1], needed) for _, needed_sort, needed in mentions]

    def lineage(self, nodes: Collection[Node], sort: str) -> list[str]:
        """The names of one sort among `nodes` and all that they are made from, in file order."""
        reached = new = set(nodes)
        while new := {needed for node in new for needed in self._needs_of(*node)} - reached:
            reached |= new
        return [name for name in getattr(self, SECTIONS[sort]) if (sort, name) in reached]

    def open_tests(self) -> list[str]:
        return [name for name, test in self.tests.items() if not test.blind]

    def blind_tests(self) -> list[str]:
        return [name for name, test in self.tests.items() if test.blind]

    def with_subsets(self, tests: Iterable[str]) -> list[str]:
        return [name for t in tests for name in (t, *(f"{t}/{s}" for s in self.tests[t].subsets))]

    def texts(self) -> list[str]:
        """All that there is to translate."""
        twins = [name + CLEAN for name in self.tests if {"clean", "noisy"} <= self.columns(name)]
        variants = [name + VARIANTS for name, test in self.tests.items() if test.variants]
        noised = [name + NOISED for name, test in self.tests.items() if test.noise_rates]
        stressed = [name + STRESSED for name, test in self.tests.items() if test.stress]
        return [*self.tests, *twins, *variants, *noised, *stressed]

    def replicas(self, name: str) -> list[str]:
        """A system, and its copies with further seeds: one name, or else `seeds` names."""
        if self.system(name).is_reverse() or not self.has_seeds(name):
            return [name]
        further = range(self.seed + 1, self.seed + self.seeds)
        return [name, *(f"{name}-seed{seed}" for seed in further)]

    def seed_of(self, name: str) -> int:
        replica = self.seeds > 1 and REPLICA.fullmatch(name)
        return int(replica[1]) if replica else self.seed

    def borrowers(self) -> dict[str, str]:
        """Maps each system to an earlier one with the same recipe, whose model it can share."""
        return self.lenders({name: system.recipe() for name, system in self.systems.items()})

    def lenders(self, recipes: dict[str, str]) -> dict[str, str]:
        """Maps each system to an earlier one with the same seed and the same recipe, if any."""
        first: dict[tuple[str, int], str] = {}
        lenders = {}
        for name, recipe in recipes.items():
            lender = first.setdefault((recipe, self.seed_of(name)), name)
            if recipe and lender != name:
                lenders[name] = lender
        return lenders

    def own_files(self) -> list[Path]:
        """All the user's files that jobs read."""
        files = [self.slang, *(source.path for source in self.sources.values())]
        files += [file for system in self.systems.values() for file in system.own_files()]
        files += [file for request in self.metrics or [] for file in learnt.files_of(request)]
        return [file for file in files if file]

    def settings(self) -> dict[str, Any]:
        """All that was declared, but for where the sources lie."""
        paths: Any = {
            "sources": {"__all__": {"path"}},
            "systems": {"__all__": {"model": {"folder"}, "folder": True}},
        }
        declared = self.model_dump(mode="json", exclude_defaults=True, exclude=paths)
        return declared | ({"slang": self.slang.name} if self.slang else {})
