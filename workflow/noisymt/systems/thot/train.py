"""Training a Thot system: phrase table, language model, then tuning."""

import shutil
from pathlib import Path

from noisymt.alignment.fast_align import BACKWARD, FORWARD, Aligner
from noisymt.alignment.phrases import extract
from noisymt.core.lines import write_json, write_lines
from noisymt.core.progress import logger, progress
from noisymt.corpora import store
from noisymt.corpora.compression import compress_large
from noisymt.subwords import Subwords, read_prepared
from noisymt.systems.phrase_based import PhraseBased, tuning_lines
from noisymt.systems.thot import decoder
from noisymt.systems.thot.language_model import write_language_model
from noisymt.systems.thot.phrase_table import write_phrase_table
from noisymt.systems.thot.tuning import tune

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
    lines = tuning_lines(dev, Subwords(vocabulary), system, seed)
    prefix = folder / decoder.TRANSLATION_MODEL
    for ending, content in _SMALL_MODELS.items():
        write_lines(prefix.with_suffix(f".{ending}"), [content])
    for ours, theirs in ((FORWARD, "invswm"), (BACKWARD, "swm")):
        for file in aligner.glob(f"{ours}.*"):
            shutil.copy(file, f"{prefix}_{theirs}{file.suffix}")

    total = store.count_rows(data)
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
    write_json(folder / decoder.FEATURE_WEIGHTS, dict(zip(decoder.FEATURES, weights, strict=True)))
    compress_large(folder, over=2**20)
