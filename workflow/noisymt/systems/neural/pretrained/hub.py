"""Loading a Hugging Face model, and copying one into a system's folder."""

from pathlib import Path
from typing import Any

import transformers

from noisymt.core.errors import InputError, refusing_pickled_code
from noisymt.core.lines import write_lines
from noisymt.systems.neural.pretrained.settings import REVISION, PretrainedModel

transformers.logging.disable_progress_bar()


def fetch(model: PretrainedModel, saved: Path | None, folder: Path) -> None:
    """Copies a model from the Hub, or from the folder `saved`."""
    place = str(saved or model.name)
    try:
        commit = "" if saved else _commit(place, model.revision)
        parts = load_model(place, "auto", commit), load_tokeniser(place, commit)
    except (OSError, ValueError) as error:
        raise InputError(
            f"systems.{folder.parent.name}.model: {place} could not be loaded as a "
            f"translation model: {str(error).splitlines()[0]}"
        ) from None
    for part in parts:
        part.save_pretrained(folder)
    if commit:
        write_lines(folder / REVISION, [commit])


def _commit(name: str, revision: str) -> str:
    """The Hub's cache keeps each file in a folder that is named for its commit."""
    return Path(transformers.utils.cached_file(name, "config.json", revision=revision)).parent.name


def _safely(commit: str) -> dict[str, Any]:
    return {"revision": commit or "main", "trust_remote_code": False}


def load_config(place: str, commit: str = "") -> Any:
    return transformers.AutoConfig.from_pretrained(place, **_safely(commit))


def load_tokeniser(place: str, commit: str = "") -> Any:
    return transformers.AutoTokenizer.from_pretrained(place, **_safely(commit))


def load_model(place: str, dtype: str, commit: str = "") -> Any:
    is_chat = not load_config(place, commit).is_encoder_decoder
    loader = transformers.AutoModelForCausalLM if is_chat else transformers.AutoModelForSeq2SeqLM
    with refusing_pickled_code(place):
        return loader.from_pretrained(place, dtype=dtype, **_safely(commit)).eval()
