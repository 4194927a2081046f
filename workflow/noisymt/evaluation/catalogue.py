"""Every metric by its name: those in the table of parts, the rates of flags, and their drops."""

import re
from copy import copy
from functools import cache

from noisymt.evaluation.counts import CLEAN, DROP
from noisymt.evaluation.flags import LINE_FLAGS, SHORTENED_BELOW, UNTRANSLATED_FROM
from noisymt.metrics import Metric, metrics, slow_metrics
from noisymt.metrics.given import Mean, Total
from noisymt.metrics.normalisation import WORD_MEASURES
from noisymt.text.spans import SPAN_KINDS

CONSISTENCY, UNANSWERED = "consistency", "unanswered"
FLAGGED = "flagged-"  # Begins the name of a flag's rate.

# These rates go by their flag's name alone too.
_MEANINGS = {
    "shortened": f"Shortened: the output has under {SHORTENED_BELOW:.0%} of the reference's "
    "tokens, and is far shorter than its source too.",
    "untranslated": f"Untranslated: at least {UNTRANSLATED_FROM:.0%} of the output's words are the "
    "source's, and under half of each reference's are.",
    "runaway": "Runaway: the output repeats something at least three times in a row, at over twice "
    "the length of any repetition in the source or a reference. Brief laughter does not count.",
}
_LABELS = {"comet": "COMET", "cometkiwi": "COMETKiwi", "bertscore": "BERTScore"}


@cache
def flag_rates() -> dict[str, Mean]:
    """The percentage of lines with each flag, by the metric's name."""
    names = [*_MEANINGS, *(FLAGGED + flag for flag in LINE_FLAGS)]
    flags = {name: name.removeprefix(FLAGGED) for name in names}
    return {name: Mean(name, f"% {f}", True, _MEANINGS.get(f, "")) for name, f in flags.items()}


@cache
def built_in_metrics() -> dict[str, Metric]:
    meaning = "Consistency is the BLEU of the noisy source's output against the clean source's."
    consistency = Mean(CONSISTENCY, CONSISTENCY, False, meaning)
    counted = {name: metric() for name, metric in (metrics() | slow_metrics()).items()}
    return {**counted, **flag_rates(), CONSISTENCY: consistency}


def metric_named(name: str, lower_is_better: bool | None = None) -> Metric:
    """Its formula, and what tables say of it. Any other name is that of a mean over lines."""
    if metric := built_in_metrics().get(name):
        if not metric.is_slow or lower_is_better in (None, metric.better == "lower"):
            return metric
        negated = copy(metric)  # WMT publishes TER so.
        negated.better = "lower" if lower_is_better else "higher"
        return negated
    if name in WORD_MEASURES:
        return WORD_MEASURES[name]()
    if name == Total().name:
        return Total()
    if name.endswith(DROP):
        scored = metric_named(name.removesuffix(DROP))
        meaning = "A drop is how much worse the score is from the noisy source than from the clean."
        metric = Mean(name, f"{scored.label} drop", True, meaning)
        metric.needs_references, metric.is_quality = scored.needs_references, scored.is_quality
        metric.style, metric.credit = "z" + scored.style, scored.credit
        return metric
    metric = Mean(name, _LABELS.get(name, name), bool(lower_is_better))
    metric.is_quality, metric.credit = True, "the mean over lines"
    return metric


def error_in_name(name: str) -> str | None:
    """Why imported scores cannot have this name. They may stand in for a slow metric."""
    if name in slow_metrics():
        return None
    taken = (*built_in_metrics(), *WORD_MEASURES, *SPAN_KINDS, UNANSWERED, "lines", Total().name)
    if name in taken or name.endswith((DROP, CLEAN)) or not re.fullmatch(r"[\w+.-]+", name):
        return f"'{name}' cannot name imported scores; choose a word that no metric of noisymt has."
    return None
