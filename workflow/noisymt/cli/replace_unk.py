"""Replaces <unk> in any system's output."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from noisymt.cli.shared import print_lines


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("source", metavar="SOURCE", help="the text that was translated")
    command.add_argument("hyp", metavar="HYP", help="detokenised output with <unk>")
    command.add_argument(
        "--system", type=Path, metavar="DIR", help="use its vocabulary and aligner"
    )
    command.add_argument(
        "--train",
        nargs=2,
        default=[],
        metavar=("SRC", "TGT"),
        help="more pairs for the aligner to learn from",
    )


def run(arguments: Namespace) -> None:
    from noisymt.corpora.arguments import file_text
    from noisymt.corpora.formats.segments import Role
    from noisymt.corpora.readers import side_by_side
    from noisymt.systems.pieces.replace_unk import replace_unknowns
    from noisymt.systems.pieces.unknowns import OUTCOMES

    pairs = list(side_by_side([file_text(arguments.source), file_text(arguments.hyp, "output")]))
    roles: list[Role] = ["source", "reference"]
    training = list(side_by_side([*map(file_text, arguments.train, roles)]))
    counts: Counter[str] = Counter()
    print_lines(replace_unknowns(pairs, arguments.system, training, counts))
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES)
    print(f"{counts.total()} unknowns: {outcomes}.", file=sys.stderr)
