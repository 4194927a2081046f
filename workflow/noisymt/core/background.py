"""Letting a command use a second core. Jobs and callers in Python keep to one process."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

T = TypeVar("T")

_WORKERS: ContextVar[set[BaseProcess] | None] = ContextVar("workers", default=None)
_TASK: ContextVar[Callable[[], Any]] = ContextVar("task")


@contextmanager
def forking() -> Iterator[None]:
    """Tasks may run in the background. An error does not wait for those that are unfinished."""
    workers: set[BaseProcess] = set()
    token = _WORKERS.set(workers)
    try:
        yield
    finally:
        _WORKERS.reset(token)
        for worker in workers:
            worker.kill()


def in_background(task: Callable[..., T], *arguments: Any) -> Callable[[], T]:
    """Starts the task if a core is free for it.

    The function that is returned gives its result, or raises its error.
    """
    call, workers = partial(task, *arguments), _WORKERS.get()
    if workers is None or sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return call
    # The fork hands over the arguments. Otherwise a thread pickles them while they are in use.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _start_worker, (call,))
    others = multiprocessing.active_children()
    future = pool.submit(_run_task)
    workers.update(set(multiprocessing.active_children()).difference(others))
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
