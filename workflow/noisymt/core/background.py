"""Letting a command use a second core. Jobs and callers in Python keep to one process."""

import multiprocessing
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

MAY_FORK = ContextVar("may_fork", default=False)


def in_background(task: Callable[[], T]) -> Callable[[], T]:
    """Starts the task if a core is free for it. The function that is returned gives its result."""
    if not (MAY_FORK.get() and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1):
        return task
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def work() -> None:
        receiver.close()
        with suppress(BaseException):
            sender.send(task())

    context.Process(target=work, daemon=True).start()
    sender.close()

    def result() -> T:
        try:
            found: T = receiver.recv()
        except EOFError:  # It failed, and will say why when it is done here.
            return task()
        return found

    return result
