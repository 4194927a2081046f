"""Replaces <unk> in any system's output."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from noisymt.cli.shared import print_lines
from noisymt.text import read_in_step


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("source", type=Path, metavar="SOURCE", help="the text that was translated")
    command.add_argument("hyp", type=Path, metavar="HYP", help="detokenised output with <unk>")
    command.add_argument(
        "--system", type=Path, metavar="DIR", help="use its vocabulary and aligner"
    )
    command.add_argument(
        "--train",
        type=Path,
        nargs=2,
        default=[],
        metavar=("SRC", "TGT"),
        help="more pairs for the aligner to learn from",
    )


def run(arguments: Namespace) -> None:
    from noisymt.systems.pieces.replace_unk import replace_unknowns
    from noisymt.systems.pieces.unknowns import OUTCOMES

    pairs = list(read_in_step(arguments.source, arguments.hyp))
    training = list(read_in_step(*arguments.train))
    counts: Counter[str] = Counter()
    print_lines(replace_unknowns(pairs, arguments.system, training, counts))
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES)
    print(f"{counts.total()} unknowns: {outcomes}.", file=sys.stderr)
