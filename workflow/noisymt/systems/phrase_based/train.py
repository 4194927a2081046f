"""Training the phrase-based system: phrase table, language model, then tuning."""

import random
import shutil
from pathlib import Path

from noisymt.alignment.fast_align import BACKWARD, FORWARD, Aligner
from noisymt.corpora import store
from noisymt.errors import InputError
from noisymt.experiment.systems import PhraseBased
from noisymt.progress import logger, progress
from noisymt.subwords.prepare import read_prepared
from noisymt.subwords.vocabulary import Subwords
from noisymt.systems.phrase_based import decoder
from noisymt.systems.phrase_based.language_model import write_language_model
from noisymt.systems.phrase_based.phrase_table import extract, write_phrase_table
from noisymt.systems.phrase_based.tuning import tune
from noisymt.text import read_json, write_json, write_lines

# Thot's small models, by file ending. `lambda` weighs phrase counts against word translations.
_SMALL_MODELS = {
    "lambda": "0.7 0.7",
    "srcsegmlentable": "Uniform",
    "trgcutstable": "0.999",
    "trgsegmlentable": "Geometric",
}


def train(
    system: PhraseBased,
    data: Path,
    aligner: Path,
    dev: Path,
    vocabulary: Path,
    seed: int,
    folder: Path,
) -> None:
    lines = _tuning_lines(dev, Subwords(vocabulary), system, seed)
    prefix = folder / decoder.TRANSLATION_MODEL
    for ending, content in _SMALL_MODELS.items():
        write_lines(prefix.with_suffix(f".{ending}"), [content])
    for ours, theirs in ((FORWARD, "invswm"), (BACKWARD, "swm")):
        for file in aligner.glob(f"{ours}.*"):
            shutil.copy(file, f"{prefix}_{theirs}{file.suffix}")

    total = read_json(data / store.RECORD)["kept"]
    align = Aligner.load(aligner).align
    phrases = (
        phrase_pair
        for pair in progress(read_prepared(data), "extracting phrases", total)
        for phrase_pair in extract(*pair, align(*pair), system.model.max_phrase_length)
    )
    write_phrase_table(phrases, prefix.with_suffix(".ttable"))

    logger.info("Estimating the language model.")
    targets = (target for _, target in progress(read_prepared(data), "counting n-grams", total))
    write_language_model(targets, system.model.ngram_order, folder / decoder.LANGUAGE_MODEL)

    weights = tune(decoder.load_model(folder, system.model), lines, system.tuning.rounds, seed)
    write_json(folder / decoder.WEIGHTS, dict(zip(decoder.FEATURES, weights, strict=True)))


def _tuning_lines(
    dev: Path, subwords: Subwords, system: PhraseBased, seed: int
) -> list[tuple[list[str], str]]:
    source, target = system.sides.columns(store.columns(dev)).values()
    lines = [
        (pieces, row[target])
        for row in store.read_rows(dev)
        if 0 < len(pieces := subwords.split(row[source])) <= system.max_pieces
        and row[target].strip()
    ]
    if not lines:
        raise InputError(
            f"corpora.{dev.name}: no line of 1 to {system.max_pieces} pieces to tune on."
        )
    return random.Random(seed).sample(lines, min(len(lines), system.tuning.lines))
