"""Scoring outputs that a user gives without their source, with warnings of the usual slips."""

from collections.abc import Sequence
from functools import partial

from noisymt.core.background import in_background
from noisymt.core.errors import InputError
from noisymt.core.lines import Named, in_step
from noisymt.core.progress import logger
from noisymt.metrics import Statistics, count_all, quality_metrics
from noisymt.text.languages import Tokeniser
from noisymt.text.scripts import is_mostly_unspaced


def count_texts(
    outputs: Sequence[Named], references: Sequence[Named], tokeniser: Tokeniser
) -> list[dict[str, Statistics]]:
    columns = list(zip(*in_step([*references, *outputs]), strict=True))
    if not columns:
        raise InputError(f"{references[0][0]}: there are no lines to score.")
    names, given = [name for name, _ in (*references, *outputs)], len(references)
    for name, lines in zip(names, columns, strict=True):
        warn_if_structured(name, lines)
    warn_if_unspaced(columns[0], tokeniser)
    metrics = [m for m in quality_metrics(tokeniser) if m.is_basic and not m.needs_source]
    count = partial(count_all, outputs=columns[given:], references=columns[:given])
    own = [
        metric for metric in metrics if metric.name in ("bleu", "bleu-masked")
    ]  # They share work.
    others = in_background(partial(count, [metric for metric in metrics if metric not in own]))
    both = (first | second for first, second in zip(count(own), others(), strict=True))
    return [{metric.name: found[metric.name] for metric in metrics} for found in both]


def warn_if_structured(name: str, text: Sequence[str]) -> None:
    lines = list(filter(None, map(str.strip, text)))
    if lines and all("\t" in line for line in lines):
        logger.warning(
            "%s: every line has a tab; if it is a table, name its format and field.", name
        )
    elif lines and all(line.startswith('{"') for line in lines):
        logger.warning("%s: every line looks like JSON; name its format and field.", name)


def warn_if_unspaced(reference: Sequence[str], tokeniser: Tokeniser) -> None:
    if tokeniser == "13a" and is_mostly_unspaced("".join(reference[:: len(reference) // 200 + 1])):
        logger.warning(
            "The references have no spaces between words, so 13a BLEU means little; "
            "name the target language, or set the tokeniser to `char`."
        )
