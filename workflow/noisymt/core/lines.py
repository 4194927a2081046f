"""Lines of text: the one place that decides what a line is."""

import bz2
import codecs
import gzip
import hashlib
import io
import json
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, starmap, zip_longest
from pathlib import Path
from typing import IO, Any, TypeVar

from noisymt.core.errors import DamagedRecord, InputError

MAX_LINE_CHARACTERS = 100_000
DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_COUNTED_FURTHER = 50_000  # Lines past a shorter text's end, which are read only for a message.

# Other tools would end a line or a field at these, and the two sides would drift apart.
_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")

# Text is decoded in blocks, so a bad byte is marked and found later, when its line is known.
codecs.register_error("nul", lambda error: ("\0", getattr(error, "end")))  # noqa: B009

T = TypeVar("T")
Named = tuple[str, Iterable[str]]  # Lines, with what a message calls them.


def decode_lines(
    stream: IO[bytes], name: str, encoding: str = "utf-8", otherwise: str = ""
) -> Iterator[str]:
    """Lines without their ends. Only a line feed ends one; other breaks become spaces."""
    with io.TextIOWrapper(stream, encoding, errors="nul", newline="\n") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 3), ""), 1):
            if number == 1 and "\n" not in line and line.count("\r") > 1:
                raise InputError(
                    f"{name}: its lines end in lone carriage returns; save it with LF or CRLF."
                )
            # Files joined with `cat` have byte-order marks on later lines too.
            line = line.removeprefix("\ufeff").removesuffix("\n").removesuffix("\r")
            if "\0" in line:
                raise InputError(
                    f"{name}, line {number}: this is not {encoding} text; "
                    f"save it as UTF-8{otherwise}."
                )
            if len(line) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{name}, line {number}: longer than the limit of "
                    f"{MAX_LINE_CHARACTERS:,} characters."
                )
            yield _BREAKS.sub(" ", line)


def read_lines(path: Path) -> Iterator[str]:
    """For noisymt's own files. A compressed one is known by its name."""
    with refusing_damage(f"{path}: it is damaged, or is not what its name says."):
        yield from decode_lines(DECOMPRESSORS.get(path.suffix, open)(path, "rb"), str(path))


@contextmanager
def refusing_damage(message: str, *more: type[Exception]) -> Iterator[None]:
    """Turns an error in compressed data into the user's `message`."""
    damage: tuple[type[Exception], ...] = (zlib.error, lzma.LZMAError, EOFError, OSError, *more)
    try:
        yield
    except damage as error:
        if isinstance(error, OSError) and error.errno:  # The system's, and not gzip's or bz2's.
            raise
        raise InputError(message) from None


def one_line(text: str, place: str) -> str:
    """A cell or a segment, which may hold breaks of any kind."""
    if len(text) > MAX_LINE_CHARACTERS:
        raise InputError(f"{place}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
    if _NOT_TEXT.search(text):
        raise InputError(f"{place}: it holds a NUL or half of a character; delete that.")
    return _BREAKS.sub(" ", text).replace("\n", " ")


def fitted(text: str, limit: int = MAX_LINE_CHARACTERS) -> str:
    """Makes what a model or a rule wrote into a line that every reader accepts."""
    return one_line(_NOT_TEXT.sub("", text)[:limit], "")


def as_lines(lines: Iterable[str], name: str) -> Iterator[str]:
    """Checks lines from a caller in Python, and removes their ends and byte-order marks."""
    if isinstance(lines, str | Path):
        raise InputError(f"{name}: give a list of lines or an open file, not one string or path.")

    def checked(number: int, line: object) -> str:
        place = f"{name}, line {number}"
        if not isinstance(line, str):
            kind = type(line).__name__
            raise InputError(f"{place}: expected text, and not {kind}; give a flat list of lines.")
        return one_line(line.removeprefix("\ufeff").rstrip("\r\n"), place)

    return starmap(checked, enumerate(lines, 1))


def create(path: Path) -> IO[str]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with create(path) as file:
        for line in lines:
            file.write(f"{line}\n")


def read_json(path: Path, shape: Any = None) -> Any:
    """For noisymt's own files. `shape` is the type that the content must have."""
    from pydantic import TypeAdapter  # Slow to import.

    try:
        content = json.loads(path.read_bytes())
        return TypeAdapter(shape).validate_python(content) if shape else content
    except (ValueError, RecursionError):
        raise DamagedRecord(path) from None


def write_json(path: Path, value: object) -> None:
    """Writes the file whole or not at all, since some are read again after a kill."""
    unfinished = path.with_name(f".{path.name}.tmp")
    write_lines(unfinished, [json.dumps(value, ensure_ascii=False, indent=1)])
    unfinished.replace(path)


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(value: object) -> str:
    """A short checksum of plain data."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def in_step(named: Sequence[tuple[str, Iterable[Any]]]) -> Iterator[tuple[Any, ...]]:
    """Rows across streams that must be equally long."""
    rows: Iterator[tuple[Any, ...]] = zip_longest(*(stream for _, stream in named))
    for done, row in enumerate(rows):
        if None in row:
            counts = [done + (cell is not None) for cell in row]
            for rest in islice(rows, _COUNTED_FURTHER):
                counts = [n + (cell is not None) for n, cell in zip(counts, rest, strict=True)]
            said = [f"{n:,}" if n <= done + _COUNTED_FURTHER else f"over {n - 1:,}" for n in counts]
            sizes = " but ".join(
                f"{named[said.index(n)][0]} has {n} lines" for n in dict.fromkeys(said)
            )
            raise InputError(f"{sizes}; they must match line by line.")
        yield row


def read_in_step(*paths: Path) -> Iterator[tuple[str, ...]]:
    return in_step([(str(path), read_lines(path)) for path in paths])


def regrouped(items: Iterable[T], groups: Iterable[Sequence[object]]) -> list[list[T]]:
    """Parts `items` into lists that are as long as those of `groups`."""
    remaining = iter(items)
    return [list(islice(remaining, len(group))) for group in groups]


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
