"""Which devices torch is to use. No two of a user's processes take the same GPU."""

import functools
import time
from pathlib import Path

import torch
from filelock import BaseFileLock, FileLock, Timeout

from noisymt.errors import InputError
from noisymt.paths import cache_folder
from noisymt.progress import logger

SECONDS_BETWEEN_TRIES = 2
CPU_BATCH_PIECES = 20_000
GPU_BYTES_PER_PIECE = 2**18  # Several times what Transformer base needs, by its tensors' sizes.
_held: list[BaseFileLock] = []  # Until the process ends, however it ends.


def torch_device(device: str) -> str:
    return claim_devices(device, 1)[0]


def batch_pieces(device: str) -> int:
    """How many source pieces to search at once, over all beams."""
    if device == "cpu":
        return CPU_BATCH_PIECES
    return int(torch.cuda.get_device_properties(device).total_memory // GPU_BYTES_PER_PIECE)


@functools.cache
def claim_devices(device: str, count: int) -> list[str]:
    """Waits until that many GPUs are free."""
    found = torch.cuda.device_count() if device != "cpu" and torch.cuda.is_available() else 0
    if not found and device != "gpu":
        return ["cpu"] * count
    if found < count:
        raise InputError(f"This job is set to use {count} GPU(s), but torch finds {found}.")
    # By UUID, since a scheduler numbers each job's GPUs from 0.
    names = [torch.cuda.get_device_properties(index).uuid for index in range(found)]
    files = [cache_folder() / "gpus" / f"{name}.lock" for name in names]
    if not (taken := _take(files, count)):
        logger.info("Waiting for a GPU that other noisymt jobs are using.")
    while not taken:
        time.sleep(SECONDS_BETWEEN_TRIES)
        taken = _take(files, count)
    return [f"cuda:{index}" for index in taken]


def _take(files: list[Path], count: int) -> list[int]:
    """All or none, so that two jobs never each hold half of what they need."""
    locks = {}
    for index, file in enumerate(files):
        try:
            locks[index] = FileLock(file).acquire(timeout=0).lock
        except Timeout:
            continue
        if len(locks) == count:
            _held.extend(locks.values())
            return list(locks)
    for lock in locks.values():
        lock.release()
    return []
