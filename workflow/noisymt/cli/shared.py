"""What several commands share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from unicodedata import combining, east_asian_width

FILES = (
    "A file's extension gives its format, and - is standard input. To read one field, write "
    "FILE:FIELD, as in posts.csv:text. Other keys go there too: posts.tsv:field=2,quotes=true."
)


def add_language(command: ArgumentParser) -> None:
    command.add_argument("--language", default="", help="the text's, which chooses the tokeniser")
    command.add_argument("--tokeniser", help="or one of sacreBLEU's by name, such as char")


def add_mirror(command: ArgumentParser) -> None:
    command.add_argument(
        "--mirror", type=Path, metavar="DIR", help="has copies of a named test's files"
    )


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.buffer.write(f"{line}\n".encode())
        sys.stdout.buffer.flush()


def aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> Iterator[str]:
    """A table for a terminal. The columns after those of text hold numbers."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = enumerate(zip(row, gaps, strict=True))
        yield "  ".join(
            c + gap if at < text_columns else gap + c for at, (c, gap) in cells
        ).rstrip()


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(c) in "WF") - bool(combining(c)) for c in text)
