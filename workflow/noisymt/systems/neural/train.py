"""Training a neural system with fairseq's trainer, resuming where an earlier attempt stopped."""

import hashlib
import math
import shutil
from contextlib import chdir
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from filelock import FileLock

from noisymt.errors import InputError
from noisymt.experiment.systems import LstmModel, Neural, Training
from noisymt.progress import logger, meter, progress
from noisymt.subwords.prepare import SOURCE, TARGET
from noisymt.subwords.vocabulary import DICTIONARY
from noisymt.systems.neural import compat
from noisymt.systems.neural.options import configuration, model_options, training_options, use_gpu
from noisymt.text import checksum, read_json, read_lines, write_json

# isort: split
from fairseq.data import Dictionary
from fairseq.data.indexed_dataset import make_builder
from fairseq.models import lstm
from fairseq_cli import train as fairseq_train

WEIGHTS = "weights.pt"
CURVE = "dev-loss.json"


class Curve:
    """Development loss by update. It is kept on disk, as fairseq's patience forgets at a resume."""

    def __init__(self, path: Path) -> None:
        self.path = path
        saved = read_json(path) if path.exists() else {}
        self.losses: dict[int, float] = {int(update): loss for update, loss in saved.items()}

    def add(self, update: int, loss: float) -> None:
        self.losses[update] = loss
        write_json(self.path, self.losses)

    def should_stop(self, update: int, training: Training) -> bool:
        losses = [loss for at, loss in sorted(self.losses.items()) if at <= update]
        since_best = len(losses) - 1 - losses.index(min(losses)) if losses else 0
        return update >= training.updates or since_best >= training.patience


def train(
    system: Neural,
    data: Path,
    dev: Path,
    vocabulary: Path,
    seed: int,
    device: str,
    checkpoints: Path,
    folder: Path,
) -> None:
    compat.trust_own_checkpoints()
    splits = {"train": data, "valid": dev}
    dictionary = vocabulary / DICTIONARY
    inputs = [dictionary, *(split / side for split in splits.values() for side in (SOURCE, TARGET))]
    # Keyed by all that shapes the weights, so that a changed setting never resumes stale state.
    settings = f"{seed} {system.as_json('kind', 'model', 'training')}"
    run = (checkpoints / _fingerprint(settings, inputs)).resolve()

    with FileLock(run / "lock"):  # A job can outlive the Snakemake that started it.
        curve = Curve(run / CURVE)
        if done := _updates_done(run):
            logger.info("Resuming from update %d.", done)
        if not curve.should_stop(done, system.training):
            _binarise(splits, dictionary, run / "data")
            # fairseq reads colons in a path as a list, so it is given relative paths only.
            with chdir(run):
                _run_fairseq(system, seed, use_gpu(device), curve, done)
            shutil.rmtree(run / "data")

        folder.mkdir(parents=True, exist_ok=True)
        _export(run / "checkpoint_best.pt", folder / WEIGHTS)
        shutil.copy(curve.path, folder)


def _fingerprint(settings: str, files: list[Path]) -> str:
    digest = hashlib.sha256(settings.encode())
    for file in files:
        digest.update(bytes.fromhex(checksum(file)))
    return digest.hexdigest()[:16]


def _updates_done(run: Path) -> int:
    last = run / "checkpoint_last.pt"
    if not last.exists():
        return 0
    return int(torch.load(last, map_location="cpu")["optimizer_history"][-1]["num_updates"])


def _export(checkpoint: Path, file: Path) -> None:
    weights = torch.load(checkpoint, map_location="cpu")["model"]
    for name, tensor in weights.items():
        if name.endswith("_float_tensor"):  # Never initialised, so equal runs would differ here.
            tensor.zero_()
    torch.save(weights, file)


def _binarise(splits: dict[str, Path], dictionary_file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    dictionary = Dictionary.load(str(dictionary_file))
    for side, file in (("source", SOURCE), ("target", TARGET)):
        shutil.copy(dictionary_file, folder / f"dict.{side}.txt")
        for split, prepared in splits.items():
            prefix = folder / f"{split}.source-target.{side}"
            builder = make_builder(f"{prefix}.bin", "mmap", len(dictionary))
            for line in progress(read_lines(prepared / file), "binarising"):
                indices = [*map(dictionary.index, line.split()), dictionary.eos()]
                builder.add_item(torch.tensor(indices))
            builder.finalize(f"{prefix}.idx")


def _run_fairseq(system: Neural, seed: int, gpu: bool, curve: Curve, done: int) -> None:
    machine = {
        "source-lang": "source",
        "target-lang": "target",
        "save-dir": ".",
        "seed": seed,
        "cpu": not gpu,
        "fp16": gpu,
        "distributed-world-size": 1,
        "num-workers": 0,
        "log-format": "simple",
    }
    chosen = model_options(system.model) | training_options(system.training) | machine
    bar = meter("training", total=system.training.updates, initial=done, unit=" updates")
    validate, validate_and_save = fairseq_train.validate, fairseq_train.validate_and_save

    def validate_and_record(cfg: Any, trainer: Any, *args: Any) -> Any:
        losses = validate(cfg, trainer, *args)
        if not math.isfinite(losses[0]):
            raise FloatingPointError
        curve.add(trainer.get_num_updates(), losses[0])
        bar.set_postfix_str(f"dev loss {losses[0]:.2f}", refresh=False)
        return losses

    def after_update(cfg: Any, trainer: Any, *args: Any) -> Any:
        losses, _ = validate_and_save(cfg, trainer, *args)
        bar.update(trainer.get_num_updates() - bar.n)
        return losses, curve.should_stop(trainer.get_num_updates(), system.training)

    logger.info("Training on the %s.", "GPU" if gpu else "CPU")
    hooks = patch.multiple(
        fairseq_train, validate=validate_and_record, validate_and_save=after_update
    )
    wide = isinstance(system.model, LstmModel) and system.model.unit_embeddings
    embeddings = patch.object(lstm, "Embedding", torch.nn.Embedding if wide else lstm.Embedding)
    try:
        with bar, hooks, embeddings:
            fairseq_train.main(configuration("data", chosen))
    except FloatingPointError:
        raise InputError("Training diverged; lower the system's `training.rate`.") from None
