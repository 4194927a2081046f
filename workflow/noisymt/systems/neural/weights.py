"""A model's weights as a system's folder stores them: plain tensors, with no pickled code."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from noisymt.core import layout
from noisymt.core.lines import write_lines
from noisymt.systems.neural.compat import save_or_raise
from noisymt.systems.neural.data import load_dictionary
from noisymt.systems.neural.options import model_options
from noisymt.systems.neural.settings import AnyNeural, read_tags
from noisymt.systems.neural.stored import WEIGHTS, read_weights

# isort: split
from fairseq.models import ARCH_MODEL_REGISTRY


def write_model(
    system: AnyNeural, weights: dict[str, Any], vocabulary: Path, tags: list[str], folder: Path
) -> None:
    """The weights, in each format that the system is decoded from."""
    folder.mkdir(parents=True, exist_ok=True)
    save_weights(weights, folder)
    model = build_model(system, load_dictionary(vocabulary, tags))
    model.load_state_dict(weights)
    system.export(model, folder)
    if tags:
        write_lines(folder / layout.TAGS, tags)


def save_weights(weights: dict[str, Any], folder: Path) -> None:
    for name, tensor in weights.items():
        if name.endswith("_float_tensor"):  # Never initialised, so equal runs would differ here.
            tensor.zero_()
    with (folder / WEIGHTS).open("wb") as file:
        save_or_raise(weights, file)


def inherit(model: Any, parent: Path) -> None:
    """Embeddings may have more rows than the parent's, for new tags. Those stay random."""
    inherited = read_weights(parent)
    for name, tensor in model.state_dict().items():
        tensor[: len(inherited[name])] = inherited[name]


def build_model(system: AnyNeural, dictionary: Any) -> Any:
    """Builds a model without fairseq's parser, which takes longer than the rest of loading."""
    chosen = {name.replace("-", "_"): value for name, value in model_options(system).items()}
    options = Namespace(criterion=None, **chosen)
    task = Namespace(source_dictionary=dictionary, target_dictionary=dictionary)
    model = ARCH_MODEL_REGISTRY[options.arch].build_model(options, task)
    system.model.complete(model)
    return model


def load_model(folder: Path, system: AnyNeural) -> Any:
    """In fairseq's modules."""
    tags = read_tags(folder / layout.MODEL)
    dictionary = load_dictionary(folder / layout.VOCABULARY, tags)
    model = build_model(system, dictionary)
    model.load_state_dict(read_weights(folder / layout.MODEL))
    return model.eval()
