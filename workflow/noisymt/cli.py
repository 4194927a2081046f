"""The `noisymt` command. Each subcommand imports what it needs, so that --help is quick."""

import argparse
import json
import logging
import os
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from noisymt.errors import InputError, describe


def translate(arguments: argparse.Namespace) -> None:
    from noisymt.systems.moses.install import Moses
    from noisymt.systems.translate import Translator
    from noisymt.text import read_lines

    moses = None
    if arguments.moses_image:
        moses = Moses(folder=arguments.moses_in_image, image=arguments.moses_image)
    elif arguments.moses:
        moses = Moses(folder=arguments.moses)
    translator = Translator(arguments.system, arguments.device, arguments.tag, moses=moses)
    lines = read_lines(arguments.file)
    if arguments.denoised:  # No output holds a tab.
        _print(map("\t".join, translator.denoise_and_translate(lines)))
    else:
        _print(translator.translate(lines))


def score(arguments: argparse.Namespace) -> None:
    from noisymt.metrics.scores import score_files

    scored = list(zip(arguments.hyp, score_files(arguments.hyp, arguments.ref), strict=True))
    if arguments.json:
        objects = [
            {"file": str(file)}
            | {metric: score.value for metric, score in scores.items()}
            | {"signatures": {metric: score.signature for metric, score in scores.items()}}
            for file, scores in scored
        ]
        _print([json.dumps(objects, indent=2)])
    else:
        rows = [
            f"{file}\t{metric}\t{score.value:.2f}\t{score.signature}"
            for file, scores in scored
            for metric, score in scores.items()
        ]
        _print(["file\tmetric\tvalue\tsignature", *rows])


def replace_unk(arguments: argparse.Namespace) -> None:
    from noisymt.systems.repair import repair
    from noisymt.systems.unknowns import OUTCOMES
    from noisymt.text import read_in_step

    pairs = list(read_in_step(arguments.source, arguments.hyp))
    training = list(read_in_step(*arguments.train))
    counts: Counter[str] = Counter()
    _print(repair(pairs, arguments.system, training, counts))
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES)
    print(f"{counts.total()} unknowns: {outcomes}.", file=sys.stderr)


def _print(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="noisymt",
        description="Single steps of the noisymt pipeline. Files are UTF-8; - is standard input.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("translate", help="translate lines with a trained system")
    command.set_defaults(run=translate)
    command.add_argument(
        "system", type=Path, metavar="SYSTEM_DIR", help="a trained system's folder"
    )
    command.add_argument(
        "file", type=Path, metavar="FILE", nargs="?", default="-", help="default: -"
    )
    command.add_argument("--device", choices=["auto", "cpu", "gpu"], default="auto")
    command.add_argument("--tag", help="write in the style of the corpus with this tag")
    command.add_argument(
        "--denoised",
        action="store_true",
        help="print a multitask system's denoised source, a tab, then the translation",
    )
    place = command.add_mutually_exclusive_group()
    place.add_argument("--moses", type=Path, metavar="DIR", help="for a Moses system: its install")
    place.add_argument("--moses-image", metavar="IMAGE", help="or an image, to run by Apptainer")
    command.add_argument(
        "--moses-in-image",
        type=Path,
        metavar="DIR",
        default="/opt/moses",
        help="where the image has Moses (default: %(default)s)",
    )

    command = commands.add_parser("score", help="BLEU and chrF, by sacreBLEU")
    command.set_defaults(run=score)
    command.add_argument("hyp", type=Path, metavar="HYP", nargs="+", help="detokenised output")
    command.add_argument(
        "--ref", type=Path, action="append", required=True, help="repeat for more references"
    )
    command.add_argument("--json", action="store_true", help="a list of one object per file")

    command = commands.add_parser("replace-unk", help="repair <unk> in any system's output")
    command.set_defaults(run=replace_unk)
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
    return parser


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()
    if sys.argv.count("-") > 1:
        parser.error("only one file can be standard input")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("noisymt").setLevel(logging.INFO)
    try:
        arguments.run(arguments)
    except BrokenPipeError:  # As under `| head`. Python would fail again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, OSError) as error:
        sys.exit(f"noisymt: {describe(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
