"""Mistakes that span several parts of an experiment."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from noisymt.errors import suggest
from noisymt.experiment import published, usage
from noisymt.experiment.schema import COPY_SOURCE, Experiment
from noisymt.experiment.systems import Pretrained
from noisymt.experiment.tables import CorpusTable, ScoreTable


def first_mistake(experiment: Experiment) -> str | None:
    """In order, because each check relies on those before it."""
    for check in (
        _unknown_names,
        _cycles,
        usage.corpus_mistakes,
        usage.system_mistakes,
        usage.fill_mistakes,
        usage.table_mistakes,
        _missing_files,
    ):
        for mistake in check(experiment):
            return mistake
    return None


def _references(experiment: Experiment) -> Iterator[tuple[str, str, Iterable[str]]]:
    """Each key that names things, the sort of thing, and the names."""
    for name, corpus in experiment.corpora.items():
        yield f"corpora.{name}", "source", corpus.sources()
        yield f"corpora.{name}.concat", "corpus", corpus.concat
        if corpus.fill:
            yield f"corpora.{name}.fill.corpus", "corpus", [corpus.fill.corpus]
            yield f"corpora.{name}.fill.system", "trained system", [corpus.fill.system]
        yield f"corpora.{name}.remove", "corpus", corpus.remove
        yield f"corpora.{name}.sample.words_of", "corpus", corpus.corpora()
    yield "tests", "corpus", experiment.tests
    for name, vocabulary in experiment.vocabularies.items():
        yield f"vocabularies.{name}.corpus", "corpus", [vocabulary.corpus]
    for name, system in experiment.systems.items():
        if isinstance(system, Pretrained):
            yield f"systems.{name}.model.archive", "source", filter(None, [system.model.archive])
            continue
        yield f"systems.{name}.train", "corpus", [system.train]
        yield f"systems.{name}.dev", "corpus", [system.dev]
        yield f"systems.{name}.vocabulary", "vocabulary", [system.vocabulary]
    for name, table in experiment.tables.items():
        if isinstance(table, CorpusTable):
            yield f"tables.{name}.corpora", "corpus", table.corpora
        else:
            yield f"tables.{name}.systems", "system", table.systems
            yield f"tables.{name}.tests", "test", table.tests
        if isinstance(table, CorpusTable | ScoreTable) and table.published:
            cited = f"{table.published.paper} table {table.published.table}"
            yield f"tables.{name}.published", "published table", [cited]
            names = table.published.names
            yield f"tables.{name}.published.names", "system or corpus", names
            yield (
                f"tables.{name}.published",
                "published name",
                [*names.values(), *table.published.others],
            )
    for name, target in experiment.targets.items():
        yield f"targets.{name}.systems", "system", target.systems
        yield f"targets.{name}.tests", "test", target.tests
        yield f"targets.{name}.tables", "table", target.tables


def _unknown_names(experiment: Experiment) -> Iterator[str]:
    if COPY_SOURCE in experiment.systems:
        yield f"systems.{COPY_SOURCE}: this name is kept for the untranslated source."
    figures = published.figures()
    declared: dict[str, Iterable[str]] = {
        "source": experiment.sources,
        "corpus": experiment.corpora,
        "test": experiment.tests,
        "vocabulary": experiment.vocabularies,
        "system": [*experiment.systems, COPY_SOURCE],
        "trained system": experiment.systems,
        "table": experiment.tables,
        "system or corpus": [*experiment.systems, *experiment.corpora],
        "published name": sorted({n for f in figures for n in (f.system, f.corpus) if n}),
        "published table": sorted({f"{f.paper} table {f.table}" for f in figures}),
    }
    for key, sort, names in _references(experiment):
        for name in names:
            if name not in declared[sort]:
                yield f"{key}: there is no {sort} '{name}'; {suggest(name, declared[sort])}"


def _cycles(experiment: Experiment) -> Iterator[str]:
    try:
        TopologicalSorter(experiment.needs()).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        names = " needs ".join(name for _, name in cycle)
        yield f"{'.'.join(cycle[0])}: it depends on itself ({names})."


def _missing_files(experiment: Experiment) -> Iterator[str]:
    for name, source in experiment.sources.items():
        if source.path and not source.path.is_file():
            yield f"sources.{name}.path: there is no file {source.path}."
    for name, system in experiment.systems.items():
        folder = system.model.folder if isinstance(system, Pretrained) else None
        if folder and not (folder / "config.json").is_file():
            yield f"systems.{name}.model.folder: there is no file {folder / 'config.json'}."
