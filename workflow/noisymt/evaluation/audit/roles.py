"""Files in the wrong role: given twice, or in each other's places."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from statistics import median_low

import numpy as np

from noisymt.evaluation.audit.inputs import Fault, Input, Side
from noisymt.evaluation.audit.sketches import COPY_FROM
from noisymt.evaluation.resampling import Array

FEWEST_TO_COPY = 20  # Different lines. A system may well match fewer.
FEWEST_TO_JUDGE = 3
ONE_LANGUAGE_FROM = 0.5  # In mean likeness. A source is then being corrected, and not translated.
UNRELATED_BELOW = 0.15
NO_GAIN = 0.03
CROSSED_FROM = 0.1
SURE_FROM = 4  # Standard errors.


def role_faults(
    inputs: Sequence[Input], noisy: Side, clean: Side, language: str
) -> Iterator[Fault]:
    for side in (noisy, clean):
        yield from _given_twice(inputs, side)
    sources = [text for text in inputs if text.role == "source" and text.origin == "given"]
    if sources and len(sources[0].lines) >= FEWEST_TO_JUDGE:
        for side in (noisy, clean):
            for source, reference in product(sources, side.references):
                yield from _source_as_reference(source, reference, side.outputs)
        if noisy.references:
            yield from _swapped(sources[0], noisy.references[0], noisy.outputs, language)
    partners = {output.run: output for output in noisy.outputs}
    pairs = [(partners[text.run], text) for text in clean.outputs if text.origin == "given"]
    yield from _clean_and_noisy(pairs, noisy.source, clean.source)


def _given_twice(inputs: Sequence[Input], side: Side) -> Iterator[Fault]:
    """A lone output may be the reference, to check a score. Among others, it would win."""
    has_rivals = sum(text.role == "output" for text in inputs) > 1
    for output in (output for output in side.outputs if output.origin == "given"):
        for reference in side.references if has_rivals else []:
            if _is_same(output, reference):
                cause = f"it is given as an output, but it is a reference ({reference.name})"
                yield output.fault(cause, "Leave it out of the outputs")
        for source in (text for text in inputs if text.role == "source"):
            if _is_one_file(output, source):
                cause = "it is given as an output, but it is a source"
                yield output.fault(cause, "Leave it out, or give a copy of it as a baseline")


def _is_one_file(text: Input, other: Input) -> bool:
    return bool(text.file and other.file and text.file.is_same_as(other.file))


def _is_same(text: Input, other: Input) -> bool:
    is_a_copy = all(a.strip() == b.strip() for a, b in zip(text.lines, other.lines, strict=True))
    return _is_one_file(text, other) or (is_a_copy and len(set(text.lines)) >= FEWEST_TO_COPY)


def _source_as_reference(source: Input, reference: Input, outputs: list[Input]) -> Iterator[Fault]:
    """A text that is being corrected is like its reference too, but then so are the outputs."""
    between = _mean_likeness(source, reference)
    is_a_copy = _is_same(source, reference) and not reference.is_clean and not source.is_clean
    if is_a_copy or (
        between >= ONE_LANGUAGE_FROM and outputs and not _most_are_like(outputs, reference)
    ):
        cause = f"it is given as a reference, but it is a source ({source.name}), or much like it"
        yield reference.fault(cause, "Give the translation as the reference, and only so")


def _most_are_like(outputs: list[Input], reference: Input) -> bool:
    return median_low(_mean_likeness(output, reference) for output in outputs) >= UNRELATED_BELOW


def _swapped(
    source: Input, reference: Input, outputs: list[Input], language: str
) -> Iterator[Fault]:
    if (between := _mean_likeness(source, reference)) >= ONE_LANGUAGE_FROM:
        return
    if language:
        yield from _in_another_language(source, reference, outputs, language)
        return
    # A system that copies its source is like it too. One that translates a little gains on it.
    to_source = (_mean_likeness(output, source) for output in outputs)
    is_like_the_source = any(between + UNRELATED_BELOW < alike < COPY_FROM for alike in to_source)
    gains = (_mean_likeness(output, reference) - between for output in outputs)
    if is_like_the_source and max(gains) < NO_GAIN:
        cause = (
            f"it is given as the source, but the outputs are like it and unlike {reference.name}"
        )
        yield source.fault(cause, "Swap the source and the reference, or name the target language")


def _in_another_language(
    source: Input, reference: Input, outputs: list[Input], language: str
) -> Iterator[Fault]:
    from noisymt.evaluation.identifying import main_language  # Slow to import.

    if (found := main_language(reference.lines)) in ("", language):
        return
    if main_language(source.lines) == language:
        cause = f"it is given as the source, but is in the target language, unlike {reference.name}"
        yield source.fault(cause, "Swap the source and the reference")
    elif len(set(reference.lines)) >= FEWEST_TO_COPY and outputs:
        is_unlike = not any(
            _mean_likeness(text, reference) >= ONE_LANGUAGE_FROM for text in outputs
        )
        if is_unlike and all(main_language(output.lines) == language for output in outputs):
            cause = f"it seems to be in the language '{found}', and the outputs are in '{language}'"
            yield reference.fault(cause, "Give the reference in the target language")


def _clean_and_noisy(
    pairs: list[tuple[Input, Input]], source: Input | None, clean_source: Input | None
) -> Iterator[Fault]:
    """`pairs` has each run's noisy output and its clean one."""
    is_only_case = False  # A system that ignores case then rightly gives one output for both.
    if source and clean_source and clean_source is not source:
        is_only_case = "".join(source.lines).lower() == "".join(clean_source.lines).lower()
        if source.origin == "given" and _is_same(source, clean_source):
            cause = f"it is given as the clean source, but it is the noisy one, {source.name}"
            yield clean_source.fault(cause, "Give the corrected text")
        for noisy, clean in pairs:
            if _is_surely_positive(_crossing(noisy, clean, source, clean_source)):
                cause = f"it follows the clean source, and {clean.name} follows the noisy one"
                yield noisy.fault(cause, "Swap the two outputs, or the two sources")
    for noisy, clean in pairs:
        if _is_one_file(noisy, clean) or (_is_same(noisy, clean) and not is_only_case):
            cause = f"it is given as a clean output, but it is the noisy one, {noisy.name}"
            yield clean.fault(cause, "Give the translation of the clean source")
    for (noisy, clean), (other, its_clean) in combinations(pairs, 2):
        crossing = _crossing(clean, its_clean, noisy, other)
        if crossing.mean() >= CROSSED_FROM and _is_surely_positive(crossing):
            cause = f"it is like {other.name}, and {its_clean.name} is like {noisy.name}"
            yield clean.fault(cause, "Give each system's clean output under its own name")


def _crossing(first: Input, second: Input, of_first: Input, of_second: Input) -> Array:
    """On each line, how much better two texts fit each other's partners than their own."""
    lines = slice(None, None, len(first.lines) // 1000 + 1)

    def fit(text: Input, partner: Input) -> Array:
        return text.sketches.likeness(partner.sketches, lines, lines)

    crossed = fit(first, of_second) + fit(second, of_first)
    return np.asarray(crossed - fit(first, of_first) - fit(second, of_second))


def _is_surely_positive(values: Array) -> bool:
    is_enough = np.count_nonzero(values) >= FEWEST_TO_COPY
    return bool(is_enough and values.mean() * len(values) ** 0.5 > SURE_FROM * values.std())


def _mean_likeness(text: Input, other: Input) -> float:
    return float(text.sketches.likeness(other.sketches).mean())
