"""Which devices torch is to use. No two of a user's processes work on one GPU at a time."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from noisymt.errors import InputError
from noisymt.paths import cache_folder
from noisymt.progress import logger
from noisymt.systems.gpus import wants_a_gpu

SECONDS_BETWEEN_TRIES = 2
CPU_BATCH_PIECES = 20_000
GPU_BYTES_PER_PIECE = 2**18  # Several times what Transformer base needs, by its tensors' sizes.


def batch_pieces(device: str) -> int:
    """How many source pieces to search at once, over all beams."""
    if device == "cpu":
        return CPU_BATCH_PIECES
    return int(torch.cuda.get_device_properties(device).total_memory // GPU_BYTES_PER_PIECE)


@contextmanager
def claimed(device: str, count: int = 1) -> Iterator[list[str]]:
    """Waits until that many GPUs are free. A translator claims one only while it searches."""
    if not wants_a_gpu(device):
        yield ["cpu"] * count
        return
    # By UUID, since a scheduler numbers each job's GPUs from 0.
    names = [torch.cuda.get_device_properties(index).uuid for index in range(_usable(count))]
    files = [cache_folder() / "gpus" / f"{name}.lock" for name in names]
    with ExitStack() as held:
        if not (taken := _take(files, count, held)):
            logger.info("Waiting for a GPU that other noisymt jobs are using.")
        while not taken:
            time.sleep(SECONDS_BETWEEN_TRIES)
            taken = _take(files, count, held)
        held.callback(torch.cuda.empty_cache)
        first, *others = (f"cuda:{index}" for index in taken)
        # The others are for other processes, which a GPU in exclusive mode would then refuse.
        yield [_tried(first), *others]


def _usable(count: int) -> int:
    try:
        torch.cuda.init()
    except (RuntimeError, AssertionError) as error:
        raise _unusable(error) from None
    if (found := int(torch.cuda.device_count())) < count:
        raise InputError(f"This job is set to use {count} GPU(s), but torch finds {found}.")
    return found


def _tried(device: str) -> str:
    """torch lists a GPU that is too old for its kernels."""
    try:
        torch.ones(1, device=device).add(1).item()
    except RuntimeError as error:
        raise _unusable(error) from None
    return device


def _unusable(error: Exception) -> InputError:
    return InputError(
        f"torch {torch.__version__} cannot use a GPU here: {str(error).splitlines()[0].rstrip('.')}"
        ". Install a build of torch that suits this GPU and its driver, or set the device to `cpu`."
    )


def _take(files: list[Path], count: int, held: ExitStack) -> list[int]:
    """All or none, so that two jobs never each hold half of what they need."""
    taken = []
    with ExitStack() as locks:
        for index, file in enumerate(files):
            try:
                locks.enter_context(FileLock(file, timeout=0))
            except Timeout:
                continue
            taken.append(index)
            if len(taken) == count:
                held.push(locks.pop_all())
                return taken
    return []
