"""`noisymt.compare`, which the command calls too."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from langcodes import Language

from noisymt.comparison import folder, learnt
from noisymt.comparison.examine import examine
from noisymt.comparison.gathering import BySystem, File, Gatherer, Given, stem
from noisymt.comparison.identifying import main_language
from noisymt.comparison.material import Material
from noisymt.comparison.output import Comparison, with_findings, write
from noisymt.corpora.named import as_name, fetch_test
from noisymt.errors import InputError
from noisymt.language_names import code_of
from noisymt.languages import chosen_tokeniser
from noisymt.metrics.inputs import warn_if_structured, warn_if_unspaced
from noisymt.progress import logger


def compare(
    outputs: BySystem,
    *,
    source: Given | None = None,
    references: File | Sequence[Given] = (),
    clean_source: Given | None = None,
    clean_outputs: BySystem | None = None,
    labels: Given | None = None,
    test: str | None = None,
    scores: Mapping[str, BySystem] | None = None,
    clean_scores: Mapping[str, BySystem] | None = None,
    lower_is_better: Iterable[str] = (),
    metrics: Iterable[str] = (),
    name: str | None = None,
    language: str | None = None,
    tokeniser: str | None = None,
    mirror: File | None = None,
    out: File | None = None,
) -> Comparison:
    """Returns `scores`, `significance`, `robustness` and `flags` as DataFrames, and `findings`.

    A text is a file's path or a list of lines. Outputs are files, a folder, or texts by system.
    With `out`, it also writes all that `noisymt compare` does.
    """
    scores, clean_scores, lower, metrics = (
        dict(scores or {}),
        dict(clean_scores or {}),
        {*lower_is_better},
        list(metrics),
    )
    references = [references] if isinstance(references, File) else list(references)
    if bool(test) == (source is not None) or (test and (references or clean_source is not None)):
        raise InputError(
            "Give either a test's name, or a source with its references and clean source."
        )
    if clean_source is not None and clean_outputs is None and not clean_scores:
        raise InputError("A clean source needs the clean outputs too.")
    for unknown in {*clean_scores, *lower}.difference(scores):
        raise InputError(f"No scores called '{unknown}' are imported for the noisy outputs.")
    chosen_tokeniser(language, tokeniser)
    if out:
        folder.check(Path(out))

    gatherer, about, is_blind = Gatherer(), {}, False
    if test:
        fetched = fetch_test(test, Path(mirror) if mirror else None)
        about, is_blind = {"test": fetched.credit}, fetched.is_blind
        name, language = name or as_name(test), language or fetched.languages.target
        source, references, clean_source = (
            fetched.source,
            list(fetched.references),
            fetched.clean_source,
        )
        labels = fetched.labels if labels is None else labels
    given = gatherer.text(
        [] if source is None else source, f"the test {name}" if test else "the source"
    )
    material = Material(
        test=(
            name or next((stem(f.path) for f in gatherer.files if stem(f.path) != "-"), "test")
        ).replace("/", "-"),
        source=given,
        references=[
            gatherer.text(own, f"reference {n}", "reference") for n, own in enumerate(references, 1)
        ],
        outputs=(texts := gatherer.outputs(outputs)),
        clean_source=None
        if clean_source is None
        else gatherer.text(clean_source, "the clean source"),
        clean_outputs={} if clean_outputs is None else gatherer.clean_outputs(clean_outputs, texts),
        labels=None if labels is None else gatherer.text(labels, "the labels"),
        line_scores={
            n: gatherer.line_scores(n, own, clean_scores.get(n), texts, n in lower)
            for n, own in scores.items()
        },
    )
    gatherer.require_one_order()
    material = _with_language(material, language, tokeniser)
    _add_learnt_scores(material, metrics)
    found = with_findings(examine(material), material.test)
    if out:
        write(found, material, about, is_blind, Path(out))
    return found


def _with_language(material: Material, language: str | None, tokeniser: str | None) -> Material:
    translations = material.references or list(material.outputs.values())
    if not language and (
        language := main_language([line for text in translations for line in text])
    ):
        logger.info("The translations seem to be in %s.", Language.get(language).display_name())
    chosen = chosen_tokeniser(language, tokeniser)
    warn_if_unspaced(translations[0], chosen)
    for system, text in material.outputs.items():
        warn_if_structured(system, text)
    return replace(material, tokeniser=chosen, language=code_of(language or ""))


def _add_learnt_scores(material: Material, requests: list[str]) -> None:
    names = [*material.line_scores, *(request.partition("=")[0] for request in requests)]
    for request in requests:
        if names.count(name := request.partition("=")[0]) > 1:
            raise InputError(f"Two metrics would be called {name}; give only one.")
        learnt.check(request, bool(material.references))
    material.line_scores.update(learnt.learnt_scores(request, material) for request in requests)
