"""The files of a system's answers: one for each version of it that has been seen."""

import sqlite3
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.lines import digest, read_json, write_json
from noisymt.systems.lines.backend import Answer, Backend
from noisymt.text.errors import is_an_error

# A write-ahead log makes commits cheap. With an exclusive lock, it works on a network disk too.
# The first release had no `models`, and gave the replies that were cut a `condition`.
_OPEN = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS answers (
    source, text, tokens_read, tokens_written, condition, seconds, PRIMARY KEY (source, condition)
);
CREATE TABLE IF NOT EXISTS models (source PRIMARY KEY, model)"""
_SELECT = """
SELECT answers.rowid, source, text, tokens_read, tokens_written, seconds, model
FROM answers LEFT JOIN models USING (source) WHERE condition = ''"""


class Store:
    """The answers of one version. Use it only while holding its system's lock."""

    def __init__(self, file: Path, backend: Backend) -> None:
        self.file, self.backend = file, backend

    def rows(self, sources: Iterable[str]) -> Iterator[tuple[int, str, Answer]]:
        """The number, the source and the answer, for each of the `sources` that it has."""
        return self._select(f"{_SELECT} AND source = ?", ([source] for source in sources))

    def answers(self, sources: Iterable[str]) -> dict[str, Answer]:
        return {source: answer for _, source, answer in self.rows(sources)}

    def sample(self, size: int) -> dict[str, Answer]:
        rows = self._select(f"{_SELECT} ORDER BY random() LIMIT ?", [[size]])
        return {source: answer for _, source, answer in rows}

    def _select(
        self, query: str, parameters: Iterable[list[str] | list[int]]
    ) -> Iterator[tuple[int, str, Answer]]:
        if not self.file.exists():
            return
        with self.opened() as database:
            rows = [row for given in parameters for row in database.execute(query, given)]
        for number, source, text, read, written, seconds, model in rows:
            text = self.backend.migrated(source, text) if model is None else text
            if text is not None:
                yield number, source, Answer(text, read, written, seconds, model or "")

    @contextmanager
    def opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.file, check_same_thread=False)) as database:
                database.executescript(_OPEN)
                yield database
        except sqlite3.Error as error:
            raise InputError(f"{self.file}: {error}. If it is damaged, delete it.") from None


def is_kept(source: str, answer: Answer) -> bool:
    """A gateway or a program may give its error as the text. That is used once, and asked again."""
    return not answer.fault and (is_an_error(source) or not is_an_error(answer.text))


def add(database: sqlite3.Connection, answers: dict[str, Answer]) -> None:
    with database:
        for source, answer in answers.items():
            if is_kept(source, answer):
                text, read, written, seconds, model, _ = answer
                row = (source, text, read, written, seconds)
                database.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, '', ?)", row)
                database.execute("INSERT OR REPLACE INTO models VALUES (?, ?)", (source, model))


class Versions:
    """The stores of one identity. One is current, and the others are set aside."""

    def __init__(self, folder: Path, backend: Backend) -> None:
        self.folder, self.backend, self.identity = folder, backend, digest(backend.identity)
        self.lock = folder / f"{self.identity}.sqlite.lock"

    def current(self) -> Store:
        return Store(_current_file(self.folder, self.identity), self.backend)

    def set_aside(self) -> list[Store]:
        files = {*self.folder.glob(f"{self.identity}*.sqlite")} - {self.current().file}
        return [Store(file, self.backend) for file in sorted(files)]

    def new(self) -> Store:
        name = f"{self.identity}.{time.strftime('%Y-%m-%d-%H%M%S')}-{uuid.uuid4().hex[:4]}.sqlite"
        return Store(self.folder / name, self.backend)

    def make_current(self, store: Store) -> None:
        write_json(self.folder / f"{self.identity}.json", store.file.name)


def is_set_aside(file: Path) -> bool:
    """Whether another store has taken the place of this one, which may have been deleted."""
    current = _current_file(file.parent, file.name.partition(".")[0])
    return current != file and current.exists()


def _current_file(folder: Path, identity: str) -> Path:
    pointer = folder / f"{identity}.json"
    name = read_json(pointer, str) if pointer.exists() else f"{identity}.sqlite"
    return folder / Path(name).name
