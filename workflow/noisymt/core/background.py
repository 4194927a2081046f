"""Letting a command use a second core. Jobs and callers in Python keep to one process."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")

MAY_FORK = ContextVar("may_fork", default=False)
_TASK: ContextVar[Callable[[], Any]] = ContextVar("task")


def in_background(task: Callable[..., T], *arguments: Any) -> Callable[[], T]:
    """Starts the task if a core is free for it. The function that is returned gives its result."""
    call = partial(task, *arguments)
    if not (MAY_FORK.get() and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1):
        return call
    # The fork hands over the arguments. Otherwise a thread pickles them while they are in use.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _start_worker, (call,))
    future = pool.submit(_run_task)
    pool.shutdown(wait=False)
    return future.result


def _start_worker(task: Callable[[], Any]) -> None:
    _TASK.set(task)
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()


def _end_with(parent: Any) -> None:
    """A killed command would leave its worker waiting for ever."""
    parent.join()
    os._exit(1)


def _run_task() -> Any:
    return _TASK.get()()
