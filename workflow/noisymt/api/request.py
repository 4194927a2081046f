"""What a user asks `compare` for, and the audited test set that comes of it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from langcodes import Language

from noisymt.api.functions import Function, scores_by
from noisymt.api.gathering import BySystem, File, Gatherer, Given, seeds_among
from noisymt.api.scores_given import scores_given
from noisymt.core.background import in_background
from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.corpora.named import Slice, as_name, fetch_test
from noisymt.evaluation import learnt
from noisymt.evaluation.audit import audit
from noisymt.evaluation.catalogue import error_in_name
from noisymt.evaluation.identifying import main_language
from noisymt.evaluation.imported import direction_errors, imported
from noisymt.evaluation.slips import warn_if_unspaced
from noisymt.evaluation.test_set import LineScores, TestSet
from noisymt.metrics import slow_metrics
from noisymt.metrics.bleu import bleu_scorer
from noisymt.text.language_names import code_of
from noisymt.text.languages import chosen_tokeniser


@dataclass(frozen=True)
class Request:
    """The arguments of `compare` for one test."""

    outputs: BySystem
    source: Given | None = None
    references: Sequence[Given] = ()
    clean_source: Given | None = None
    clean_outputs: BySystem | None = None
    clean_references: Sequence[Given] = ()
    estimated: bool = False
    labels: Given | None = None
    documents: Given | None = None
    seeds: bool = False
    test: str | None = None
    scores: Mapping[str, BySystem] = field(default_factory=dict)
    clean_scores: Mapping[str, BySystem] = field(default_factory=dict)
    lower_is_better: Sequence[str] = ()
    higher_is_better: Sequence[str] = ()
    metrics: Sequence[str] = ()
    functions: Mapping[str, Function] = field(default_factory=dict)
    name: str | None = None
    language: str | None = None
    tokeniser: str | None = None
    mirror: File | None = None
    as_is: bool = False

    def check(self) -> None:
        """Before any file is read."""
        has_own_texts = self.references or self.clean_source is not None
        if bool(self.test) == (self.source is not None) or (self.test and has_own_texts):
            raise InputError(
                "Give either a test's name, or a source with its references and clean source."
            )
        if self.clean_source is not None and self.clean_outputs is None and not self.clean_scores:
            raise InputError("A clean source needs the clean outputs too.")
        if self.estimated and self.clean_outputs is None and not self.clean_scores:
            raise InputError("There are no clean outputs, so no drop can be marked as an estimate.")
        for unknown in self.clean_scores.keys() - self.scores:
            raise InputError(f"No scores called '{unknown}' are imported for the noisy outputs.")
        own = [*self.scores, *self.functions]
        for error in filter(None, map(error_in_name, own)):
            raise InputError(error)
        for error in direction_errors(self.lower_is_better, self.higher_is_better, own):
            raise InputError(error)
        names = [*own, *map(learnt.name_of, self.metrics)]
        for name in (name for name in names if names.count(name) > 1):
            raise InputError(f"Two metrics would be called {name}; give only one.")
        bleu_scorer(chosen_tokeniser(self.language, self.tokeniser))  # It may need a download.


class Gathered(NamedTuple):
    test_set: TestSet
    files: list[Path]  # All that was read.
    credit: str = ""  # Who made the test, if that is known.
    is_blind: bool = False
    withheld: Collection[int] = ()  # Lines that share text with a blind test.
    output_files: Mapping[str, str] = {}  # By run.


def gather(request: Request, meanwhile: Callable[[], None] = lambda: None) -> Gathered:
    """It calls `meanwhile` while another process may be auditing the texts."""
    if not request.test:
        return _gather_texts(request, "the source", meanwhile)
    fetched = fetch_test(request.test, Path(request.mirror) if request.mirror else None)
    request = replace(
        request,
        name=request.name or as_name(request.test),
        language=request.language or fetched.languages.target,
        source=fetched.source,
        references=fetched.references,
        clean_source=fetched.clean_source,
        clean_references=request.clean_references or fetched.clean_references,
        labels=fetched.labels if request.labels is None else request.labels,
        documents=fetched.documents if request.documents is None else request.documents,
    )
    gathered = _gather_texts(request, f"the test {request.name}", meanwhile, fetched.part)
    gathered.files.extend(fetched.files)
    return gathered._replace(credit=fetched.credit, is_blind=fetched.is_blind)


def _gather_texts(
    request: Request, source_name: str, meanwhile: Callable[[], None], part: Slice | None = None
) -> Gathered:
    assert request.source is not None
    gatherer = Gatherer(part=part)
    source = gatherer.source(request.source, source_name)
    references = gatherer.references(request.references)
    outputs, clean_source, clean_outputs = gatherer.outputs(request.outputs), None, {}
    if request.clean_source is not None:
        clean_source = gatherer.source(request.clean_source, "the clean source", is_clean=True)
    if request.clean_outputs is not None:
        clean_outputs = gatherer.clean_outputs(request.clean_outputs, outputs)
    seeds = seeds_among(outputs) if request.seeds else {}
    clean_references = gatherer.references(request.clean_references if references else [], True)
    labels = None if request.labels is None else gatherer.labels(request.labels)
    documents = gatherer.documents(request.documents)
    faults = in_background(audit, gatherer.inputs, request.as_is, code_of(request.language or ""))
    translations = references or [*outputs.values()]
    language = request.language or main_language([*chain(*translations)])
    meanwhile()
    test_set = TestSet(
        (request.name or gatherer.name()).replace("/", "-"),
        source,
        references,
        outputs,
        seeds=seeds,
        clean_source=clean_source,
        clean_outputs=clean_outputs,
        clean_references=clean_references,
        is_estimated=request.estimated,
        labels=labels,
        documents=documents,
        faults=faults(),
    )
    scores = {name: _imported(name, request, test_set, gatherer) for name in request.scores}
    test_set = _with_language(replace(test_set, line_scores=scores), request, language)
    files = {t.run: t.name for t in gatherer.inputs if t.run and t.file and not t.is_clean}
    return Gathered(_with_further_metrics(test_set, request), gatherer.paths, output_files=files)


def _imported(name: str, request: Request, test_set: TestSet, gatherer: Gatherer) -> LineScores:
    # Clean scores may come without their outputs.
    clean_outputs = test_set.clean_outputs or {run: [] for run in test_set.outputs}
    noisy = scores_given(gatherer, name, request.scores[name], test_set.outputs)
    clean = scores_given(gatherer, name, request.clean_scores.get(name), clean_outputs)
    return imported(test_set, name, noisy, clean, request.lower_is_better, request.higher_is_better)


def _with_language(test_set: TestSet, request: Request, language: str) -> TestSet:
    translations = test_set.references or [*test_set.outputs.values()]
    if language and not request.language:
        logger.info("The translations seem to be in %s.", Language.get(language).display_name())
    chosen = chosen_tokeniser(language, request.tokeniser)
    warn_if_unspaced(translations[0], chosen)
    return replace(test_set, tokeniser=chosen, language=code_of(language))


def _with_further_metrics(test_set: TestSet, request: Request) -> TestSet:
    for asked in request.metrics:
        learnt.check(asked, bool(test_set.references))
    scores = dict(test_set.line_scores)
    directions = request.lower_is_better, request.higher_is_better
    for name, function in request.functions.items():
        noisy, clean = scores_by(name, function, [test_set, test_set.clean()])
        scores[name] = imported(test_set, name, noisy, clean, *directions, origin="function")
    slow = [name for name in request.metrics if name in slow_metrics()]
    test_set = replace(test_set, line_scores=scores, slow_metrics=slow)
    return learnt.with_learnt_scores(test_set, learnt.among(request.metrics))
