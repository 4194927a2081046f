"""Measuring a command, and making inputs of any size for it."""

import os
import shlex
import subprocess
import sys
import time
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


def resized(file: Path, size: int, copy: Path, step: int = 0) -> Path:
    """Past the file's end, a line joins halves of two lines, so that few lines repeat.

    Files that are in step stay so. With a `step`, the first lines are joined too.
    """
    lines = [line.split() for line in read_lines(file)]

    def line(at: int) -> str:
        first, second = lines[at % len(lines)], lines[(at + step + at // len(lines)) % len(lines)]
        return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])

    write_lines(copy, map(line, range(size)))
    return copy
