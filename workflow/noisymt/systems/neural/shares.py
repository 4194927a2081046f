"""Shares of a GPU's memory among one user's processes.

A GPU has a lock file for each unit of its memory, and a share is some of those locks. So a process
that is killed gives its share back.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Timer
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from noisymt.core.lines import digest
from noisymt.core.paths import cache_folder
from noisymt.core.progress import logger

SECONDS_BETWEEN_TRIES = 0.2
SECONDS_BEFORE_TELLING = 5


class Gpu(NamedTuple):
    position: int  # Among those that this process sees.
    uuid: str  # A scheduler numbers each job's GPUs from 0, so the position names none.
    units: int

    def share_for(self, needed: int) -> int:
        """A job that needs more than half of a GPU has it alone."""
        return self.units if needed > self.units / 2 else needed


@contextmanager
def shares_of(gpus: list[Gpu], needed: int, count: int) -> Iterator[list[Gpu]]:
    """Waits for `needed` units on each of `count` GPUs, and gives those GPUs."""
    # Only the holder of this lock takes units, so small jobs cannot keep passing a large one.
    turn = FileLock(cache_folder() / "gpus" / f"{digest([gpu.uuid for gpu in gpus])}.lock")
    with ExitStack() as held:
        with _telling_of_a_long_wait(), turn:
            while not (chosen := _take(gpus, needed, count, held)):
                time.sleep(SECONDS_BETWEEN_TRIES)
        yield chosen


@contextmanager
def _telling_of_a_long_wait() -> Iterator[None]:
    message = "Waiting for a GPU that other noisymt jobs are using."
    timer = Timer(SECONDS_BEFORE_TELLING, logger.info, [message])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _take(gpus: list[Gpu], needed: int, count: int, held: ExitStack) -> list[Gpu]:
    """The emptiest GPUs. All or none, so that two jobs never each hold half of what they need."""
    with ExitStack() as looking:
        free = {gpu: _lock_free_units(gpu, looking) for gpu in gpus}
        roomy = [gpu for gpu in gpus if len(free[gpu]) >= gpu.share_for(needed)]
        if len(roomy) < count:
            return []
        chosen = sorted(roomy, key=lambda gpu: gpu.units - len(free[gpu]))[:count]
        for gpu in chosen:
            for lock in free[gpu][: gpu.share_for(needed)]:
                held.enter_context(lock)  # Locks count their holders, so this outlasts `looking`.
        return chosen


def _lock_free_units(gpu: Gpu, held: ExitStack) -> list[BaseFileLock]:
    locks: list[BaseFileLock] = []
    for unit in range(gpu.units):
        with suppress(Timeout):
            lock = FileLock(cache_folder() / "gpus" / gpu.uuid / f"{unit}.lock", timeout=0)
            locks.append(held.enter_context(lock))
    return locks
