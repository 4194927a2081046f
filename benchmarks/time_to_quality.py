"""The row `train-to-quality`: how soon our recipe is as good as stock fairseq's ever gets.

Each finished run is kept, as stock fairseq's takes over half an hour.
"""

import os
from pathlib import Path
from typing import Any

import sacrebleu
import torch
from speed_inputs import Inputs
from speed_runs import Result, fairseq, stock_arguments, train

from noisymt import layout
from noisymt.corpora.store import read_pairs
from noisymt.systems.neural import compat
from noisymt.systems.neural.weights import write_model
from noisymt.text import digest, read_json, write_json

STOCK_UPDATES = 8000
SECONDS = "seconds.json"


def their_run(inputs: Inputs) -> Result:
    system = inputs.system("transformer", STOCK_UPDATES, plain=True)
    folder = inputs.folder / f"released-{STOCK_UPDATES}"
    if not (folder / SECONDS).exists():
        words = [*stock_arguments(inputs, system), "--save-dir", folder, "--restore-file=none"]
        start = _cpu_seconds()
        fairseq(train, *words)
        write_json(folder / SECONDS, _cpu_seconds() - start)
    compat.trust_checkpoints()
    weights = torch.load(folder / "checkpoint_last.pt", map_location="cpu")["model"]
    write_model(system, weights, inputs.vocabulary, [], folder / layout.MODEL)
    return _scored(inputs, system, folder)


def our_run(inputs: Inputs, updates: int) -> Result:
    system = inputs.system("transformer", updates)
    folder = inputs.folder / f"to-quality-{digest(system.recipe())}"
    if not (folder / SECONDS).exists():
        inputs.train(system, "float32", folder)
        write_json(folder / SECONDS, read_json(folder / "effort.json")["cpu_seconds"])
    return _scored(inputs, system, folder)


def _scored(inputs: Inputs, system: Any, folder: Path) -> Result:
    """Both sides are decoded alike. `speed` is in runs per CPU hour."""
    inputs.package(system, folder)
    sources, references = zip(*read_pairs(inputs.texts / "corpora/newsdiscuss"), strict=True)
    outputs = inputs.translated(folder, sources, "cpu")
    seconds = read_json(folder / SECONDS)
    bleu = sacrebleu.corpus_bleu(outputs, [references]).score
    return {"speed": 3600 / seconds, "seconds": seconds, "bleu": bleu}


def _cpu_seconds() -> float:
    """With those of the process that loads fairseq's batches."""
    return sum(os.times()[:4])
