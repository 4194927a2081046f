"""Progress as plain log lines, which stay readable when several jobs share a terminal."""

import logging
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

logger = logging.getLogger("noisymt")
SECONDS_BETWEEN_LINES = 15

T = TypeVar("T")


class _ToLog:
    def write(self, text: str) -> None:
        if text.strip():
            logger.info(text.strip())

    def flush(self) -> None:
        pass


def say(*lines: str) -> None:
    """Tells the user at once, from a process that has no log."""
    for line in lines:
        print(line, file=sys.stderr, flush=True)


def meter(label: str, **options: Any) -> Any:
    """A tqdm meter that stays silent if the work is quick."""
    return tqdm(
        desc=label,
        file=_ToLog(),
        delay=SECONDS_BETWEEN_LINES,
        mininterval=SECONDS_BETWEEN_LINES,
        maxinterval=float("inf"),
        ncols=0,
        position=0,
        **options,
    )


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    counted: Iterable[T] = meter(label, iterable=items, total=total, unit=" lines")
    return counted
