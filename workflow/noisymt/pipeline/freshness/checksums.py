"""Files' checksums, remembered so that an unchanged corpus is not read at every run."""

import time
from contextlib import suppress
from pathlib import Path

from noisymt.core.errors import DamagedRecord
from noisymt.core.lines import checksum, read_json, write_json
from noisymt.core.progress import say

LARGE_BYTES = 2**29
# A file written twice within one tick of its file system's clock would look unchanged.
SETTLED_NANOSECONDS = 2 * 10**9


class Checksums:
    """`memory` is only a cache: without it, every file is read once more."""

    def __init__(self, memory: Path) -> None:
        self.memory = memory
        self.earlier: dict[str, str] = {}
        self.seen: dict[str, str] = {}
        with suppress(OSError, DamagedRecord):
            self.earlier = read_json(memory, dict[str, str])

    def of(self, file: Path) -> str:
        stat, now = file.stat(), time.time_ns()
        # `touch` can set mtime back, but no program can set ctime back.
        stamp = f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        if not (sha256 := self.seen.get(stamp) or self.earlier.get(stamp)):
            if stat.st_size > LARGE_BYTES:
                say(f"Reading {file}, for its checksum.")
            sha256 = checksum(file)
        if now - stat.st_ctime_ns > SETTLED_NANOSECONDS:
            self.seen[stamp] = sha256
        return sha256

    def remember(self) -> None:
        if self.seen != self.earlier:
            with suppress(OSError):
                write_json(self.memory, self.seen)
