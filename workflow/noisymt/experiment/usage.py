"""Corpora and systems that exist, but do not suit the use that an experiment makes of them."""

import re
from collections.abc import Iterator

from noisymt.errors import suggest
from noisymt.experiment.analysis import CLEAN, NOISED, VARIANTS
from noisymt.experiment.data import Reading
from noisymt.experiment.inheritance import FIXED
from noisymt.experiment.schema import Experiment
from noisymt.experiment.systems import Multitask, Neural, Trained, Translations
from noisymt.experiment.tables import (
    AblationTable,
    DenoiserTable,
    NoiseTable,
    OutputTable,
    SystemTable,
)

_FORMAT_IN_A_NAME = re.compile(r"\.(csv|tsv|jsonl?|tmx|xml|sgm)(\.gz|\.bz2|\.xz)?$")


def corpus_mistakes(experiment: Experiment) -> Iterator[str]:
    trained = [system for system in experiment.systems.values() if isinstance(system, Trained)]
    paired = set[str]().union(*([system.train, system.dev] for system in trained))
    paired |= {test.variants.corpus for test in experiment.tests.values() if test.variants}
    tables = experiment.tables.values()
    measured = {name for t in tables if not isinstance(t, SystemTable) for name in t.corpora}
    measured |= {*experiment.tests}
    measured |= {table.train for table in tables if isinstance(table, NoiseTable)}
    for name, corpus in experiment.corpora.items():
        if corpus.sample and corpus.sample.words_of:
            measured |= {name, corpus.sample.words_of}
        elif corpus.sample and corpus.sample.shortest:
            measured.add(name)
    for name, corpus in experiment.corpora.items():
        key, columns = f"corpora.{name}", experiment.columns(name)
        given = experiment.origin_columns(name)
        shared = " that all its parts have" if corpus.concat and not corpus.columns else ""
        for column in columns - given:
            yield f"{key}.columns: it has no `{column}` column to keep."
        if not columns - {"target"} and (not columns or name in paired | measured):
            yield f"{key}: it needs a `clean` or `noisy` column{shared}."
        if name in paired and "target" not in columns:
            yield f"{key}: to train on, it needs a `target` column{shared}."
        if corpus.filter and corpus.filter.min_chrf and not {"clean", "noisy"} <= given:
            yield f"{key}.filter.min_chrf: it needs both a `clean` and a `noisy` column."
        untagged = [part for part in corpus.concat if not experiment.tags(part)]
        if untagged and experiment.tags(name) and not corpus.tag:
            yield f"{key}.concat: '{untagged[0]}' has no `tag`, though other parts have."
        if name in experiment.tests and len({*map(experiment.references, corpus.concat)}) > 1:
            yield f"{key}.concat: its parts differ in how many references they have."
        for reading in corpus.readings():
            yield from _missing_format(f"{key}.read", reading, experiment)
        if name in experiment.tests and (corpus.filter or corpus.remove):
            yield f"{key}: a test set is never filtered; delete `filter` and `remove`."


def _missing_format(key: str, reading: Reading, experiment: Experiment) -> Iterator[str]:
    file = reading.member or experiment.sources[reading.source].file_name
    named = _FORMAT_IN_A_NAME.search(file.lower())
    if named and "format" not in reading.model_fields_set:
        layout = "jsonl" if named[1] == "json" else named[1]
        field = "" if layout in ("xml", "sgm") else " and a `field`"
        yield f"{key}: to read {file}, give `format: {layout}`{field}."


def system_mistakes(experiment: Experiment) -> Iterator[str]:
    for name, system in experiment.systems.items():
        for text, reading in system.files.items() if isinstance(system, Translations) else []:
            yield from _missing_format(f"systems.{name}.files.{text}", reading, experiment)
        if not isinstance(system, Trained):
            continue
        key, columns = f"systems.{name}", experiment.columns(system.train)
        if system.column and system.column not in columns:
            yield f"{key}.column: '{system.train}' has no `{system.column}` column."
        if isinstance(system, Multitask):
            for column in sorted({"clean", "noisy"} - columns):
                yield f"{key}.train: '{system.train}' has no `{column}` column; `fill` one."
            if "clean" not in experiment.columns(system.dev):
                yield f"{key}.dev: '{system.dev}' has no `clean` column; `fill` one."
        if isinstance(system, Neural) and system.parent:
            for setting in FIXED:
                if getattr(system, setting) != getattr(experiment.systems[system.parent], setting):
                    yield f"{key}.{setting}: it must be that of the parent, so leave it out."
            given = system.training.model_fields_set
            if "rate" not in given or not (system.training.epochs or "updates" in given):
                yield f"{key}.training: fine-tuning needs `rate`, and `epochs` or `updates`."
            if ("warmup" in given) != (system.training.schedule in ("linear", "inverse-sqrt")):
                yield (
                    f"{key}.training: in fine-tuning, give `warmup` with a `linear` or "
                    "`inverse-sqrt` schedule, and only then."
                )
        known = experiment.known_tags(name)
        if system.sides.tag:
            for tag in sorted({system.sides.tag, *experiment.tags(system.dev)} - {*known}):
                yield f"{key}: it trains on no corpus tagged '{tag}'; {suggest(tag, known)}"
            for test in experiment.tests if system.direction == "forward" else []:
                if experiment.tags(test) - {system.sides.tag}:
                    yield f"{key}.tag: it would replace the other tag that the test '{test}' has."


def fill_mistakes(experiment: Experiment) -> Iterator[str]:
    for name, corpus in experiment.corpora.items():
        if not (fill := corpus.fill):
            continue
        key, columns = f"corpora.{name}.fill", experiment.columns(fill.corpus)
        direction = "forward" if fill.column == "target" else "reverse"
        if fill.column in columns:
            yield f"{key}.column: '{fill.corpus}' has a `{fill.column}` column already."
        if direction == "reverse" and "target" not in columns:
            yield f"{key}.corpus: '{fill.corpus}' has no `target` column to translate."
        if experiment.systems[fill.system].direction != direction:
            yield f"{key}.system: to write `{fill.column}`, it needs `direction: {direction}`."
        known = experiment.known_tags(fill.system)
        if fill.tag and not known:
            yield f"{key}.tag: '{fill.system}' reads no tags, as it has no `tag` of its own."
        if fill.tag and fill.tag not in known:
            yield f"{key}.tag: '{fill.system}' has no tag '{fill.tag}'; {suggest(fill.tag, known)}"


def table_mistakes(experiment: Experiment) -> Iterator[str]:
    tables = {name: t for name, t in experiment.tables.items() if isinstance(t, SystemTable)}
    named = {f"tables.{name}.systems": table.named_systems() for name, table in tables.items()}
    named |= {
        f"targets.{name}.systems": target.systems for name, target in experiment.targets.items()
    }
    named |= {f"claims.{name}.above": claim.systems() for name, claim in experiment.claims.items()}
    named["attention.systems"] = experiment.attention.systems
    for key, systems in named.items():
        for name in systems:
            if name in experiment.systems and experiment.systems[name].direction == "reverse":
                yield f"{key}: '{name}' translates in reverse, so no test can score it."
    for name, table in tables.items():
        systems, tests = experiment.layout(table)
        if isinstance(table, AblationTable):
            whole, *changed = (experiment.systems[system].as_json() for system in systems)
            for change, settings in zip(table.changes, changed, strict=True):
                if settings == whole:
                    yield f"tables.{name}.changes.{change}: it changes nothing in '{table.system}'."
        if isinstance(table, DenoiserTable) and not (
            systems and all(map(experiment.denoises, systems))
        ):
            yield f"tables.{name}.systems: this table is of `multitask` systems only."
        for test in tests:
            if table.kind not in ("outputs", "noise-ratio") and not experiment.references(test):
                yield f"tables.{name}.tests: '{test}' has no `target` column to score against."
            if isinstance(table, OutputTable) and experiment.tests[test].blind:
                yield f"tables.{name}.tests: '{test}' is blind, so its lines are not shown."
            if table.kind == "noise-ratio" and test + CLEAN not in experiment.texts():
                yield f"tables.{name}.tests: '{test}' needs both a `clean` and a `noisy` column."
            if table.kind == "noise-kinds" and test + VARIANTS not in experiment.texts():
                yield f"tables.{name}.tests: '{test}' has no `variants`."
            if table.kind == "noise-rates" and test + NOISED not in experiment.texts():
                yield f"tables.{name}.tests: '{test}' has no `noise_rates`."


def analysis_mistakes(experiment: Experiment) -> Iterator[str]:
    texts = experiment.texts()
    for name, system in experiment.systems.items():
        for text in system.files if isinstance(system, Translations) else []:
            if text not in texts:
                yield f"systems.{name}.files: there is no text '{text}'; {suggest(text, texts)}"
    for name, claim in experiment.claims.items():
        for _, higher, lower in claim.comparisons():
            if higher == lower:
                yield f"claims.{name}.above: '{higher}' is compared with itself."
        for given, test in sorted(claim.cells()):
            if claim.metric != "runaway" and not experiment.references(test):
                yield f"claims.{name}.tests: '{test}' has no `target` column to score against."
            if not experiment.translates(given, test):
                yield f"claims.{name}: systems.{given}.files has no translation of '{test}'."
    for test in experiment.attention.lines:
        if experiment.tests[test].blind:
            yield f"attention.lines: '{test}' is blind, so its lines are not shown."
