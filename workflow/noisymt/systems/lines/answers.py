"""Finished lines, kept by system and text, so that nothing is paid for twice."""

import sqlite3
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from noisymt.core.errors import InputError
from noisymt.core.lines import digest, fitted
from noisymt.core.progress import logger, meter

# A log makes each commit cheap. With one process at a time, it works on a network's disk too.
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
    condition: str = ""  # That of its backend, if the reply was cut. It counts only under that one.


Keep = Callable[[dict[str, Answer]], None]  # Stores answers by their texts. Any thread may call it.


class Backend(ABC):
    """It is made from its system's folder, its manifest, its settings and a Runtime."""

    identity: object  # Plain data: all that shapes an answer, apart from the text.
    condition = ""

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
        # What the answers so far cost when they were new. Each counts once, by a bit for its row.
        self.usage: Counter[str] = Counter()
        self.counted = bytearray()

    def to(self, texts: list[str]) -> list[str]:
        """One job at a time asks a system, so that two never ask the same or pass its limit."""
        wanted = [text for text in dict.fromkeys(texts) if text.strip()]
        if not wanted:
            return [""] * len(texts)
        try:
            with (
                FileLock(f"{self.file}.lock"),
                closing(sqlite3.connect(self.file, check_same_thread=False)) as store,
            ):
                store.executescript(_OPEN)
                found = {text: own for text in wanted if (own := self._find(store, text))}
                if found:
                    logger.info("Lines answered before, and kept in %s: %d", self.file, len(found))
                if missing := [text for text in wanted if text not in found]:
                    self._ask(store, missing)
                    found |= {text: own for text in missing if (own := self._find(store, text))}
        except sqlite3.Error as error:
            raise InputError(f"{self.file}: {error}. If it is damaged, delete it.") from None
        if cut := [text for text in wanted if found[text].condition]:
            self.backend.refuse_cut(cut, len(wanted))
        return [found[text].text if text.strip() else "" for text in texts]

    def _ask(self, store: sqlite3.Connection, texts: list[str]) -> None:
        start, turn = time.monotonic(), threading.Lock()

        def keep(batch: dict[str, Answer]) -> None:
            nonlocal start
            with turn, store:
                seconds, start = (time.monotonic() - start) / len(batch), time.monotonic()
                for text, own in batch.items():
                    store.execute(_STORE, (text, fitted(own.text.strip()), *own[1:], seconds))
                bar.update(len(batch))

        with meter("asking", total=len(texts), unit=" lines") as bar:
            self.backend.answer(texts, keep)

    def _find(self, store: sqlite3.Connection, source: str) -> Answer | None:
        if not (row := store.execute(_FIND, (source, self.backend.condition)).fetchone()):
            return None
        number, _, text, read, written, condition, seconds = row
        byte, bit = divmod(number, 8)
        self.counted += bytes(max(0, byte + 1 - len(self.counted)))
        if not self.counted[byte] >> bit & 1:
            self.counted[byte] |= 1 << bit
            self.usage.update(answers=1, replies_cut=int(bool(condition)), seconds=seconds)
            self.usage.update(tokens_read=read, tokens_written=written)
        return Answer(text, read, written, condition)
