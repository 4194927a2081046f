"""`noisymt.compare`, which the command calls too."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from langcodes import Language

from noisymt.api.comparison_report import with_findings, write
from noisymt.api.gathering import BySystem, File, Gatherer, Given, seeds_among
from noisymt.api.scores_given import scores_given
from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.corpora.named import as_name, fetch_test
from noisymt.evaluation import learnt
from noisymt.evaluation.audit import audit
from noisymt.evaluation.catalogue import error_in_name
from noisymt.evaluation.evaluate import evaluate
from noisymt.evaluation.identifying import main_language
from noisymt.evaluation.imported import direction_errors, imported
from noisymt.evaluation.results import Results
from noisymt.evaluation.slips import warn_if_unspaced
from noisymt.evaluation.test_set import TestSet
from noisymt.report import folder
from noisymt.text.language_names import code_of
from noisymt.text.languages import chosen_tokeniser


def compare(
    outputs: BySystem,
    *,
    source: Given | None = None,
    references: File | Sequence[Given] = (),
    clean_source: Given | None = None,
    clean_outputs: BySystem | None = None,
    clean_references: File | Sequence[Given] = (),
    labels: Given | None = None,
    documents: Given | None = None,
    seeds: bool = False,
    test: str | None = None,
    scores: Mapping[str, BySystem] | None = None,
    clean_scores: Mapping[str, BySystem] | None = None,
    lower_is_better: Iterable[str] = (),
    higher_is_better: Iterable[str] = (),
    metrics: Iterable[str] = (),
    name: str | None = None,
    language: str | None = None,
    tokeniser: str | None = None,
    mirror: File | None = None,
    out: File | None = None,
    as_is: bool = False,
) -> Results:
    """Returns `scores`, `significance`, `robustness` and `flags` as DataFrames, and `findings`.

    A text is a file's path or a list of lines. Outputs are files, a folder, or texts by system.
    With `out`, it also writes all that `noisymt compare` does. `as_is` scores faulty texts too.
    """
    scores, clean_scores = scores or {}, clean_scores or {}
    lower, higher = _listed(lower_is_better), _listed(higher_is_better)
    references, clean_references = _listed(references), _listed(clean_references)
    if bool(test) == (source is not None) or (test and (references or clean_source is not None)):
        raise InputError(
            "Give either a test's name, or a source with its references and clean source."
        )
    if clean_source is not None and clean_outputs is None and not clean_scores:
        raise InputError("A clean source needs the clean outputs too.")
    for unknown in clean_scores.keys() - scores:
        raise InputError(f"No scores called '{unknown}' are imported for the noisy outputs.")
    for error in filter(
        None, [*map(error_in_name, scores), *direction_errors(lower, higher, scores)]
    ):
        raise InputError(error)
    chosen_tokeniser(language, tokeniser)
    if out:
        folder.check(Path(out))

    gatherer, credit, is_blind = Gatherer(), "", False
    if test:
        fetched = fetch_test(test, Path(mirror) if mirror else None)
        credit, is_blind = fetched.credit, fetched.is_blind
        name, language = name or as_name(test), language or fetched.languages.target
        source, clean_source = fetched.source, fetched.clean_source
        references, labels = list(fetched.references), fetched.labels if labels is None else labels
        documents = fetched.documents if documents is None else documents
        clean_references = clean_references or _listed(fetched.clean_references)
    assert source is not None
    given = gatherer.source(source, f"the test {name}" if test else "the source")
    wanted = gatherer.references(references)
    texts = gatherer.outputs(outputs)
    test_set = TestSet(
        (name or gatherer.name()).replace("/", "-"),
        given,
        wanted,
        texts,
        seeds=seeds_among(texts) if seeds else {},
        clean_source=None
        if clean_source is None
        else gatherer.source(clean_source, "the clean source", is_clean=True),
        clean_outputs={} if clean_outputs is None else gatherer.clean_outputs(clean_outputs, texts),
        clean_references=gatherer.references(clean_references if wanted else [], is_clean=True),
        labels=None if labels is None else gatherer.labels(labels),
        documents=gatherer.documents(documents),
    )
    if out and Path(out) in [
        Path(f) for f in (clean_outputs, *_listed(outputs)) if isinstance(f, File)
    ]:
        raise InputError(f"{out} holds outputs; write the report to another folder.")

    faults = audit(gatherer.inputs, as_is, code_of(language or ""))
    line_scores = {}
    for metric in scores:
        # Clean scores may come without their outputs.
        of_clean = test_set.clean_outputs or {run: [] for run in texts}
        noisy = scores_given(gatherer, metric, scores[metric], texts)
        clean = scores_given(gatherer, metric, clean_scores.get(metric), of_clean)
        line_scores[metric] = imported(test_set, metric, noisy, clean, lower, higher)
    test_set = replace(test_set, faults=faults, line_scores=line_scores)
    test_set = _with_learnt_scores(_with_language(test_set, language, tokeniser), _listed(metrics))
    results = evaluate(test_set)
    if is_blind:
        results = replace(results.without_details(range(len(given))), is_blind=True)
    results = with_findings(results)
    if out:
        write(results, test_set, credit, Path(out))
    return results


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, File) else list(given)


def _with_language(test_set: TestSet, language: str | None, tokeniser: str | None) -> TestSet:
    translations = test_set.references or list(test_set.outputs.values())
    lines = [line for text in translations for line in text]
    if not language and (language := main_language(lines)):
        logger.info("The translations seem to be in %s.", Language.get(language).display_name())
    chosen = chosen_tokeniser(language, tokeniser)
    warn_if_unspaced(translations[0], chosen)
    return replace(test_set, tokeniser=chosen, language=code_of(language or ""))


def _with_learnt_scores(test_set: TestSet, requests: list[str]) -> TestSet:
    names = [*test_set.line_scores, *map(learnt.name_of, requests)]
    for request in requests:
        if names.count(name := learnt.name_of(request)) > 1:
            raise InputError(f"Two metrics would be called {name}; give only one.")
        learnt.check(request, bool(test_set.references))
    return learnt.with_learnt_scores(test_set, requests)
