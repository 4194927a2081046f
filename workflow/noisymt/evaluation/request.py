"""`noisymt.compare`, which the command calls too."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from langcodes import Language

from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.corpora.named import as_name, fetch_test
from noisymt.corpora.readers import require_one_order
from noisymt.evaluation import folder, learnt
from noisymt.evaluation.examine import examine
from noisymt.evaluation.gathering import BySystem, File, Gatherer, Given
from noisymt.evaluation.identifying import main_language
from noisymt.evaluation.material import Material
from noisymt.evaluation.output import Comparison, with_findings, write
from noisymt.metrics.inputs import warn_if_structured, warn_if_unspaced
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
    scores, clean_scores, lower = scores or {}, clean_scores or {}, _listed(lower_is_better)
    references, clean_references = _listed(references), _listed(clean_references)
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
        source, clean_source = fetched.source, fetched.clean_source
        references, labels = list(fetched.references), fetched.labels if labels is None else labels
        clean_references = clean_references or _listed(fetched.clean_references)
    assert source is not None
    given = gatherer.text(source, f"the test {name}" if test else "the source")
    wanted = [gatherer.text(r, f"reference {n}", "reference") for n, r in enumerate(references, 1)]
    texts = gatherer.outputs(outputs)
    material = Material((name or gatherer.name()).replace("/", "-"), given, wanted, texts)
    if clean_source is not None:
        material = replace(material, clean_source=gatherer.text(clean_source, "the clean source"))
    if clean_outputs is not None:
        material.clean_outputs.update(gatherer.clean_outputs(clean_outputs, texts))
    for reference in clean_references if wanted else []:
        material.clean_references.append(gatherer.text(reference, "a clean reference", "reference"))
    if labels is not None:
        material = replace(material, labels=gatherer.labels(labels))
    for metric, noisy in scores.items():
        sides = noisy, clean_scores.get(metric)
        material.line_scores[metric] = gatherer.line_scores(metric, *sides, texts, metric in lower)
    require_one_order(gatherer.files)
    if out and Path(out) in [
        Path(f) for f in (clean_outputs, *_listed(outputs)) if isinstance(f, File)
    ]:
        raise InputError(f"{out} holds outputs; write the report to another folder.")

    material = _with_language(material, language, tokeniser)
    _add_learnt_scores(material, _listed(metrics))
    found = with_findings(examine(material), material.test)
    if is_blind:
        found.flags["detail"] = ""
    if out:
        write(found, material, about, is_blind, Path(out))
    return found


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, File) else list(given)


def _with_language(material: Material, language: str | None, tokeniser: str | None) -> Material:
    translations = material.references or list(material.outputs.values())
    lines = [line for text in translations for line in text]
    if not language and (language := main_language(lines)):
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
