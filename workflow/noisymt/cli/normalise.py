"""Normalises posts with what `learn` wrote. A .norm file gives a .norm file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.cli.shared import print_lines
from noisymt.core import extras


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "normaliser", type=Path, metavar="DIR", help="a folder from `noisymt learn`"
    )
    command.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="the posts (default: -)"
    )


def run(arguments: Namespace) -> None:
    extras.require("learning", "normalise")
    from noisymt.api.normalising import normalised_file

    print_lines(normalised_file(arguments.normaliser, arguments.file))
