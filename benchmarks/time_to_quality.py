"""The row `train-to-quality`: how soon our recipe is as good as stock fairseq's ever gets."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sacrebleu
import torch
from speed_inputs import Inputs
from speed_runs import Result, fairseq, stock_arguments, train

from noisymt.core import layout
from noisymt.core.lines import read_json
from noisymt.corpora.store import read_pairs
from noisymt.systems.neural.weights import write_model

STOCK_UPDATES = 8000


def their_run(inputs: Inputs) -> Result:
    system = inputs.system("transformer", STOCK_UPDATES, plain=True)
    with TemporaryDirectory() as place:
        folder, words = Path(place), stock_arguments(inputs, system)
        start = _cpu_seconds()
        fairseq(train, *words, "--save-dir", folder)
        seconds = _cpu_seconds() - start
        weights = torch.load(folder / "checkpoint_last.pt", map_location="cpu")["model"]
        write_model(system, weights, inputs.vocabulary, [], folder / layout.MODEL)
        return _scored(inputs, system, folder, seconds)


def our_run(inputs: Inputs, updates: int) -> Result:
    system = inputs.system("transformer", updates, whole=True)
    with TemporaryDirectory() as place:
        inputs.train(system, "float32", folder := Path(place))
        return _scored(inputs, system, folder, read_json(folder / "effort.json")["cpu_seconds"])


def _scored(inputs: Inputs, system: Any, folder: Path, seconds: float) -> Result:
    """Both sides are decoded alike. `speed` is in runs per CPU hour."""
    inputs.package(system, folder)
    sources, references = zip(*read_pairs(inputs.texts / "corpora/newsdiscuss"), strict=True)
    outputs = inputs.translated(folder, sources, "cpu")
    bleu = sacrebleu.corpus_bleu(outputs, [references]).score
    return {"speed": 3600 / seconds, "seconds": seconds, "bleu": bleu}


def _cpu_seconds() -> float:
    """With those of the process that loads fairseq's batches."""
    return sum(os.times()[:4])
