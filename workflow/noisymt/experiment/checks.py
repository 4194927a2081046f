"""Mistakes that span several parts of an experiment."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from noisymt.experiment import published
from noisymt.experiment.schema import COPY_SOURCE, CorpusTable, Experiment


def suggest(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if near := get_close_matches(word, choices, n=1):
        return f"did you mean '{near[0]}'?"
    return f"choose from: {', '.join(choices)}." if choices else "none is declared."


def first_mistake(experiment: Experiment) -> str | None:
    """In order, because each check relies on those before it."""
    for check in (_unknown_names, _cycles, _missing_columns, _misused_tests, _missing_files):
        for mistake in check(experiment):
            return mistake
    return None


def _references(experiment: Experiment) -> Iterator[tuple[str, str, Iterable[str]]]:
    """Each key that names things, the sort of thing, and the names."""
    for name, corpus in experiment.corpora.items():
        yield f"corpora.{name}", "source", corpus.sources()
        yield f"corpora.{name}.concat", "corpus", corpus.concat
        yield f"corpora.{name}.remove", "corpus", corpus.remove
        yield f"corpora.{name}.sample.words_of", "corpus", corpus.corpora()
    yield "tests", "corpus", experiment.tests
    for name, vocabulary in experiment.vocabularies.items():
        yield f"vocabularies.{name}.corpus", "corpus", [vocabulary.corpus]
    for name, system in experiment.systems.items():
        yield f"systems.{name}.train", "corpus", [system.train]
        yield f"systems.{name}.dev", "corpus", [system.dev]
        yield f"systems.{name}.vocabulary", "vocabulary", [system.vocabulary]
    for name, table in experiment.tables.items():
        if isinstance(table, CorpusTable):
            yield f"tables.{name}.corpora", "corpus", table.corpora
        else:
            yield f"tables.{name}.systems", "system", table.systems
            yield f"tables.{name}.tests", "test", table.tests
        if table.published:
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
        TopologicalSorter({name: c.corpora() for name, c in experiment.corpora.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        yield f"corpora.{cycle[0]}: it depends on itself ({' needs '.join(cycle)})."


def _missing_columns(experiment: Experiment) -> Iterator[str]:
    paired = {*experiment.tests}.union(*([s.train, s.dev] for s in experiment.systems.values()))
    for name, corpus in experiment.corpora.items():
        columns = experiment.columns(name)
        shared = " that all its parts have" if corpus.concat else ""
        if not columns - {"target"}:
            yield f"corpora.{name}: it needs a `clean` or `noisy` column{shared}."
        if name in paired and "target" not in columns:
            yield f"corpora.{name}: to train or test on, it needs a `target` column{shared}."


def _misused_tests(experiment: Experiment) -> Iterator[str]:
    for name in experiment.tests:
        if experiment.corpora[name].filter or experiment.corpora[name].remove:
            yield f"corpora.{name}: a test set is never filtered; delete `filter` and `remove`."


def _missing_files(experiment: Experiment) -> Iterator[str]:
    for name, source in experiment.sources.items():
        if source.path and not source.path.is_file():
            yield f"sources.{name}.path: there is no file {source.path}."
