"""What several commands share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable

FILES = (
    "A file's extension gives its format, and - is standard input. To read one field, write "
    "FILE:FIELD, as in posts.csv:text. Other keys go there too: posts.tsv:field=2,quotes=true."
)


def add_language(command: ArgumentParser) -> None:
    command.add_argument("--language", default="", help="the text's, which chooses the tokeniser")
    command.add_argument("--tokeniser", help="or one of sacreBLEU's by name, such as char")


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.buffer.write(f"{line}\n".encode())
        sys.stdout.buffer.flush()
