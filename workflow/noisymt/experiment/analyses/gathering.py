"""From an experiment's files to a TestSet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.lines import read_json, read_lines
from noisymt.corpora import store
from noisymt.corpora.test_sets import CLEAN, Subset
from noisymt.evaluation.audit import parted, within_limits
from noisymt.evaluation.counting import count_metric
from noisymt.evaluation.evaluate import evaluate
from noisymt.evaluation.imported import imported
from noisymt.evaluation.learnt import with_learnt_scores
from noisymt.evaluation.results import Results
from noisymt.evaluation.score_files import Scores
from noisymt.evaluation.slips import warn_if_unspaced
from noisymt.evaluation.test_set import TestSet, Text
from noisymt.experiment.analyses.jobs import Call
from noisymt.experiment.analyses.texts import references_of
from noisymt.experiment.study import Study
from noisymt.metrics import Statistics
from noisymt.text.language_names import code_of
from noisymt.text.languages import Languages

ByRun = dict[str, Path]


def test_set_call(
    study: Study,
    layout: Layout,
    text: str,
    runs: Mapping[str, list[str]],
    with_clean: Sequence[str] = (),
    unranked: Sequence[str] = (),
) -> Call:
    """Reads a test, or one of its other texts. `runs` are by system, as are the two lists."""
    files, subsets = {}, {}
    if test := study.tests.get(text):
        subsets = test.subsets
        if study.has_documents(text):
            files["documents"] = layout.documents(text)
        if runs and test.labels:
            files["labels"] = layout.labels(text)
        if with_clean and test.clean_reference:
            files["clean reference"] = layout.clean_reference(text)
    outputs: list[ByRun] = []
    scores: dict[str, list[ByRun]] = {}
    for side, (name, systems) in enumerate([(text, list(runs)), (text + CLEAN, with_clean)]):
        outputs.append({run: layout.translation(run, name) for s in systems for run in runs[s]})
        for run in outputs[side]:
            for metric in study.system(run).imported_metrics(name):
                scores.setdefault(metric, [{}, {}])[side][run] = layout.imported(run, name, metric)
    seeds = {system: names for system, names in runs.items() if len(names) > 1}
    return partial(
        read_test_set,
        *(layout.corpus(text), files, outputs, scores, subsets, study.languages),
        directions=[study.lower_is_better or [], study.higher_is_better or []],
        seeds=seeds,
        origins={system: study.origin(system) for system in seeds},
        unranked=list(unranked),
        is_estimated=bool(with_clean and study.estimators(text)),
    )


def read_test_set(
    corpus: Path,
    files: Mapping[str, Path],
    outputs: list[ByRun],
    scores: Mapping[str, list[ByRun]],
    subsets: Mapping[str, Subset],
    languages: Languages,
    directions: list[list[str]],
    **further: Any,
) -> TestSet:
    """`outputs`, and each metric of `scores`, have the noisy side and then the clean one.

    `directions` has the metrics for which lower is better, and then those for which higher is.
    `further` are the TestSet's `seeds`, `origins`, `unranked` and `is_estimated`.
    """
    texts = {name: list(read_lines(file)) for name, file in files.items()}
    source = list(within_limits(read_lines(store.source_file(corpus)), f"tests.{corpus.name}"))
    noisy, clean = map(_texts, outputs)
    chosen = {
        n: [at for at, line in enumerate(source) if s.holds(line)] for n, s in subsets.items()
    }
    for name, lines in chosen.items():
        if not lines:
            raise InputError(f"tests.{corpus.name}.subsets.{name}: no line of the test is in it.")
    test_set = TestSet(
        corpus.name,
        source,
        references_of(corpus),
        noisy,
        clean_source=list(read_lines(store.column_file(corpus, "clean"))) if clean else None,
        clean_outputs=clean,
        clean_references=parted(texts["clean reference"]) if "clean reference" in texts else [],
        documents=texts["documents"] if any(texts.get("documents", ())) else None,
        labels=texts.get("labels"),
        subsets=chosen,
        tokeniser=languages.target_tokeniser,
        language=code_of(languages.target),
        **further,
    )
    line_scores = {
        name: imported(test_set, name, _scores(of_noisy), _scores(of_clean), *directions)
        for name, (of_noisy, of_clean) in scores.items()
    }
    return replace(test_set, line_scores=line_scores)


def _texts(files: ByRun) -> dict[str, Text]:
    return {run: list(read_lines(file)) for run, file in files.items()}


def _scores(files: ByRun) -> dict[str, Scores]:
    return {run: Scores(*read_json(file)) for run, file in files.items()}


def evaluate_test(
    read: Call,
    audit: Call,
    with_clean_failures: bool,
    slow_metrics: list[str],
    learnt_metrics: list[str],
) -> Results:
    test_set = read()
    test_set = replace(test_set, faults=audit(test_set), slow_metrics=slow_metrics)
    if test_set.references:
        warn_if_unspaced(test_set.references[0], test_set.tokeniser)
    return evaluate(with_learnt_scores(test_set, learnt_metrics), with_clean_failures)


def count_text(read: Call, audit: Call, metric: str, learnt_metrics: list[str]) -> Statistics:
    audit(test_set := read())
    return count_metric(with_learnt_scores(test_set, learnt_metrics), metric)
