"""Imported scores: whether all are of one metric, on one scale, and which way is better."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import product
from statistics import fmean, median
from typing import Literal

import numpy as np

from noisymt.core.errors import InputError
from noisymt.evaluation.audit.roles import FEWEST_TO_COPY
from noisymt.evaluation.audit.sketches import Sketches
from noisymt.evaluation.line_scores import IN_PERCENT, LARGEST_FRACTION
from noisymt.evaluation.score_files import Scores
from noisymt.evaluation.test_set import LineScores, TestSet

Direction = Literal["higher", "lower"]
ByRun = Mapping[str, Scores]

# The first pattern that a name holds says which metric it is. MQM is given in both directions.
_METRICS: dict[str, Direction | None] = {
    "kiwi|comet.?qe": "higher",
    "xcomet": "higher",
    "comet": "higher",
    "bert.?score": "higher",
    "bleurt": "higher",
    "metricx": "lower",
    "mqm": None,
    "bleu": "higher",
    "chrf": "higher",
    "meteor": "higher",
    "(?<![a-z])(esa|da|sqm)(?![a-z])": "higher",
    "(?<![a-z])(h?t|w|c)er(?![a-z])": "lower",
}
_RATES = {"ter": "word", "wer": "word", "cer": "character"}  # Of the reference.
FAR_LARGER_FROM = 10
AGREEING_FROM = 0.2  # The correlation, over lines, of an unknown metric with likeness.
SURE_FROM = 4  # Standard errors.


def direction_errors(
    lower: Collection[str], higher: Collection[str], imported: Collection[str]
) -> Iterator[str]:
    for key, names in (("lower_is_better", lower), ("higher_is_better", higher)):
        for name in (name for name in names if name not in imported):
            yield f"{key}: no scores called '{name}' are imported."
    for name in (name for name in lower if name in higher):
        yield f"higher_is_better: lower_is_better has '{name}' too; keep it in one."


def imported(
    test_set: TestSet,
    name: str,
    noisy: ByRun,
    clean: ByRun,
    lower_is_better: Collection[str],
    higher_is_better: Collection[str],
    *,
    origin: str = "imported",
) -> LineScores:
    """A system may lack the scores of some lines, or of all."""
    _require_the_same_lines(test_set, noisy, clean)
    given = noisy or clean
    noisy, clean = ({run: s for run, s in side.items() if s.rated} for side in (noisy, clean))
    if not (every := [*noisy.values(), *clean.values()]):
        raise InputError(f"{next(iter(given.values())).origin}: no line has any {name} score.")
    key = _one_key(name, every)
    _require_one_scale(name, every)
    _require_real_scores(name, noisy, clean)
    if name in lower_is_better or name in higher_is_better:
        is_lower_better = name in lower_is_better
        _require_possible(name, is_lower_better, every)
    else:
        side = (noisy, test_set) if noisy else (clean, test_set.clean())
        is_lower_better = _direction(name, key, *side) == "lower"
    return LineScores(
        {run: scores.values for run, scores in noisy.items()},
        {run: scores.values for run, scores in clean.items()},
        f"{origin}:{name}|key:{key}" if key else f"{origin}:{name}",
        is_lower_better,
        _RATES.get(name.casefold(), "") if test_set.references else "",
    )


def _require_the_same_lines(test_set: TestSet, *sides: ByRun) -> None:
    """Or the spread between a system's seeds would be that between samples."""
    for side, (system, runs) in product(sides, test_set.seeds.items()):
        lines = [np.flatnonzero(np.isfinite(side[r].values if r in side else [])) for r in runs]
        for run, rated in zip(runs, lines, strict=True):
            if not np.array_equal(rated, lines[0]):
                place = (side.get(run) or side[runs[0]]).origin
                raise InputError(
                    f"{place}: {runs[0]} and {run} are not scored on the same lines; give every "
                    f"seed of {system} scores for the same lines, or give none any."
                )


def _known_as(name: str) -> str:
    return next((pattern for pattern in _METRICS if re.search(pattern, name.casefold())), "")


def _one_key(name: str, every: list[Scores]) -> str:
    keyed = list({scores.key.casefold(): scores for scores in every if scores.key}.values())
    if len(keyed) > 1:
        raise InputError(
            f"{keyed[0].origin} has '{keyed[0].key}' but {keyed[1].origin} has '{keyed[1].key}'; "
            f"import as {name} the scores of one metric only."
        )
    if keyed and len({_known_as(name), _known_as(keyed[0].key)} - {""}) > 1:
        raise InputError(
            f"{keyed[0].origin}: it has '{keyed[0].key}', which is not {name}; import it under "
            "its own name."
        )
    return keyed[0].key if keyed else ""


def _require_one_scale(name: str, every: list[Scores]) -> None:
    by_scale = {max(map(abs, scores.rated)) <= LARGEST_FRACTION: scores for scores in every}
    is_far_larger = False in by_scale and median(by_scale[False].rated) > FAR_LARGER_FROM
    may_be_small = _counts_errors(name) and name.casefold() not in _RATES  # As MetricX may.
    if len(by_scale) > 1 and (IN_PERCENT.search(name) or (is_far_larger and not may_be_small)):
        raise InputError(
            f"{name}: {by_scale[True].origin} has fractions but {by_scale[False].origin} has "
            "percentages; give all its scores on one scale."
        )
    by_sign = {fmean(scores.rated) < 0: scores for scores in every if any(scores.rated)}
    if _counts_errors(name) and len(by_sign) > 1:
        raise InputError(
            f"{name}: {by_sign[True].origin} is negated but {by_sign[False].origin} is not; give "
            "all its scores with one sign."
        )


def _require_real_scores(name: str, noisy: ByRun, clean: ByRun) -> None:
    for scores in [*noisy.values(), *clean.values()] if IN_PERCENT.search(name) else []:
        if scores.values.count(-1) > 1:
            raise InputError(
                f"{scores.origin}, line {scores.values.index(-1) + 1}: -1 seems to stand for a "
                "line that has no score; leave such lines blank."
            )
    are_the_same = bool(clean) and all(
        r in noisy and noisy[r].rated == s.rated for r, s in clean.items()
    )
    if are_the_same and any(len(set(scores.rated)) >= FEWEST_TO_COPY for scores in clean.values()):
        raise InputError(
            f"{next(iter(clean.values())).origin}: these clean scores are the noisy ones; give "
            "those of the clean outputs."
        )


def _counts_errors(name: str) -> bool:
    return _METRICS.get(_known_as(name), "higher") != "higher"


def _are_negated(name: str, every: Collection[Scores]) -> bool:
    """WMT publishes counts of errors so, to make higher better for every metric."""
    return _counts_errors(name) and any(fmean(scores.rated) < 0 for scores in every)


def _require_possible(name: str, is_lower_better: bool, every: list[Scores]) -> None:
    if is_lower_better and _are_negated(name, every):
        raise InputError(
            f"{every[0].origin}: these {name} scores are negated, so higher is better; do not say "
            "that lower is."
        )


def _direction(name: str, key: str, noisy: ByRun, test_set: TestSet) -> Direction:
    """A name that is not known needs values that plainly rise with quality."""
    known = name if _known_as(name) else key
    if _are_negated(known, noisy.values()):
        return "higher"
    direction, agreement = _METRICS.get(_known_as(known)), _agreement(noisy, test_set)
    if direction and direction == (agreement or direction):
        return direction
    if not direction and agreement == "higher":
        return agreement
    cause = (
        f"a {direction} {name} is usually better, but these scores go the other way"
        if direction
        else f"neither the name {name} nor its values settle which way is better"
    )
    raise InputError(
        f"{next(iter(noisy.values())).origin}: {cause}; give --higher-is-better {name} or "
        f"--lower-is-better {name}, or the key of that name in Python or in an experiment."
    )


def _agreement(noisy: ByRun, test_set: TestSet) -> Direction | None:
    """Which scores go with outputs that are like their reference, if that is plain."""
    if not (test_set.references and test_set.outputs):
        return None
    reference = Sketches(test_set.references[0])
    values = np.concatenate([scores.values for scores in noisy.values()])
    alike = np.concatenate([Sketches(test_set.outputs[run]).likeness(reference) for run in noisy])
    is_rated = np.isfinite(values)
    lines = is_rated.reshape(len(noisy), -1).any(axis=0).sum()
    values, alike = values[is_rated], alike[is_rated]
    if not (values.std() and alike.std()):
        return None
    correlation = np.corrcoef(values, alike)[0, 1]
    if abs(correlation) < max(AGREEING_FROM, SURE_FROM / lines**0.5):
        return None
    return "higher" if correlation > 0 else "lower"
