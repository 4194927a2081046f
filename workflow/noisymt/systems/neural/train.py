"""The job that trains a neural system, resuming where an earlier attempt stopped."""

import hashlib
import shutil
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Literal

import torch
from filelock import FileLock

from noisymt.core.errors import InputError
from noisymt.core.layout import CURVE
from noisymt.core.lines import checksum, read_json
from noisymt.core.stages import REVISIONS
from noisymt.corpora.store import RECORD
from noisymt.subwords import DICTIONARY
from noisymt.systems.gpus import wants_a_gpu
from noisymt.systems.neural import compat
from noisymt.systems.neural.data import BINARISED, binarise, load_dictionary, side_files
from noisymt.systems.neural.device import run_on_devices
from noisymt.systems.neural.memory import training_bytes
from noisymt.systems.neural.parallel import run_on
from noisymt.systems.neural.precision import has_bfloat16
from noisymt.systems.neural.settings import AnyNeural, Options, read_tags
from noisymt.systems.neural.trainer import EFFORT, run_fairseq
from noisymt.systems.neural.weights import WEIGHTS, build_model, write_model


def train(
    system: AnyNeural,
    data: Path,
    dev: Path,
    vocabulary: Path,
    parent: Path | None,
    seed: int,
    device: str,
    precision: Literal["float32", "mixed"],
    processes: int,
    checkpoints: Path,
    folder: Path,
    effort: Path,
) -> None:
    """`parent` is the model folder to start from. A device without bfloat16 trains in float32.

    Several `processes` share each batch, with one GPU each if there are GPUs.
    """
    compat.trust_checkpoints()
    splits = {"train": data, "valid": dev}
    tags = read_tags(parent) if parent else []
    tags += [tag for tag in read_json(data / RECORD)["tags"] if tag not in tags]
    inputs = [vocabulary / DICTIONARY, *side_files(data).values(), *side_files(dev).values()]
    if parent:
        inputs.append(parent / WEIGHTS)
    # Keyed by all that shapes the weights, so that no stale state is ever resumed.
    settings = f"{REVISIONS['train_neural']} {seed} {system.as_json('kind', 'model', 'training')}"
    run = (checkpoints / _fingerprint(settings, inputs)).resolve()

    dictionary = load_dictionary(vocabulary, tags)
    needed = 0
    if wants_a_gpu(device):
        needed = training_bytes(build_model(system, dictionary), system.training.batch_tokens)
    start = parent.resolve() if parent else None

    def train_on(devices: list[str]) -> None:
        bfloat16 = precision == "mixed" and has_bfloat16(devices[0])
        options = _machine_options(seed, devices[0])
        try:
            run_on(devices, partial(run_fairseq, system, start, bfloat16), options)
        except FloatingPointError:
            raise InputError("Training diverged; lower the system's `training.rate`.") from None

    with FileLock(run / "lock"):  # A job can outlive the Snakemake that started it.
        binarise(splits, dictionary, run / "data")
        # fairseq reads colons in a path as a list, so it is given relative paths only.
        with chdir(run):
            remedy = "lower the system's `training.batch_tokens`"
            run_on_devices(device, needed, train_on, max(1, processes), remedy)
        (run / "data" / BINARISED).unlink()  # First, in case of a kill.
        shutil.rmtree(run / "data")

        weights = torch.load(run / "checkpoint_best.pt", map_location="cpu")["model"]
        write_model(system, weights, vocabulary, tags, folder)
        shutil.copy(run / CURVE, folder)
        shutil.copy(run / EFFORT, effort)


def _fingerprint(settings: str, files: list[Path]) -> str:
    digest = hashlib.sha256(settings.encode())
    for file in files:
        digest.update(bytes.fromhex(checksum(file)))
    return digest.hexdigest()[:16]


def _machine_options(seed: int, device: str) -> Options:
    return {
        "source-lang": "source",
        "target-lang": "target",
        "save-dir": ".",
        "seed": seed,
        "joining-seed": seed,
        "cpu": device == "cpu",
        "num-workers": 0,
        "data-buffer-size": 0,  # A batch is too quick to make for a thread to gain anything.
        "log-format": "simple",
    }
