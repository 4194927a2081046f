"""Loading a Hugging Face model, and copying one into a system's folder."""

import json
from pathlib import Path
from typing import Any

import transformers
from tokenizers.models import Unigram

from noisymt.core.errors import InputError, refusing_pickled_code
from noisymt.core.lines import write_lines
from noisymt.systems.links import link
from noisymt.systems.neural.pretrained.settings import REVISION, PretrainedModel

transformers.logging.disable_progress_bar()


def fetch(
    model: PretrainedModel, saved: Path | None, folder: Path, copy: Path | None = None
) -> None:
    """Copies a model from the Hub, or from the folder `saved`, unless a system has a `copy`."""
    if copy:
        return link(copy, folder)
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
    tokeniser = transformers.AutoTokenizer.from_pretrained(place, **_safely(commit))
    # transformers 5 gives any T5's unknown characters the id 2, which is MADLAD's end mark.
    if type(tokeniser).__name__ == "T5Tokenizer" and tokeniser.unk_token_id != 2:
        backend = tokeniser.backend_tokenizer
        pieces = json.loads(backend.to_str())["model"]["vocab"]
        backend.model = Unigram([*map(tuple, pieces)], tokeniser.unk_token_id)
    return tokeniser


def load_model(place: str, dtype: str, commit: str = "") -> Any:
    is_chat = not load_config(place, commit).is_encoder_decoder
    loader = transformers.AutoModelForCausalLM if is_chat else transformers.AutoModelForSeq2SeqLM
    with refusing_pickled_code(place):
        model, loading = loader.from_pretrained(
            place, dtype=dtype, output_loading_info=True, **_safely(commit)
        )
    if missing := loading["missing_keys"]:
        raise InputError(f"{place}: it has no weights for {min(missing)}, which would be random.")
    # transformers 5.15 gives MADLAD's encoder the output layer as its embeddings, and saves it so.
    if model.config.model_type == "t5":
        model.set_input_embeddings(model.decoder.embed_tokens)
    return model.eval()
