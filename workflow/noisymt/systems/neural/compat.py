"""Makes fairseq 0.12.2 run on current Python and torch. Import this before fairseq."""

import dataclasses
import io
import os
import shutil
import sys
import warnings
from pathlib import Path
from typing import IO, Any
from unittest.mock import patch

import torch  # Imported first, so that its dataclasses are left alone.

from noisymt.systems.neural.install import install

_dataclass = dataclasses.dataclass


def _hashable_dataclass(cls: type | None = None, **options: Any) -> Any:
    """fairseq's configs hold other configs as defaults, which Python 3.11 wants hashable."""
    if cls is None:
        return lambda later: _hashable_dataclass(later, **options)
    made: Any = _dataclass(cls, **options)
    if made.__module__.startswith("fairseq") and made.__hash__ is None:
        made.__hash__ = object.__hash__
    return made


sys.path.insert(0, str(install()))
warnings.filterwarnings("ignore", module="fairseq")
warnings.filterwarnings("ignore", "Support for mismatched key_padding_mask")
with patch("dataclasses.dataclass", _hashable_dataclass):
    from fairseq import checkpoint_utils
    from fairseq.file_io import PathManager
    from fairseq.modules.transformer_layer import TransformerEncoderLayerBase

_init_encoder_layer = TransformerEncoderLayerBase.__init__


def _init_unfused(layer: Any, *args: Any, **options: Any) -> None:
    """Drop the fused path of torch 1.12, which fails now and keeps a second copy of the weights."""
    _init_encoder_layer(layer, *args, **options)
    layer.can_use_fastpath = False
    for part in ("in_proj", "out_proj", "fc1", "fc2"):
        delattr(layer, f"{part}_weight")
        delattr(layer, f"{part}_bias")


def _copy_whole(source: str, destination: str, overwrite: bool = False) -> bool:
    """fairseq copies onto its last checkpoint in place, so a kill would leave half of one."""
    Path(shutil.copyfile(source, f"{destination}.tmp")).replace(destination)
    return True


def save_or_raise(value: Any, file: IO[bytes]) -> None:
    """If a write fails inside torch.save, its C++ writer may later abort the process."""
    buffer = io.BytesIO()
    torch.save(value, buffer)
    file.write(buffer.getbuffer())


def trust_checkpoints() -> None:
    """Checkpoints are pickles. Call this only to read our own, or one that the user trusts."""
    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"


TransformerEncoderLayerBase.__init__ = _init_unfused
del TransformerEncoderLayerBase._load_from_state_dict
PathManager.copy = staticmethod(_copy_whole)
checkpoint_utils._torch_persistent_save = save_or_raise
