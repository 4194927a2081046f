"""All the analyses of one test."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from noisymt.core.background import in_background
from noisymt.evaluation.drops import Counted, drop_tests, drops, label_costs
from noisymt.evaluation.flags import flags, is_unanswered
from noisymt.evaluation.frames import ANSWERED, CLEAN, DROP, OF_A_LINE, UNANSWERED, Frames
from noisymt.evaluation.labels import labelled_lines
from noisymt.evaluation.line_scores import Mean
from noisymt.evaluation.material import Material
from noisymt.evaluation.shifts import shifts
from noisymt.metrics import Bleu, Statistics, count, count_all, metrics
from noisymt.metrics.statistics import FEWEST_GROUPS, holm, p_values, resampled_scores
from noisymt.text.spans import SPAN_KINDS

Row = tuple[Any, ...]


def examine(material: Material) -> Frames:
    test, size = material.test, len(material.source)
    labelled = labelled_lines(material)
    meanwhile = in_background(
        lambda: (
            _counted(material, is_clean=True),
            _consistency(material),
            [*_clean_rates(material)],
            [*shifts(material)],
        )
    )
    counted = _counted(material, is_clean=False)
    every = {(s, name): own for s, by_name in counted.items() for name, own in by_name.items()}
    noisy = {key: own for key, own in every.items() if own.metric.is_quality}
    places = {system: at for at, system in enumerate(material.outputs)}
    found = sorted(flags(material, counted), key=lambda row: places[row[0]])
    flagged = [(system, test, line, flag, detail) for system, line, flag, detail in found]
    unanswered = {line - 1 for _, _, line, flag, _ in flagged if flag in UNANSWERED}
    answered = [at for at in range(size) if at not in unanswered]

    twins, consistency, clean_rates, shifted = meanwhile()
    clean = {(s, m): own for s in twins for m, own in twins[s].items() if (s, m) in noisy}

    scores = [*_scores(test, every | consistency), *_rates(material, counted, flagged)]
    scores += [*_scores(test + CLEAN, clean), *clean_rates]
    scores += _scores(test + ANSWERED, _of_lines(noisy, answered)) if answered else []
    for label, lines in [] if clean else labelled.items():
        scores += _scores(f"{test}/{label}", _of_lines(noisy, lines))
    robustness, tested = _robustness(test, clean, noisy, labelled)
    return Frames.of_rows(
        scores=scores,
        significance=[*_significance(test, noisy), *tested],
        robustness=robustness,
        flags=flagged,
        shifts=[(s, test + CLEAN * is_clean, *shift) for s, is_clean, shift in shifted],
        tests=[(test, size, len(answered), material.labels is None)],
    )


def _counted(material: Material, is_clean: bool) -> dict[str, dict[str, Statistics]]:
    """Every metric of each noisy output, or the metrics of quality of each clean one."""
    usable = [
        metric(material.tokeniser, material.language)
        for metric in metrics().values()
        if (material.references or not metric.needs_references)
        and (metric.is_quality or not is_clean)
    ]
    source, outputs, references = material.side(is_clean)
    found = count_all(usable, list(outputs.values()), references, source) if outputs else []
    counted = dict(zip(outputs, found, strict=True))
    for name, scores in material.line_scores.items():
        mean = Mean(name, scores)
        for system, values in (scores.clean if is_clean else scores.noisy).items():
            counted.setdefault(system, {})[name] = mean.counted(values)
    return counted


def _consistency(material: Material) -> dict[tuple[str, str], Statistics]:
    bleu = Bleu(material.tokeniser)
    return {
        (system, "consistency"): count(bleu, material.outputs[system], [clean])
        for system, clean in material.clean_outputs.items()
    }


def _of_lines(counted: Counted, lines: Sequence[int]) -> Counted:
    return {key: own.of_lines(lines) for key, own in counted.items()}


def _scores(test: str, counted: Counted) -> Iterator[Row]:
    quality = {key: own for key, own in counted.items() if own.metric.is_quality}
    resamples = dict(zip(quality, resampled_scores(list(quality.values())), strict=True))
    for key, own in counted.items():
        value, signature, low, high = (
            own.score_by(resamples[key]) if key in quality else own.score()
        )
        if len(own.rows) < FEWEST_GROUPS:
            low = high = None
        if not math.isnan(value):
            yield key[0], test, key[1], value, low, high, signature


def _rates(
    material: Material, counted: Mapping[str, Mapping[str, Statistics]], flagged: list[Row]
) -> Iterator[Row]:
    """The percentage of lines with each flag, and how many spans of each kind the source has."""
    found = Counter((system, flag) for system, _, _, flag, _ in flagged)
    for system, own in counted.items():
        values = {f"flagged-{f}": 100 * found[system, f] / len(material.source) for f in OF_A_LINE}
        values |= {kind: own[f"{kind}-kept"].rows[:, 1].sum() for kind in SPAN_KINDS}
        yield from ((system, material.test, *pair, None, None, "") for pair in values.items())


def _clean_rates(material: Material) -> Iterator[Row]:
    """A clean output with no answer makes its system's drop too small."""
    source, outputs, references = material.side(is_clean=True)
    for system, output in outputs.items():
        lines = zip(source, output, *references, strict=True)
        share = 100 * sum(is_unanswered(*line) for line in lines) / len(source)
        yield system, material.test + CLEAN, "unanswered", share, None, None, ""


def _significance(test: str, counted: Counted) -> Iterator[Row]:
    """By each metric, the best system is tested against every other, and each against the next."""
    for metric in dict.fromkeys(name for _, name in counted):
        own = {system: found for (system, name), found in counted.items() if name == metric}
        values = {system: found.value() for system, found in own.items()}
        is_higher_better = next(iter(own.values())).metric.better == "higher"
        best, *rest = sorted(values, key=values.__getitem__, reverse=is_higher_better)
        pairs = [*((best, other) for other in rest), *pairwise(rest)]
        chances = p_values([(own[first], own[second]) for first, second in pairs])
        for (first, second), p, p_holm in zip(pairs, chances, holm(chances), strict=True):
            yield test, metric, first, second, values[first] - values[second], p, p_holm


def _robustness(
    test: str, clean: Counted, noisy: Counted, labelled: Mapping[str, list[int]]
) -> tuple[list[Row], list[Row]]:
    """Each drop, on the whole test and by label; and the tests of whether two drops differ."""
    if not clean:
        return [], []
    whole, size = drops(clean, noisy), len(next(iter(clean.values())).rows)
    costs = {key: label_costs(clean[key], noisy[key], labelled) for key in clean}
    rows = []
    for label, lines in [("", range(size)), *labelled.items()]:
        found = drops(_of_lines(clean, lines), _of_lines(noisy, lines)) if label else whole
        for (system, metric), drop in found.items():
            cost = costs[system, metric].get(label, [None] * 3)
            name = f"{test}/{label}" if label else test
            rows.append((system, name, metric, *drop[:3], *drop.interval(), len(lines), *cost))
    tested = []
    for metric in dict.fromkeys(name for _, name in clean):
        own = {system: drop for (system, name), drop in whole.items() if name == metric}
        tested += [(test, metric + DROP, *row) for row in drop_tests(own, size)]
    return rows, tested
