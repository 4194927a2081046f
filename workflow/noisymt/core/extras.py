"""The optional dependencies, which pyproject.toml lists under the same names."""

import shlex
import sys
from importlib.util import find_spec

from noisymt.core.errors import InputError

_NEURAL = ("torch", "ctranslate2", "bitarray", "cffi", "hydra", "omegaconf")
MODULES = {"": (), "neural": _NEURAL, "pretrained": (*_NEURAL, "subword_nmt", "transformers")}
MODULES["learning"] = ("lightgbm", "simplemma", "wordfreq")
MODULES["bertscore"] = ("torch", "bert_score")


def require(extra: str, user: str) -> None:
    """`user` names what needs the extra."""
    if missing := [module for module in MODULES[extra] if not find_spec(module)]:
        command = shlex.join([sys.executable, "-m", "pip", "install", f"noisymt[{extra}]"])
        raise InputError(f"{user} needs {missing[0]}, which is not installed; run: {command}")
