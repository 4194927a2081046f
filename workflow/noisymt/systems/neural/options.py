"""A system's settings as fairseq's options."""

import warnings
from typing import Any

from noisymt.systems.neural import (  # noqa: F401 (each registers itself)
    copying,
    joining,
    loss,
    multitask,
    optimiser,
)
from noisymt.systems.neural.settings import AnyNeural, Options, Training

# isort: split
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

NEVER = 10**9


def model_options(system: AnyNeural) -> Options:
    model = system.model
    return {
        "encoder-layers": model.layers,
        "decoder-layers": model.layers,
        "encoder-embed-dim": model.embedding,
        "decoder-embed-dim": model.embedding,
        "dropout": model.dropout,
        "share-all-embeddings": True,
        **system.architecture(),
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
    return {
        "optimizer": optimiser.OPTIMISERS[training.optimiser],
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
        "task": joining.TASK,
        "joined": training.joined,
        "criterion": loss.CRITERION,
        "negative-samples": training.rivals or 0,
        **training.objective(),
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
