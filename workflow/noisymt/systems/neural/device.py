"""Which device torch is to use."""

import torch

from noisymt.errors import InputError


def torch_device(device: str) -> str:
    if device == "gpu" and not torch.cuda.is_available():
        raise InputError("The device is set to gpu, but torch finds none.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"
