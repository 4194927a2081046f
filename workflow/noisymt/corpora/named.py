"""Tests by name: those in resources/tests.yaml, and those that sacreBLEU can fetch."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from noisymt.core.background import in_background
from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import read_lines
from noisymt.core.paths import RESOURCES, cache_folder
from noisymt.core.settings import Settings
from noisymt.core.validation import read_yaml
from noisymt.corpora.annotations import read_documents, read_labels
from noisymt.corpora.download import fetch
from noisymt.corpora.readers import FileText, if_several, side_by_side, texts_read
from noisymt.corpora.settings import Column, Corpus, Reading, Source
from noisymt.corpora.test_sets import Documents, Labels
from noisymt.text.languages import Languages

CATALOGUE = RESOURCES / "tests.yaml"


class NamedTest(Settings):
    languages: Languages
    lines: int
    read: dict[Column, Reading]
    labels: Labels | None = None
    documents: Documents | None = None
    clean_reference: Reading | None = None
    blind: bool = False


class NormaliserTest(Settings):
    language: str
    lines: int  # Its posts.
    dev: str  # The names of two sources, which are .norm files.
    train: str


class Catalogue(Settings):
    sources: dict[str, Source]
    tests: dict[str, NamedTest]
    normaliser_tests: dict[str, NormaliserTest]

    def credit(self, test: str) -> str:
        return self.sources[self.tests[test].read["target"].source].credit


class FromSacreBleu(NamedTuple):
    test_set: str
    pair: str
    subset: str = ""  # Such as `social`.

    def fetch(self) -> "Fetched":
        """sacreBLEU downloads, checks and caches its files."""
        from sacrebleu import DATASETS, utils

        dataset, pair = DATASETS[self.test_set], self.pair
        name = f"{self.test_set} {pair}"
        try:
            files = [dataset.get_source_file(pair), *dataset.get_reference_files(pair)]
            by_field = dict(zip(dataset.fieldnames(pair), dataset.get_files(pair), strict=True))
        except (OSError, SystemExit) as error:
            raise InputError(f"sacreBLEU could not fetch {name}: {error}.") from None
        texts = [list(read_lines(Path(file))) for file in files]
        documents = list(read_lines(Path(by_field["docid"]))) if "docid" in by_field else []
        try:
            documents, source, *references = utils.filter_subset(
                [documents, *texts], self.test_set, pair, None, self.subset or None
            )
        except Exception:  # It raises nothing narrower.
            source = []
        if not source:
            raise InputError(f"{name} has no subset '{self.subset}'.")
        source_language, target_language = pair.split("-")[:2]
        return Fetched(
            Languages(source=source_language, target=target_language),
            source,
            references,
            f"{dataset.description} (through sacreBLEU)",
            documents=if_several(documents),
        )


class Slice(NamedTuple):
    """The lines of a test from the first to the last, counted from 1."""

    first: int
    last: int
    whole: int  # How many the test has.

    def of(self, lines: list[Any]) -> list[Any]:
        return lines[self.first - 1 : self.last]


class Fetched(NamedTuple):
    languages: Languages
    source: list[str]
    references: list[list[str]]
    credit: str
    clean_source: list[str] | None = None
    labels: list[str] | None = None
    is_blind: bool = False
    clean_references: tuple[list[str], ...] = ()
    documents: list[str] | None = None
    files: tuple[Path, ...] = ()
    part: Slice | None = None

    def sliced(self, part: Slice) -> "Fetched":
        return self._replace(
            source=part.of(self.source),
            references=[*map(part.of, self.references)],
            clean_source=self.clean_source and part.of(self.clean_source),
            labels=self.labels and part.of(self.labels),
            clean_references=tuple(map(part.of, self.clean_references)),
            documents=self.documents and part.of(self.documents),
            part=part,
        )


class CorrectedPosts(NamedTuple):
    dev: Path
    train: Path
    part: Slice | None  # Of `dev`.


@cache
def catalogue() -> Catalogue:
    return Catalogue.model_validate(read_yaml(CATALOGUE))


def as_name(text: str) -> str:
    """`mtnt1.1/test:en-fr` is `mtnt1-1-test-en-fr`, which an experiment can use too."""
    return re.sub(r"[^a-z\d]+", "-", text.lower())


def name_and_rows(name: str) -> tuple[str, list[int]]:
    """`crapbank-lines-1-500` is a slice of `crapbank`. A whole test has no rows."""
    match = re.fullmatch(r"(.+)-lines-(\d{1,9})-(\d{1,9})", name)
    return (match[1], [int(match[2]), int(match[3])]) if match else (name, [])


def checked_slice(name: str, rows: list[int], size: int) -> Slice:
    first, last = rows
    if not 1 <= first <= last <= size:
        raise InputError(
            f"{name}: give the first line and then the last, from 1 to the test's {size:,}."
        )
    return Slice(first, last, size)


@cache
def sacrebleu_tests() -> dict[str, FromSacreBleu]:
    from sacrebleu import DATASETS

    tests = (
        FromSacreBleu(name, pair)
        for name, dataset in DATASETS.items()
        for pair in dataset.langpairs
    )
    return {as_name(f"{test.test_set}-{test.pair}"): test for test in tests}


def in_sacrebleu(name: str) -> FromSacreBleu | None:
    whole, _, subset = as_name(name).rpartition("-")
    tests = sacrebleu_tests()
    if as_name(name) in tests:
        return tests[as_name(name)]
    return tests[whole]._replace(subset=subset) if whole in tests else None


def fetch_test(name: str, mirror: Path | None = None) -> Fetched:
    """`mirror` is a folder that is searched before the network."""
    _require_folder(mirror)
    whole, rows = name_and_rows(name := as_name(name))
    fetched = _fetch_whole(whole, mirror)
    return fetched.sliced(checked_slice(name, rows, len(fetched.source))) if rows else fetched


def is_for_normalisers(name: str) -> bool:
    return name_and_rows(as_name(name))[0] in catalogue().normaliser_tests


def fetch_corrected_posts(name: str, mirror: Path | None = None) -> CorrectedPosts:
    _require_folder(mirror)
    whole, rows = name_and_rows(name := as_name(name))
    if not (test := catalogue().normaliser_tests.get(whole)):
        if whole in catalogue().tests or in_sacrebleu(whole):
            raise InputError(f"{name} is a test of translation; use `noisymt compare --test`.")
        near = suggest(whole, catalogue().normaliser_tests)
        raise InputError(f"There is no test of normalisers '{name}'; {near}")
    part = checked_slice(name, rows, test.lines) if rows else None
    return CorrectedPosts(_file_of(test.dev, mirror), _file_of(test.train, mirror), part)


def _require_folder(mirror: Path | None) -> None:
    if mirror and not mirror.is_dir():
        raise InputError(f"--mirror: there is no folder {mirror}.")


def _file_of(source_name: str, mirror: Path | None) -> Path:
    source = catalogue().sources[source_name]
    copies = [mirror / path for path in source.mirrored_as] if mirror else []
    return fetch(source, copies, cache_folder() / source_name, "--mirror DIR")


def _fetch_whole(name: str, mirror: Path | None) -> Fetched:
    if is_for_normalisers(name):
        raise InputError(
            f"{name} has corrections and no translations; use `noisymt score --test {name}`."
        )
    if test := catalogue().tests.get(name):
        sources = {
            source: catalogue()
            .sources[source]
            .model_copy(update={"path": _file_of(source, mirror)})
            for source in test.named("source")
        }
        # RoCS-MT's documents and labels are both in a table with a row for each token.
        documents = test.documents and in_background(read_documents, test.documents, sources)
        rows = side_by_side(texts_read(Corpus(read=test.read), sources))
        texts = dict(zip(test.read, map(list, zip(*rows, strict=True)), strict=True))
        clean_reference = test.clean_reference and list(FileText(test.clean_reference, sources))
        return Fetched(
            languages=test.languages,
            source=texts["noisy"],
            references=[texts["target"]],
            credit=catalogue().credit(name),
            clean_source=texts.get("clean"),
            labels=list(read_labels(test.labels, sources)) if test.labels else None,
            is_blind=test.blind,
            clean_references=(clean_reference,) if clean_reference else (),
            documents=documents() if documents else None,
            files=tuple(source.path for source in sources.values() if source.path),
        )
    if sacrebleu_test := in_sacrebleu(name):
        return sacrebleu_test.fetch()
    near = suggest(name, [*catalogue().tests, *catalogue().normaliser_tests, *sacrebleu_tests()])
    advice = near if near.endswith("?") else "`noisymt tests` lists them."
    raise InputError(f"There is no test '{name}'; {advice}")
