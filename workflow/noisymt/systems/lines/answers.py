"""Finished lines, kept by system and text, so that nothing is paid for twice."""

import sqlite3
import threading
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from noisymt.core.errors import InputError
from noisymt.core.lines import digest, fitted
from noisymt.core.progress import logger, meter
from noisymt.systems.base import Seed

# A write-ahead log makes commits cheap. With an exclusive lock, it works on a network disk too.
_OPEN = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS answers (
    source, text, tokens_read, tokens_written, condition, seconds, PRIMARY KEY (source, condition)
)"""
_STORE = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?)"
_FIND = "SELECT rowid, * FROM answers WHERE source = ? AND condition IN ('', ?) ORDER BY condition"


class Answer(NamedTuple):
    text: str
    tokens_read: int = 0
    tokens_written: int = 0
    condition: str = ""  # If the reply was cut: at which token limit. Another limit asks again.


Keep = Callable[[dict[str, Answer]], None]  # Stores answers by their texts. Any thread may call it.


class Backend(ABC):
    """It is made from its system's folder, its manifest, its settings and a Runtime."""

    identity: object  # Plain data: all that shapes an answer, apart from the text.
    condition = ""
    seed: Seed | None = None  # Only if the same system could be asked with no seed,
    unseeded_identity: object = None  # in which case it would have this identity.

    @abstractmethod
    def answer(self, texts: list[str], keep: Keep) -> None:
        """Gives `keep` each answer as soon as it is sure, in any order."""

    def refuse_cut(self, cut: list[str], of: int) -> None:  # noqa: B027
        """Raises, unless the texts whose replies were cut may stand as blanks."""

    def fits(self, text: str) -> bool:
        return True


class Answers:
    def __init__(self, backend: Backend, folder: Path) -> None:
        self.backend, self.file = backend, folder / f"{digest(backend.identity)}.sqlite"
        self.readable = [self.file]  # Where to look for an answer, in order.
        self.locked = [self.file]
        if backend.seed:
            unseeded = folder / f"{digest(backend.unseeded_identity)}.sqlite"
            # All seeds take this lock, as they share the system's limit on requests.
            self.locked = [unseeded, self.file]
            # An answer that was asked with no seed is one sample, so only one seed may use it.
            if backend.seed.index == 0:
                self.readable = [self.file, unseeded]
        # The tokens and seconds that the answers so far took when they were new.
        self.usage: dict[str, float] = defaultdict(int)
        self.counted = {file: bytearray() for file in self.readable}  # A bit for each row.

    def to(self, texts: list[str]) -> list[str]:
        """One job at a time asks a system, so that two never ask the same or pass its limit."""
        wanted = [text for text in dict.fromkeys(texts) if text.strip()]
        if not wanted:
            return [""] * len(texts)
        with ExitStack() as locks:
            for file in self.locked:
                locks.enter_context(FileLock(f"{file}.lock"))
            answers: dict[str, Answer] = {}
            for file in filter(Path.exists, self.readable):
                if kept := self._look_up(file, [text for text in wanted if text not in answers]):
                    logger.info("Lines answered before, and kept in %s: %d", file, len(kept))
                    answers |= kept
            if missing := [text for text in wanted if text not in answers]:
                self._ask(missing)
                answers |= self._look_up(self.file, missing)
        if cut := [text for text in wanted if answers[text].condition]:
            self.backend.refuse_cut(cut, len(wanted))
        return [answers[text].text if text.strip() else "" for text in texts]

    def _ask(self, texts: list[str]) -> None:
        start, turn = time.monotonic(), threading.Lock()

        def keep(batch: dict[str, Answer]) -> None:
            nonlocal start
            with turn, store:
                seconds, start = (time.monotonic() - start) / len(batch), time.monotonic()
                for source, answer in batch.items():
                    one_line = answer._replace(text=fitted(answer.text.strip()))
                    store.execute(_STORE, (source, *one_line, seconds))
                bar.update(len(batch))

        with _opened(self.file) as store, meter("asking", total=len(texts), unit=" lines") as bar:
            self.backend.answer(texts, keep)

    def _look_up(self, file: Path, sources: list[str]) -> dict[str, Answer]:
        answers = {}
        with _opened(file) as store:
            for source in sources:
                if row := store.execute(_FIND, (source, self.backend.condition)).fetchone():
                    number, _, text, read, written, condition, seconds = row
                    answers[source] = Answer(text, read, written, condition)
                    self._count_once(file, number, answers[source], seconds)
        return answers

    def _count_once(self, file: Path, row: int, answer: Answer, seconds: float) -> None:
        counted = self.counted[file]
        byte, bit = divmod(row, 8)
        counted += bytes(max(0, byte + 1 - len(counted)))
        if not counted[byte] >> bit & 1:
            counted[byte] |= 1 << bit
            self.usage["answers"] += 1
            self.usage["replies_cut"] += 1 if answer.condition else 0
            self.usage["seconds"] += seconds
            self.usage["tokens_read"] += answer.tokens_read
            self.usage["tokens_written"] += answer.tokens_written


@contextmanager
def _opened(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(file, check_same_thread=False)) as store:
            store.executescript(_OPEN)
            yield store
    except sqlite3.Error as error:
        raise InputError(f"{file}: {error}. If it is damaged, delete it.") from None
