"""Makes fairseq 0.12.2 run on current Python and torch. Import this before fairseq."""

import dataclasses
import os
import shutil
import sys
import warnings
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch  # noqa: F401  (imported first, so that its dataclasses are left alone)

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
with patch("dataclasses.dataclass", _hashable_dataclass):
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


def trust_own_checkpoints() -> None:
    """Checkpoints hold config objects. Only training reads them, and only those that it wrote."""
    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"


TransformerEncoderLayerBase.__init__ = _init_unfused
del TransformerEncoderLayerBase._load_from_state_dict
PathManager.copy = staticmethod(_copy_whole)
