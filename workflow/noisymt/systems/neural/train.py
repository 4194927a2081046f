"""Training a neural system with fairseq's trainer, resuming where an earlier attempt stopped."""

import hashlib
import math
import shutil
from contextlib import chdir
from pathlib import Path
from typing import Any, Literal
from unittest.mock import patch

import torch
from filelock import FileLock

from noisymt.corpora.store import RECORD
from noisymt.errors import InputError
from noisymt.experiment.systems import AnyNeural, LstmModel, Training
from noisymt.progress import logger, meter
from noisymt.subwords.vocabulary import DICTIONARY
from noisymt.systems.folder import TAGS, read_tags
from noisymt.systems.neural import compat
from noisymt.systems.neural.data import batches_in_an_epoch, binarise, load_dictionary, side_files
from noisymt.systems.neural.device import torch_device
from noisymt.systems.neural.options import (
    Options,
    configuration,
    model_options,
    training_options,
)
from noisymt.systems.neural.weights import WEIGHTS, inherit, save_weights
from noisymt.text import checksum, read_json, write_json, write_lines

# isort: split
from fairseq.models import lstm
from fairseq.trainer import Trainer
from fairseq_cli import train as fairseq_train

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
    system: AnyNeural,
    data: Path,
    dev: Path,
    vocabulary: Path,
    parent: Path | None,
    seed: int,
    device: str,
    precision: Literal["float32", "mixed", "mixed-on-gpu"],
    checkpoints: Path,
    folder: Path,
) -> None:
    """`parent` is the model folder to start from. A CPU always trains in float32."""
    compat.trust_checkpoints()
    splits = {"train": data, "valid": dev}
    tags = read_tags(parent) if parent else []
    tags += [tag for tag in read_json(data / RECORD)["tags"] if tag not in tags]
    inputs = [vocabulary / DICTIONARY, *side_files(data).values(), *side_files(dev).values()]
    inputs += [parent / WEIGHTS] if parent else []
    # Keyed by all that shapes the weights, so that a changed setting never resumes stale state.
    settings = f"{seed} {system.as_json('kind', 'model', 'training')}"
    run = (checkpoints / _fingerprint(settings, inputs)).resolve()

    with FileLock(run / "lock"):  # A job can outlive the Snakemake that started it.
        binarise(splits, load_dictionary(vocabulary, tags), run / "data")
        start = parent.resolve() if parent else None
        # fairseq reads colons in a path as a list, so it is given relative paths only.
        with chdir(run):
            _run_fairseq(system, start, _machine_options(seed, device, precision))
        shutil.rmtree(run / "data")

        folder.mkdir(parents=True, exist_ok=True)
        save_weights(torch.load(run / "checkpoint_best.pt", map_location="cpu")["model"], folder)
        shutil.copy(run / CURVE, folder)
        if tags:
            write_lines(folder / TAGS, tags)


def _fingerprint(settings: str, files: list[Path]) -> str:
    digest = hashlib.sha256(settings.encode())
    for file in files:
        digest.update(bytes.fromhex(checksum(file)))
    return digest.hexdigest()[:16]


def _updates_done() -> int:
    last = Path("checkpoint_last.pt")
    if not last.exists():
        return 0
    return int(torch.load(last, map_location="cpu")["optimizer_history"][-1]["num_updates"])


def _machine_options(seed: int, device: str, precision: str) -> Options:
    gpu = torch_device(device) == "cuda"
    return {
        "source-lang": "source",
        "target-lang": "target",
        "save-dir": ".",
        "seed": seed,
        "cpu": not gpu,
        "fp16": gpu and precision != "float32",
        "distributed-world-size": 1,
        "num-workers": 0,
        "log-format": "simple",
    }


def _run_fairseq(system: AnyNeural, parent: Path | None, machine: Options) -> None:
    def configure(training: Training) -> Any:
        return configuration("data", model_options(system) | training_options(training) | machine)

    training: Training = system.training
    if training.epochs:
        epoch = batches_in_an_epoch(configure(training))
        every = min(training.validate_every, epoch)
        training = training.model_copy(
            update={"updates": training.epochs * epoch, "validate_every": every}
        )
    curve = Curve(Path(CURVE))
    if done := _updates_done():
        logger.info("Resuming from update %d.", done)
    if curve.should_stop(done, training):
        return

    bar = meter("training", total=training.updates, initial=done, unit=" updates")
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
        return losses, curve.should_stop(trainer.get_num_updates(), training)

    def make_trainer(cfg: Any, task: Any, model: Any, *args: Any) -> Any:
        if parent:  # A checkpoint to resume from is loaded later, over these weights.
            inherit(model, parent)
        return Trainer(cfg, task, model, *args)

    precision = "mixed precision" if machine["fp16"] else "float32"
    logger.info("Training on the %s, in %s.", "CPU" if machine["cpu"] else "GPU", precision)
    hooks = patch.multiple(
        fairseq_train,
        validate=validate_and_record,
        validate_and_save=after_update,
        Trainer=make_trainer,
    )
    wide = isinstance(system.model, LstmModel) and system.model.unit_embeddings
    embeddings = patch.object(lstm, "Embedding", torch.nn.Embedding if wide else lstm.Embedding)
    try:
        with bar, hooks, embeddings:
            fairseq_train.main(configure(training))
    except FloatingPointError:
        raise InputError("Training diverged; lower the system's `training.rate`.") from None
