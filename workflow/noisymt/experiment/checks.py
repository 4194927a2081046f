"""Mistakes that span several sections of an experiment. Each kind and analysis adds its own."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from noisymt.core.errors import suggest
from noisymt.core.layout import Layout
from noisymt.core.paths import shipped
from noisymt.core.safe_yaml import MAX_DEPTH
from noisymt.experiment import learnt_noise, usage
from noisymt.experiment.analyses.published import published_figures
from noisymt.experiment.schema import Experiment
from noisymt.experiment.study import COPY_SOURCE, REPLICA, SECTIONS, Node
from noisymt.systems.base import NORMALISING, Runnable
from noisymt.text.language_names import code_of, error_in
from noisymt.text.languages import missing_package
from noisymt.text.slang import read_slang

MAX_PARTS = 1000


def first_error(experiment: Experiment) -> str | None:
    """Runs the checks in order, because each relies on those before it."""
    for check in (
        _reserved_names,
        _unknown_names,
        _cycles,
        _long_chains,
        usage.corpus_errors,
        _system_errors,
        usage.fill_errors,
        _analysis_errors,
        _missing_files,
        usage.reading_errors,
        learnt_noise.errors_in,
        _language_errors,
    ):
        for error in check(experiment):
            return error
    return None


def _reserved_names(experiment: Experiment) -> Iterator[str]:
    for name in experiment.systems:
        if name == COPY_SOURCE:
            yield f"systems.{name}: this name is kept for the untranslated source."
        if name in ("source", "reference"):
            yield f"systems.{name}: a report gives this name to the test's own text."
        if experiment.seeds > 1 and REPLICA.fullmatch(name):
            yield f"systems.{name}: with several `seeds`, such names are kept for their systems."
    for analysis in experiment.built_in_analyses():
        if analysis.name in experiment.tables:
            yield f"tables.{analysis.name}: every report has a table of this name; choose another."


def _unknown_names(experiment: Experiment) -> Iterator[str]:
    systems, printed = experiment.systems.items(), published_figures()
    attending = [name for name, s in systems if s.has_attention and not s.is_reverse()]
    declared: dict[str, Iterable[str]] = {
        "source": experiment.sources,
        "corpus": experiment.corpora,
        "clean corpus": experiment.corpora,
        "noisy corpus": experiment.corpora,
        "noise source": experiment.sources,
        "test": experiment.tests,
        "vocabulary": experiment.vocabularies,
        "system": [*experiment.systems, COPY_SOURCE],
        "trained system": [name for name, system in systems if isinstance(system, Runnable)],
        NORMALISING: [name for name, system in systems if system.normalises],
        "system that is neural, forward and trained here": attending,
        "test or subset": experiment.with_subsets(experiment.tests),
        "table": experiment.tables,
        "system or corpus": [*experiment.systems, *experiment.corpora],
        "published name": sorted({*printed["system"], *printed["corpus"]} - {""}),
        "published table": sorted({*(printed["paper"] + " table " + printed["table"])}),
    }
    # A comparison comes first, so that the corpora that it makes are not blamed for its mistake.
    for key, sort, name in sorted(experiment.mentions(), key=lambda m: m[0] != "comparison.train"):
        if sort == NORMALISING and name in experiment.systems and name not in declared[sort]:
            yield (
                f"{key}: '{name}' translates; name a system that has `kind: normaliser` or "
                "`task: normalise`."
            )
        if name not in declared[sort]:
            yield f"{key}: there is no {sort} '{name}'; {suggest(name, declared[sort])}"
        reported = sort == "system" and key.startswith(("tables", "claims", "targets"))
        if reported and experiment.system(name).is_reverse():
            yield f"{key}: '{name}' translates in reverse, so no test can score it."
        if reported and experiment.system(name).normalises:
            yield f"{key}: '{name}' is a normaliser; name a system that has it as its `normaliser`."
    if experiment.comparison and (train := experiment.comparison.train) in experiment.tests:
        yield f"comparison.train: '{train}' is a test; train on other text than you test on."


def _cycles(experiment: Experiment) -> Iterator[str]:
    try:
        TopologicalSorter(experiment.needs()).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        names = " needs ".join(name for _, name in cycle)
        sort, name = cycle[0]
        yield f"{SECTIONS[sort]}.{name}: it depends on itself ({names})."


def _long_chains(experiment: Experiment) -> Iterator[str]:
    """Other code follows every chain, and forty corpora that each double the last have 2**40."""
    needs = experiment.needs()
    steps: dict[Node, int] = {}
    parts: dict[str, int] = {}
    for node in TopologicalSorter(needs).static_order():
        (sort, name), key = node, f"{SECTIONS[node[0]]}.{node[1]}"
        steps[node] = max((1 + steps[needed] for needed in needs.get(node, [])), default=0)
        if steps[node] > MAX_DEPTH:
            yield f"{key}: it is made in more than the limit of {MAX_DEPTH} steps."
        if sort == "corpus":
            parts[name] = sum(1 + parts[part] for part in experiment.corpora[name].parts())
            if parts[name] > MAX_PARTS:
                yield f"{key}: with their own parts, it has over the limit of {MAX_PARTS:,} parts."


def _system_errors(experiment: Experiment) -> Iterator[str]:
    for name, system in experiment.systems.items():
        yield from system.validation_errors(f"systems.{name}", experiment)
        if system.is_reverse() and experiment.normaliser_of(name):
            yield f"systems.{name}.normaliser: a reverse system does not read the source language."


def _analysis_errors(experiment: Experiment) -> Iterator[str]:
    view = experiment.view(Layout(Path()))
    declared = [(f"tables.{name}", table) for name, table in experiment.tables.items()]
    for key, analysis in [*declared, *(("", analysis) for analysis in view.built_in)]:
        yield from analysis.validation_errors(key, view)


def _missing_files(experiment: Experiment) -> Iterator[str]:
    if experiment.slang and not experiment.slang.is_file():
        names = " and ".join(shipped("slang"))
        yield f"slang: there is no file {experiment.slang}, and only {names} are shipped."
    for name, source in experiment.sources.items():
        if source.path and not source.path.is_file():
            yield (
                f"sources.{name}.path: there is no file {source.path}; "
                "give its path from the experiment file's folder."
            )


def _language_errors(experiment: Experiment) -> Iterator[str]:
    languages = experiment.languages
    for key, language in {"source": languages.source, "target": languages.target}.items():
        if error := error_in(language):
            yield f"languages.{key}: {error}"
    for tokeniser in (languages.target_tokeniser, languages.source_tokeniser):
        if advice := missing_package(tokeniser):
            yield f"languages: {advice}."
    slang_language = read_slang(experiment.slang).language
    if len({code_of(slang_language), code_of(languages.source)} - {""}) > 1:
        yield (
            f"slang: it is for {slang_language}, but the source is {languages.source}; "
            "delete this key."
        )
