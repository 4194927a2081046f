"""Learns a normaliser, and the writers' noise, from corrected posts."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.core import extras


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("posts", metavar="FILE", nargs="?", help="a .norm file")
    command.add_argument(
        "--noisy", metavar="FILE", help="posts, one on each line, in place of a .norm file"
    )
    command.add_argument(
        "--clean", metavar="FILE", help="each post's corrected form, on the same line"
    )
    command.add_argument("--language", required=True, help="a name or a code, such as de")
    command.add_argument(
        "--text",
        metavar="FILE",
        action="append",
        default=[],
        help="clean text in the language; repeat for more",
    )
    command.add_argument(
        "--seed", type=int, default=1, help="the same files and seed give the same folder"
    )
    command.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="the folder to write"
    )


def run(arguments: Namespace) -> None:
    extras.require("learning", "learn")
    from noisymt.api.learning import learn_from_files
    from noisymt.core.progress import say

    files = arguments.posts, arguments.noisy, arguments.clean, arguments.text
    say(learn_from_files(*files, arguments.language, arguments.out, arguments.seed))
