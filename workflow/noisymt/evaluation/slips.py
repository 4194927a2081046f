"""Warnings of the usual slips in the texts that users give."""

from collections.abc import Sequence

from noisymt.core.progress import logger
from noisymt.evaluation.resampling import Documents
from noisymt.text.languages import Tokeniser
from noisymt.text.scripts import is_mostly_unspaced


def is_unspaced(text: Sequence[str]) -> bool:
    return is_mostly_unspaced("".join(text[:: len(text) // 200 + 1]))


def warn_if_unspaced(reference: Sequence[str], tokeniser: Tokeniser) -> None:
    if tokeniser == "13a" and is_unspaced(reference):
        logger.warning(
            "The references have no spaces between words, so 13a BLEU means little; "
            "name the target language, or set the tokeniser to `char`."
        )


def warn_if_few(documents: Documents) -> None:
    """They may have come with a file, unasked."""
    if not (documents.are_enough or documents.are_single_lines):
        logger.warning(
            "The %d documents are too few, or too unequal, for intervals, and tests can show "
            "little. To resample lines, give documents with another name on each line.",
            documents.count,
        )
