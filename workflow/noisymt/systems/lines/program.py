"""Running a program that reads lines and writes lines."""

import copy
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, cast

import psutil

from noisymt.core.errors import InputError
from noisymt.core.lines import batches, checksum, decode_lines
from noisymt.core.progress import progress
from noisymt.systems.base import Runtime
from noisymt.systems.command import Command
from noisymt.systems.folder import Manifest
from noisymt.systems.lines.backend import Answer, Backend, Keep

LAST_WORDS = 600  # How many bytes of a failed program's output a message shows.


class Program(Backend):
    def __init__(self, folder: Path, manifest: Manifest, system: Command, runtime: Runtime) -> None:
        self.name = f"{folder.name}: the program {system.run[0]}"
        self.system = system = system.with_paths_from(runtime.access.workplace)
        self.states = {file: _state(file) for file in system.own_files()}
        files = [*map(checksum, system.own_files())]
        self.checksums = dict(zip(system.own_files(), files, strict=True))
        self.run = system.command_line()
        self.identity = [self.run, system.version, files, str(system.workplace.resolve())]
        if system.seed and self.run == system.run:  # It is not told the seed, and draws its own.
            self.unseeded = copy.copy(self)
            self.seed, self.identity = system.seed, [self.identity, system.seed.number]

    def answer(self, texts: list[str], keep: Keep) -> None:
        for batch in batches(texts, self.system.lines_at_once):
            self._require_same_files(may_be_touched=True)
            lines = self._run(batch)
            self._require_same_files(may_be_touched=False)  # It may have read an edit since undone.
            keep(dict(zip(batch, map(Answer, lines), strict=True)))

    def _require_same_files(self, may_be_touched: bool) -> None:
        for file, before in self.states.items():
            if (now := _state(file)) == before:
                continue
            if not (may_be_touched and now and checksum(file) == self.checksums[file]):
                raise InputError(
                    f"{self.name}: {file} has changed while it was in use, so no later line is "
                    "kept; run again. If the program writes that file, take it out of `run`."
                )
            self.states[file] = now

    def _run(self, texts: list[str]) -> list[str]:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as said:
            given.writelines(f"{text}\n".encode() for text in texts)
            given.seek(0)
            process, lines = self._start(given, said), []
            try:
                for line in progress(self._lines(process), "translating", len(texts)):
                    lines.append(line)
                    if len(lines) > len(texts):
                        raise InputError(f"wrote more lines than the {len(texts):,} that it read")
                if status := process.wait(self.system.timeout):
                    raise InputError(f"ended with status {status}")
                if len(lines) < len(texts):
                    raise InputError(f"read {len(texts):,} lines, and wrote {len(lines):,}")
                return lines
            except (Empty, subprocess.TimeoutExpired):
                cause = f"stalled for its `timeout` of {self.system.timeout:g} seconds"
                cause += f", after {len(lines):,} of {len(texts):,} lines"
            except InputError as error:
                cause = str(error).removesuffix(".")
            finally:
                _stop(process)
            raise InputError(f"{self.name} {cause}. {_last_words(said, lines)}")

    def _start(self, given: IO[bytes], said: IO[bytes]) -> subprocess.Popen[bytes]:
        run, place = self.run, self.system.workplace
        try:
            return subprocess.Popen(
                run, cwd=place, stdin=given, stdout=subprocess.PIPE, stderr=said
            )
        except OSError as error:
            is_beside = place / run[0] in self.system.own_files() and "/" not in run[0]
            advice = f"; for the file of that name, write ./{run[0]}" if is_beside else ""
            raise InputError(f"{self.name} could not start: {error.strerror}{advice}.") from None

    def _lines(self, process: subprocess.Popen[bytes]) -> Iterator[str]:
        """A thread reads them, because reading a pipe has no timeout."""
        arrived: SimpleQueue[str | InputError | None] = SimpleQueue()

        def read() -> None:
            try:
                for line in decode_lines(cast(IO[bytes], process.stdout), "wrote bad output"):
                    arrived.put(line)
                arrived.put(None)
            except InputError as error:
                arrived.put(InputError(str(error).partition("; save")[0]))

        threading.Thread(target=read, daemon=True).start()
        while (line := arrived.get(timeout=self.system.timeout)) is not None:
            if isinstance(line, InputError):
                raise line
            yield line


def _state(file: Path) -> tuple[int, ...]:
    """Unlike a checksum, this shows an edit that was undone, and is quick for a large model."""
    with suppress(FileNotFoundError):
        status = file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Stops what the program started too, as it may be a script around the real one."""
    if process.poll() is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    process.kill()
    process.wait()


def _last_words(said: IO[bytes], lines: list[str]) -> str:
    said.seek(max(0, said.seek(0, os.SEEK_END) - LAST_WORDS))
    words = said.read().decode(errors="replace").strip()
    if lines and not words:
        words = lines[-1][-LAST_WORDS:]
    return f"Its last words: {' '.join(words.split())}" if words else "It said nothing."
