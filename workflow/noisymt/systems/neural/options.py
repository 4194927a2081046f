"""A system's settings as fairseq's options."""

import warnings
from pathlib import Path
from typing import Any

from noisymt.experiment.systems import AnyNeural, LstmModel, MultitaskTraining, Training
from noisymt.systems.neural import loss, multitask, optimiser

# isort: split
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

Options = dict[str, object]
NEVER = 10**9


def model_options(system: AnyNeural) -> Options:
    model = system.model
    shared: Options = {
        "encoder-layers": model.layers,
        "decoder-layers": model.layers,
        "encoder-embed-dim": model.embedding,
        "decoder-embed-dim": model.embedding,
        "dropout": model.dropout,
        "share-all-embeddings": True,
    }
    if isinstance(model, LstmModel):
        return shared | {
            "arch": "lstm",
            "encoder-bidirectional": True,
            "encoder-hidden-size": model.hidden // 2,  # In each direction.
            "decoder-hidden-size": model.hidden,
            "decoder-out-embed-dim": model.embedding,
        }
    return shared | {
        "arch": multitask.model.ARCHITECTURE if system.kind == "multitask" else "transformer",
        "encoder-ffn-embed-dim": model.feedforward,
        "decoder-ffn-embed-dim": model.feedforward,
        "encoder-attention-heads": model.heads,
        "decoder-attention-heads": model.heads,
        "encoder-normalize-before": model.pre_norm,
        "decoder-normalize-before": model.pre_norm,
    }


def training_options(training: Training) -> Options:
    schedules: dict[str, Options] = {
        "inverse-sqrt": {"lr-scheduler": "inverse_sqrt", "warmup-updates": training.warmup},
        "linear": {
            "lr-scheduler": "polynomial_decay",
            "warmup-updates": training.warmup,
            "total-num-update": training.updates,
        },
        "constant": {"lr-scheduler": "fixed"},
        # Looks at the development loss after each epoch, so it first acts after the second.
        "plateau": {
            "lr-scheduler": "reduce_lr_on_plateau",
            "lr-shrink": 0.5,
            "validate-interval": 1,
            "save-interval": 1,
        },
    }
    objective: Options = {"criterion": loss.CRITERION}
    if isinstance(training, MultitaskTraining):
        objective = {
            "user-dir": Path(multitask.__file__).parent,
            "task": multitask.task.TASK,
            "criterion": multitask.criterion.CRITERION,
            "denoising-weight": training.denoising_weight,
        }
    return {
        "optimizer": optimiser.OPTIMISER,
        "adam-betas": "(0.9, 0.98)",
        "lr": training.rate,
        "clip-norm": 1,
        "label-smoothing": training.label_smoothing,
        "max-tokens": training.batch_tokens,
        "max-update": training.updates,
        "validate-interval": NEVER,
        "save-interval": NEVER,
        "validate-interval-updates": training.validate_every,
        "save-interval-updates": training.validate_every,
        "keep-interval-updates": 1,
        "no-epoch-checkpoints": True,
        **objective,
        **schedules[training.schedule],
    }


def as_words(chosen: Options) -> list[str]:
    given = {name: value for name, value in chosen.items() if value is not False}
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]


def configuration(data: str, chosen: Options) -> Any:
    words = [data, *as_words(chosen)]
    arguments = options.parse_args_and_arch(options.get_training_parser(), words)
    with warnings.catch_warnings(action="ignore"):  # Hydra's, about fairseq's old ways.
        return convert_namespace_to_omegaconf(arguments)
