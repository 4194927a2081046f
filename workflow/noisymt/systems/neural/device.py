"""Where torch works: on the processor, or within a share of a GPU's memory."""

import gc
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import RLock
from typing import Any, TypeVar

import torch

from noisymt.core.errors import InputError
from noisymt.core.paths import RUN_VARIABLE
from noisymt.core.progress import logger
from noisymt.systems.gpus import wants_a_gpu
from noisymt.systems.neural.shares import Gpu, shares_of

UNIT = 2**30  # In bytes.
CUDAS_UNITS = 1  # What CUDA itself takes in each process.
WHOLE = 2**60  # More bytes than any GPU has.
# The last of these errors is from a GPU that is set to admit one process at a time.
NO_ROOM = re.compile("out of memory|ALLOC_FAILED|busy or unavailable")

Result = TypeVar("Result")


def run_on_devices(
    device: str,
    needed: int,
    work: Callable[[list[str]], Result],
    count: int = 1,
    remedy: str = "free some of its memory",
) -> Result:
    """Calls `work` with `count` devices, once they have the `needed` bytes to spare.

    Work that outgrows its share starts again with twice as much, so it must be repeatable.
    """
    if not wants_a_gpu(device):
        return work(["cpu"] * count)
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans each new shape for half a second.
    with _share.in_use():
        _share.take(needed if count == 1 else WHOLE, count)
        while True:
            try:
                _share.enforce()
                return work(_share.devices)
            except RuntimeError as error:
                if not NO_ROOM.search(str(error)):
                    raise
            gc.collect()  # The error held the work's tensors.
            if _share.size == WHOLE:
                raise InputError(
                    f"This job does not fit the GPU, even alone; {remedy}, "
                    "or set the device to `cpu`."
                )
            logger.info("This job needs more of the GPU, so it starts again with a larger share.")
            _share.take(2 * _share.size, count)


def with_every_gpu(work: Callable[[], Result]) -> Result:
    """For another package's model, which picks its own device and keeps to no share."""
    if not torch.cuda.is_available():
        return work()
    return run_on_devices("gpu", WHOLE, lambda _: work(), torch.cuda.device_count())


@contextmanager
def moved(model: Any, device: str) -> Iterator[None]:
    """The model goes back to the processor, as its share of the GPU may pass to another job.

    It gets the weights that it had there, which saves a copy, so the work must not change them.
    """
    kept = [(weights, weights.data) for weights in model.parameters()]
    try:
        model.to(device)
        yield
    finally:
        for weights, data in kept:
            weights.data = data
        model.to("cpu")


def free_bytes(device: str) -> int:
    """What this process can still take: within its share, and beside other programs."""
    free, total = torch.cuda.mem_get_info(device)
    allowed = total * torch.cuda.get_per_process_memory_fraction(device)
    reachable = min(allowed, free + torch.cuda.memory_reserved(device))
    return int(reachable - torch.cuda.memory_allocated(device))


class _Share:
    """What this process holds: `size` bytes on each of its `devices`."""

    def __init__(self) -> None:
        self.devices: list[str] = []
        self.size, self.held, self.one_thread = 0, ExitStack(), RLock()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """A pipeline's job keeps its share, since CUDA keeps some memory until a process ends."""
        with self.one_thread:
            try:
                yield
            finally:
                if RUN_VARIABLE not in os.environ:
                    self.give_back()

    def take(self, size: int, count: int) -> None:
        if size <= self.size and count == len(self.devices):
            return
        self.give_back()
        usable_units = max(1, math.ceil(size / UNIT))
        units = usable_units + CUDAS_UNITS
        gpus = self.held.enter_context(shares_of(_gpus(count), units, count))
        self.held.callback(torch.cuda.empty_cache)
        self.devices = [f"cuda:{gpu.position}" for gpu in gpus]
        is_alone = gpus[0].share_for(units) == gpus[0].units
        self.size = WHOLE if is_alone else usable_units * UNIT

    def enforce(self) -> None:
        """Past its share this job runs out of memory, and not another. Other processes have any
        further devices, which a GPU in exclusive mode would refuse them if this one touched it.
        """
        device = self.devices[0]
        _require_kernels(device)
        total = torch.cuda.get_device_properties(device).total_memory
        usual = torch.cuda.get_per_process_memory_fraction(device)
        self.held.callback(torch.cuda.set_per_process_memory_fraction, usual, device)
        torch.cuda.set_per_process_memory_fraction(min(1.0, self.size / total), device)

    def give_back(self) -> None:
        self.held.close()
        self.devices, self.size = [], 0


_share = _Share()


def _gpus(at_least: int) -> list[Gpu]:
    try:
        torch.cuda.init()
    except (RuntimeError, AssertionError) as error:
        raise _unusable(error) from None
    if (count := torch.cuda.device_count()) < at_least:
        raise InputError(f"This job is set to use {at_least} GPU(s), but torch finds {count}.")
    cards = map(torch.cuda.get_device_properties, range(count))
    return [Gpu(at, str(c.uuid), max(1, c.total_memory // UNIT)) for at, c in enumerate(cards)]


def _require_kernels(device: str) -> None:
    """torch lists a GPU that is too old for its kernels."""
    try:
        torch.ones(1, device=device).add(1).item()
    except RuntimeError as error:
        if NO_ROOM.search(str(error)):
            raise
        raise _unusable(error) from None


def _unusable(error: Exception) -> InputError:
    return InputError(
        f"torch {torch.__version__} cannot use a GPU here: {str(error).splitlines()[0].rstrip('.')}"
        ". Install a build of torch that suits this GPU and its driver, or set the device to `cpu`."
    )
