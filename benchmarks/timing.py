"""Measuring a command, and making inputs of any size for it."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from noisymt.core.lines import read_lines, write_lines

NOISYMT = Path(sys.executable).with_name("noisymt")


class Usage(NamedTuple):
    seconds: float  # By the clock.
    cpu_seconds: float  # With those of every process that it started.
    megabytes: float  # The peak of its largest process.


def measured(*command: object, **options: Any) -> Usage:
    """`options` go to Popen. A command that fails ends the benchmark."""
    words, began = list(map(str, command)), time.monotonic()
    with TemporaryFile("w+") as said:
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=said, **options)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            said.seek(0)
            sys.exit(f"{said.read()}This failed: {shlex.join(words)}")
    return Usage(time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def spliced(lines: Iterable[str], size: int, step: int = 0) -> Iterator[str]:
    """Past the text's end, a line joins halves of two lines, so that few lines repeat.

    Texts that are in step stay so. With a `step`, the first lines are joined too.
    """
    words = [line.split() for line in lines]
    for at in range(size):
        first, second = words[at % len(words)], words[(at + step + at // len(words)) % len(words)]
        yield " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def resized(file: Path, size: int, copy: Path, step: int = 0) -> Path:
    write_lines(copy, spliced(read_lines(file), size, step))
    return copy
