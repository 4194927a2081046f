"""Whether this machine has a GPU, found without torch, which may be unable to see it."""

import os
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path("/")
SIGNS = ("dev/nvidia[0-9]*", "usr/lib/wsl/lib/libcuda.so*")  # On Linux, and on it under Windows.
# Most laptops with an AMD processor have this file, so it counts only if torch is built for ROCm.
AMD_SIGNS = ("dev/kfd",)


def wants_a_gpu(device: str) -> bool:
    """`auto` wants one if this process may open one, and CUDA_VISIBLE_DEVICES does not hide all."""
    if device != "auto":
        return device == "gpu"
    is_for_amd = any("rocm" in build.version for build in distributions(name="torch"))
    signs = AMD_SIGNS if is_for_amd else SIGNS
    return not gpus_are_hidden() and any(os.access(c, os.R_OK) for s in signs for c in ROOT.glob(s))


def hide_gpus() -> None:
    """Hides them from this process, if torch has not looked yet, and from its children."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


def gpus_are_hidden() -> bool:
    return os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
