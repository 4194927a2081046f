"""Models that others trained. Each module copies one into a system's folder, and runs it."""

import importlib
from typing import Any

from noisymt.errors import InputError


def optional(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError:
        raise InputError(
            f"A pretrained system needs {package}; install noisymt with its extra, [pretrained]."
        ) from None
