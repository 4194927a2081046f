"""What several commands share."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from shutil import get_terminal_size
from textwrap import TextWrapper
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argparse import _MutuallyExclusiveGroup

    from noisymt.systems.base import Access, Runtime

FILES = (
    "A file's extension gives its format, and - is standard input. To read one field, write "
    "FILE:FIELD, as in posts.csv:text. Other keys go there too: posts.tsv:field=2,quotes=true."
)


def add_language(command: ArgumentParser) -> None:
    command.add_argument(
        "--language", default="", help="the text's language, which chooses the tokeniser"
    )
    command.add_argument(
        "--tokeniser", help="one of sacreBLEU's tokenisers by name, such as char or flores200"
    )


def add_documents(command: ArgumentParser) -> None:
    command.add_argument(
        "--documents", metavar="FILE", help="each line's document, such as its post's id"
    )


def add_as_is(command: ArgumentParser) -> None:
    command.add_argument(
        "--as-is", action="store_true", help="score texts that would be refused as faulty"
    )


def add_learnt_noise(command: ArgumentParser, one_of: "_MutuallyExclusiveGroup") -> None:
    one_of.add_argument("--model", type=Path, metavar="DIR", help="noise from `noisymt learn`")
    one_of.add_argument("--like", metavar="FILE", help="raw posts, whose noise is estimated")
    command.add_argument(
        "--misspellings", metavar="FILE", help="with --like: lines of a word and its wrong forms"
    )


def add_mirror(command: ArgumentParser) -> None:
    command.add_argument(
        "--mirror", type=Path, metavar="DIR", help="a folder with copies of a named test's files"
    )


def add_runtime(command: ArgumentParser) -> None:
    command.add_argument(
        "--device",
        choices=["auto", "cpu", "gpu"],
        default="auto",
        help="auto takes a GPU if there is one",
    )
    command.add_argument(
        "--allow-calls",
        action="store_true",
        help="let the system's folder run the program, or call the address, that it names",
    )
    place = command.add_mutually_exclusive_group()
    place.add_argument("--moses", type=Path, metavar="DIR", help="for a Moses system: its install")
    place.add_argument(
        "--moses-image", metavar="IMAGE", help="for a Moses system: an image, to run by Apptainer"
    )
    command.add_argument(
        "--moses-in-image",
        type=Path,
        metavar="DIR",
        default="/opt/moses",
        help="where the image has Moses (default: %(default)s)",
    )


def runtime_of(arguments: Namespace, access: "Access") -> "Runtime":
    from noisymt.systems.base import Runtime
    from noisymt.systems.moses.install import Moses

    moses = None
    if arguments.moses_image:
        moses = Moses(folder=arguments.moses_in_image, image=arguments.moses_image)
    elif arguments.moses:
        moses = Moses(folder=arguments.moses)
    return Runtime(arguments.device, moses, access)


def print_findings(findings: Iterable[str], out: Path) -> None:
    width = get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    style = TextWrapper(width, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
    lines = [line for finding in findings for line in style.wrap(finding)]
    print_lines(["", *lines, "", f"The report is {out / 'report.html'}"])


def keep_numpy_to_one_thread() -> None:
    """Call it before NumPy is imported. Its idle threads would spin in a second process's way."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.buffer.write(f"{line}\n".encode())
        sys.stdout.buffer.flush()


def aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> list[str]:
    """A table for a terminal. The columns after those of text hold numbers."""
    from tabulate import tabulate

    if not rows:
        return []
    sides = ["left" if at < text_columns else "right" for at in range(len(rows[0]))]
    table: str = tabulate(
        rows, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True
    )
    return table.split("\n")
