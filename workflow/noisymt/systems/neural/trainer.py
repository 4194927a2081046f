"""Running fairseq's trainer in the current folder, with progress and early stopping of ours."""

import math
import time
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from torch.utils import data

from noisymt.core.layout import CURVE
from noisymt.core.lines import read_json, write_json
from noisymt.core.progress import logger, meter
from noisymt.systems.neural.data import batches_in_an_epoch
from noisymt.systems.neural.graphs import GraphedTrainer
from noisymt.systems.neural.optimiser import Muon
from noisymt.systems.neural.options import configuration, model_options, training_options
from noisymt.systems.neural.parallel import SharedBatchTrainer, is_first_process
from noisymt.systems.neural.precision import train_in_bfloat16
from noisymt.systems.neural.settings import AnyNeural, Options, Training
from noisymt.systems.neural.weights import inherit

# isort: split
from fairseq.models import lstm
from fairseq_cli import train as fairseq_train

EFFORT = "effort.json"


class Effort:
    """The time spent so far, over all attempts. A job's own benchmark knows only the last."""

    def __init__(self, path: Path, hardware: str) -> None:
        self.path, self.hardware = path, hardware
        earlier = read_json(path) if path.exists() else {"seconds": 0, "cpu_seconds": 0}
        self.zero = time.monotonic() - earlier["seconds"]
        self.cpu_zero = time.process_time() - earlier["cpu_seconds"]

    def save(self) -> None:
        spent = {
            "seconds": time.monotonic() - self.zero,
            "cpu_seconds": time.process_time() - self.cpu_zero,
        }
        if is_first_process():
            write_json(self.path, spent | {"hardware": self.hardware})


class Curve:
    """Development loss by update. It is kept on disk, as fairseq's patience forgets at a resume."""

    def __init__(self, path: Path) -> None:
        self.path = path
        saved = read_json(path) if path.exists() else {}
        self.losses: dict[int, float] = {int(update): loss for update, loss in saved.items()}

    def add(self, update: int, loss: float) -> None:
        self.losses[update] = loss
        if is_first_process():
            write_json(self.path, self.losses)

    def should_stop(self, update: int, training: Training) -> bool:
        losses = [loss for at, loss in sorted(self.losses.items()) if at <= update]
        since_best = len(losses) - 1 - losses.index(min(losses)) if losses else 0
        return update >= training.updates or since_best >= training.patience


def run_fairseq(system: AnyNeural, parent: Path | None, bfloat16: bool, machine: Options) -> None:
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

    precision = "mixed precision" if bfloat16 else "float32"
    device = "CPU" if machine["cpu"] else f"GPU ({torch.cuda.get_device_name()})"
    effort = Effort(Path(EFFORT), f"{device}, in {precision}")
    logger.info("Training on the %s.", effort.hardware)
    bar = meter("training", total=training.updates, initial=done, unit=" updates")
    validate, validate_and_save = fairseq_train.validate, fairseq_train.validate_and_save

    def validate_and_record(cfg: Any, trainer: Any, *args: Any) -> Any:
        losses = validate(cfg, trainer, *args)
        if not math.isfinite(losses[0]):
            raise FloatingPointError
        curve.add(trainer.get_num_updates(), losses[0])
        effort.save()
        bar.set_postfix_str(f"dev loss {losses[0]:.2f}", refresh=False)
        return losses

    def after_update(cfg: Any, trainer: Any, *args: Any) -> Any:
        losses, _ = validate_and_save(cfg, trainer, *args)
        bar.update(trainer.get_num_updates() - bar.n)
        return losses, curve.should_stop(trainer.get_num_updates(), training)

    def make_trainer(cfg: Any, task: Any, model: Any, criterion: Any, *args: Any) -> Any:
        system.model.complete(model)
        if parent:  # A checkpoint to resume from is loaded later, over these weights.
            inherit(model, parent)
        if bfloat16:
            train_in_bfloat16(criterion, "cpu" if machine["cpu"] else "cuda")
        if not machine["cpu"] and machine["distributed-world-size"] == 1:
            return GraphedTrainer(cfg, task, model, criterion, *args, bfloat16=bfloat16)
        return SharedBatchTrainer(cfg, task, model, criterion, *args)

    hooks = patch.multiple(
        fairseq_train,
        validate=validate_and_record,
        validate_and_save=after_update,
        Trainer=make_trainer,
    )
    wide = system.has_unit_embeddings()
    embeddings = patch.object(lstm, "Embedding", torch.nn.Embedding if wide else lstm.Embedding)
    # fairseq would pin each batch's memory, which takes longer than a GPU's whole update.
    loader = patch.object(data, "DataLoader", partial(_unpinned, data.DataLoader))
    with bar, hooks, embeddings, loader, patch.object(Muon, "in_bfloat16", bfloat16):
        fairseq_train.main(configure(training))


def _unpinned(loader: Any, *arguments: Any, **options: Any) -> Any:
    return loader(*arguments, **options | {"pin_memory": False})


def _updates_done() -> int:
    last = Path("checkpoint_last.pt")
    if not last.exists():
        return 0
    return int(torch.load(last, map_location="cpu")["optimizer_history"][-1]["num_updates"])
