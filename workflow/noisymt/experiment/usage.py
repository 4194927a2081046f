"""Corpora that exist, but do not suit the use that an experiment makes of them."""

from collections.abc import Iterator

from noisymt.core.errors import suggest
from noisymt.core.layout import DENOISED
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import source_column
from noisymt.experiment.schema import Experiment


def corpus_errors(experiment: Experiment) -> Iterator[str]:
    translators = [system for system in experiment.systems.values() if not system.normalises]
    paired = {name for system in translators for name in system.named("corpus")}
    paired |= {test.variants.corpus for test in experiment.tests.values() if test.variants}
    measured = {name for table in experiment.tables.values() for name in table.named("corpus")}
    measured |= {*experiment.tests}
    for name, corpus in experiment.corpora.items():
        if corpus.sample and corpus.sample.words_of:
            measured |= {name, corpus.sample.words_of}
        elif corpus.sample and corpus.sample.shortest:
            measured.add(name)
    for name, corpus in experiment.corpora.items():
        key, columns = f"corpora.{name}", experiment.columns(name)
        given = experiment.origin_columns(name)
        shared = " that all its parts have" if corpus.concat and not corpus.columns else ""
        for column in columns - experiment.available_columns(name):
            yield f"{key}.columns: it has no `{column}` column to keep."
        if not columns - {"target"} and (not columns or name in paired | measured):
            yield f"{key}: it needs a `clean` or `noisy` column{shared}."
        if name in paired and "target" not in columns:
            yield f"{key}: to train on, it needs a `target` column{shared}."
        if corpus.filter and corpus.filter.min_chrf and not {"clean", "noisy"} <= given:
            yield f"{key}.filter.min_chrf: it needs both a `clean` and a `noisy` column."
        if corpus.noise and "clean" not in given:
            yield f"{key}.noise: it needs a `clean` column to add noise to."
        untagged = [part for part in corpus.concat if not experiment.tags(part)]
        if untagged and experiment.tags(name) and not corpus.tag:
            yield f"{key}.concat: '{untagged[0]}' has no `tag`, though other parts have."
        if name in experiment.tests and len({*map(experiment.references, corpus.concat)}) > 1:
            yield f"{key}.concat: its parts differ in how many references they have."
        if name in experiment.tests and (corpus.filter or corpus.remove):
            yield f"{key}: a test set is never filtered; delete `filter` and `remove`."


def reading_errors(experiment: Experiment) -> Iterator[str]:
    for name, corpus in experiment.corpora.items():
        key = f"corpora.{name}.read"
        for reading in corpus.readings():
            yield from reading.validation_errors(key, experiment.sources)
        for test_key in ("labels", "documents", "clean_reference"):
            if given := getattr(experiment.tests.get(name), test_key, None):
                yield from given.validation_errors(f"tests.{name}.{test_key}", experiment.sources)
        sides = [corpus.read.get(column) for column in (source_column(corpus.read), "target")]
        texts = [FileText(reading, experiment.sources) for reading in sides if reading]
        if len(texts) == 2 and texts[0].is_same_as(texts[1]):
            file = experiment.sources[texts[0].reading.source].file_name
            yield f"{key}: it reads the same text of {file} as both its source and its `target`."


def fill_errors(experiment: Experiment) -> Iterator[str]:
    for name, corpus in experiment.corpora.items():
        if not (fill := corpus.fill):
            continue
        key, columns = f"corpora.{name}.fill", experiment.columns(fill.corpus)
        normalises = experiment.systems[fill.system].normalises
        denoises = fill.column == "clean" and DENOISED in experiment.systems[fill.system].side_texts
        direction = "forward" if fill.column == "target" or normalises or denoises else "reverse"
        if normalises and fill.column != "clean":
            yield f"{key}.column: '{fill.system}' is a normaliser, so it can write only `clean`."
        if fill.column in columns:
            yield f"{key}.column: '{fill.corpus}' has a `{fill.column}` column already."
        if (normalises or denoises) and "noisy" not in columns:
            yield f"{key}.corpus: '{fill.corpus}' has no `noisy` column to normalise."
        if direction == "reverse" and "target" not in columns:
            yield f"{key}.corpus: '{fill.corpus}' has no `target` column to translate."
        if experiment.systems[fill.system].is_reverse() != (direction == "reverse"):
            yield f"{key}.system: to write `{fill.column}`, it needs `direction: {direction}`."
        known = experiment.systems[fill.system].known_tags(experiment)
        if fill.tag and not known:
            yield f"{key}.tag: '{fill.system}' reads no tags, as it has no `tag` of its own."
        if fill.tag and fill.tag not in known:
            yield f"{key}.tag: '{fill.system}' has no tag '{fill.tag}'; {suggest(fill.tag, known)}"
