"""Mistakes that span several parts of an experiment."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from noisymt.errors import suggest
from noisymt.experiment import published, usage
from noisymt.experiment.languages import missing_package
from noisymt.experiment.schema import COPY_SOURCE, REPLICA, Experiment
from noisymt.experiment.systems import Neural, Pretrained, Translations
from noisymt.experiment.tables import (
    BUILT_IN,
    NoiseTable,
    SystemTable,
)


def first_mistake(experiment: Experiment) -> str | None:
    """In order, because each check relies on those before it."""
    for check in (
        _reserved_names,
        _unknown_names,
        _comparison_mistakes,
        _cycles,
        usage.corpus_mistakes,
        usage.system_mistakes,
        usage.fill_mistakes,
        usage.table_mistakes,
        usage.analysis_mistakes,
        _missing_files,
    ):
        for mistake in check(experiment):
            return mistake
    return None


def _references(experiment: Experiment) -> Iterator[tuple[str, str, Iterable[str]]]:
    """Each key that names things, the sort of thing, and the names."""
    if experiment.comparison:
        yield "comparison.train", "corpus", [experiment.comparison.train]
    yield "tests", "corpus", experiment.tests
    for name, corpus in experiment.corpora.items():
        yield f"corpora.{name}", "source", corpus.sources()
        yield f"corpora.{name}.concat", "corpus", corpus.concat
        if corpus.fill:
            yield f"corpora.{name}.fill.corpus", "corpus", [corpus.fill.corpus]
            yield f"corpora.{name}.fill.system", "trained system", [corpus.fill.system]
        yield f"corpora.{name}.remove", "corpus", corpus.remove
        yield f"corpora.{name}.sample.words_of", "corpus", corpus.corpora()
    for name, test in experiment.tests.items():
        yield f"tests.{name}.guided", "system", test.guided
        if test.variants:
            yield f"tests.{name}.variants.corpus", "corpus", [test.variants.corpus]
            yield f"tests.{name}.variants.marks", "source", [test.variants.marks]
    for name, vocabulary in experiment.vocabularies.items():
        yield f"vocabularies.{name}.corpus", "corpus", [vocabulary.corpus]
    for name, system in experiment.systems.items():
        if isinstance(system, Pretrained):
            yield f"systems.{name}.model.archive", "source", filter(None, [system.model.archive])
            continue
        if isinstance(system, Translations):
            yield f"systems.{name}.files", "source", system.sources()
            continue
        yield f"systems.{name}.train", "corpus", [system.train]
        yield f"systems.{name}.dev", "corpus", [system.dev]
        yield f"systems.{name}.vocabulary", "vocabulary", [system.vocabulary]
    for name, table in experiment.tables.items():
        key = f"tables.{name}"
        if isinstance(table, SystemTable):
            listed = "system" if table.kind == "ablation" else "systems"
            yield f"{key}.{listed}", "system", table.named_systems()
            yield (
                f"{key}.tests",
                "test or subset" if table.kind in ("scores", "ablation") else "test",
                table.tests,
            )
        else:
            yield f"{key}.corpora", "corpus", table.corpora
        if isinstance(table, NoiseTable):
            yield f"{key}.train", "corpus", [table.train]
            yield f"{key}.vocabulary", "vocabulary", [table.vocabulary]
        if paper := getattr(table, "published", None):
            yield f"{key}.published", "published table", [f"{paper.paper} table {paper.table}"]
            yield f"{key}.published.names", "system or corpus", paper.names
            yield f"{key}.published", "published name", [*paper.names.values(), *paper.others]
    for name, claim in experiment.claims.items():
        yield f"claims.{name}.above", "system", claim.systems()
        yield f"claims.{name}.tests", "test or subset", claim.tests
    yield (
        "attention.systems",
        "system that is neural and trained here",
        experiment.attention.systems,
    )
    yield "attention.lines", "test", experiment.attention.lines
    for name, target in experiment.targets.items():
        yield f"targets.{name}.systems", "system", target.systems
        yield f"targets.{name}.tests", "test", target.tests
        yield f"targets.{name}.tables", "table", target.tables


def _reserved_names(experiment: Experiment) -> Iterator[str]:
    for name in experiment.systems:
        if name == COPY_SOURCE:
            yield f"systems.{name}: this name is kept for the untranslated source."
        if name in ("source", "reference"):
            yield f"systems.{name}: a report gives this name to the test's own text."
        if experiment.seeds > 1 and REPLICA.fullmatch(name):
            yield f"systems.{name}: with several `seeds`, such names are kept for their systems."
    for name in experiment.tables:
        if name in BUILT_IN:
            yield f"tables.{name}: every report has a table of this name; choose another."


def _unknown_names(experiment: Experiment) -> Iterator[str]:
    systems = experiment.systems.items()
    figures = published.figures()
    declared: dict[str, Iterable[str]] = {
        "source": experiment.sources,
        "corpus": experiment.corpora,
        "test": experiment.tests,
        "vocabulary": experiment.vocabularies,
        "system": [*experiment.systems, COPY_SOURCE],
        "trained system": [name for name, system in systems if system.kind != "translations"],
        "system that is neural and trained here": [n for n, s in systems if isinstance(s, Neural)],
        "test or subset": experiment.with_subsets(experiment.tests),
        "table": experiment.tables,
        "system or corpus": [*experiment.systems, *experiment.corpora],
        "published name": sorted({n for f in figures for n in (f.system, f.corpus) if n}),
        "published table": sorted({f"{f.paper} table {f.table}" for f in figures}),
    }
    for key, sort, names in _references(experiment):
        for name in names:
            if name not in declared[sort]:
                yield f"{key}: there is no {sort} '{name}'; {suggest(name, declared[sort])}"


def _comparison_mistakes(experiment: Experiment) -> Iterator[str]:
    """Before the checks that would blame the corpora that it makes."""
    if experiment.comparison and (train := experiment.comparison.train) in experiment.tests:
        yield f"comparison.train: '{train}' is a test; train on other text than you test on."


def _cycles(experiment: Experiment) -> Iterator[str]:
    try:
        TopologicalSorter(experiment.needs()).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        names = " needs ".join(name for _, name in cycle)
        yield f"{'.'.join(cycle[0])}: it depends on itself ({names})."


def _missing_files(experiment: Experiment) -> Iterator[str]:
    languages = experiment.languages
    for tokeniser in (languages.target_tokeniser, languages.source_tokeniser):
        if advice := missing_package(tokeniser):
            yield f"languages: {advice}."
    if experiment.slang and not experiment.slang.is_file():
        yield f"slang: there is no file {experiment.slang}, and only `french` is shipped."
    for name, source in experiment.sources.items():
        if source.path and not source.path.is_file():
            yield (
                f"sources.{name}.path: there is no file {source.path}; "
                "give its path from the experiment file's folder."
            )
    for name, system in experiment.systems.items():
        folder = system.model.folder if isinstance(system, Pretrained) else None
        if folder and not (folder / "config.json").is_file():
            yield f"systems.{name}.model.folder: there is no file {folder / 'config.json'}."
