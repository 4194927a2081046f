"""Lines of text: the one place that decides what a line is."""

import codecs
import gzip
import hashlib
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Any, TypeVar

from noisymt.errors import InputError

MAX_LINE_CHARACTERS = 100_000

# Other tools would end a line or a field at these, and the two sides would drift apart.
_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")

# Text is decoded in blocks, so a bad byte is marked and found later, when its line is known.
codecs.register_error("nul", lambda error: ("\0", getattr(error, "end")))  # noqa: B009

T = TypeVar("T")


def decode_lines(stream: IO[bytes], name: str, encoding: str = "utf-8") -> Iterator[str]:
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
                    "save it as UTF-8, or declare the source's `encoding` in the experiment."
                )
            if len(line) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{name}, line {number}: longer than the limit of "
                    f"{MAX_LINE_CHARACTERS:,} characters."
                )
            yield _BREAKS.sub(" ", line)


def read_lines(path: Path) -> Iterator[str]:
    """The path `-` is standard input, and a name that ends in .gz is decompressed."""
    opener: Any = gzip.open if path.suffix == ".gz" else open
    try:
        yield from decode_lines(
            sys.stdin.buffer if str(path) == "-" else opener(path, "rb"), str(path)
        )
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(f"{path}: it is damaged, or is not a gzip file.") from None


def create(path: Path) -> IO[str]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="\n")


def write_lines(path: Path, lines: Iterable[str]) -> int:
    """Returns how many there were."""
    with create(path) as file:
        return sum(bool(file.write(f"{line}\n")) for line in lines)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    """Whole or not at all, since some of these files are read again after a kill."""
    unfinished = path.with_name(f".{path.name}.tmp")
    write_lines(unfinished, [json.dumps(value, ensure_ascii=False, indent=1)])
    unfinished.replace(path)


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def in_step(named: Sequence[tuple[str, Iterable[Any]]]) -> Iterator[tuple[Any, ...]]:
    """Rows across streams that must be equally long."""
    rows: Iterator[tuple[Any, ...]] = zip_longest(*(stream for _, stream in named))
    for done, row in enumerate(rows):
        if None in row:
            counts = [done + (cell is not None) for cell in row]
            for rest in rows:
                counts = [n + (cell is not None) for n, cell in zip(counts, rest, strict=True)]
            sizes = " but ".join(
                f"{named[counts.index(n)][0]} has {n:,} lines" for n in dict.fromkeys(counts)
            )
            raise InputError(f"{sizes}; they must match line by line.")
        yield row


def read_in_step(*paths: Path) -> Iterator[tuple[str, ...]]:
    return in_step([(str(path), read_lines(path)) for path in paths])


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
