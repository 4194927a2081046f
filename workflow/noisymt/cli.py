"""The `noisymt` command. Each subcommand imports what it needs, so that --help is quick."""

import argparse
import json
import logging
import os
import shlex
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

from noisymt.errors import InputError, describe


def run(arguments: argparse.Namespace) -> None:
    from noisymt.launch import start_snakemake

    start_snakemake(sys.argv[2:])


def init(arguments: argparse.Namespace) -> None:
    from noisymt.launch import write_experiment

    file = write_experiment(arguments.folder)
    command = f"noisymt run --config experiment={shlex.quote(str(file))}"
    print(f"Name your languages and files in {file}, then run: {command}", file=sys.stderr)


def translate(arguments: argparse.Namespace) -> None:
    from noisymt.systems.moses.install import Moses
    from noisymt.systems.translate import Translator
    from noisymt.text import read_lines

    if str(arguments.file) != "-" and not arguments.file.exists():
        raise InputError(f"{arguments.file}: there is no such file; name one, or pipe the text in.")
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
    from noisymt.experiment.languages import chosen_tokeniser
    from noisymt.metrics.scores import bulk_formula, count_texts, summarise
    from noisymt.metrics.significance import holm, p_value
    from noisymt.text import read_lines

    tokeniser = chosen_tokeniser(arguments.language, arguments.tokeniser)
    named = [[(str(f), read_lines(f)) for f in files] for files in (arguments.hyp, arguments.ref)]
    first, *others = counted = count_texts(named[0], named[1], tokeniser)
    p = {m: [p_value(first[m], other[m], bulk_formula(m)) for other in others] for m in first}
    objects: list[dict[str, Any]] = []
    for index, (file, counts) in enumerate(zip(arguments.hyp, counted, strict=True)):
        scores = {
            m: summarise(m, rows, len(arguments.ref), tokeniser) for m, rows in counts.items()
        }
        objects.append(
            {"file": str(file)}
            | {metric: score.value for metric, score in scores.items()}
            | {
                "intervals": {m: [score.low, score.high] for m, score in scores.items()},
                "p": {m: p[m][index - 1] for m in p if index},
                "p_holm": {m: holm(p[m])[index - 1] for m in p if index},
                "signatures": {m: score.signature for m, score in scores.items()},
            }
        )
    if arguments.json:
        return _print([json.dumps(objects, indent=2)])
    rows = [["file", "metric", "value", "ci_low", "ci_high", "p", "p_holm", "signature"]]
    for found, metric in product(objects, first):
        numbers = [f"{number:.2f}" for number in (found[metric], *found["intervals"][metric])]
        chances = [f"{found[key][metric]:.4f}" if found[key] else "" for key in ("p", "p_holm")]
        rows.append([found["file"], metric, *numbers, *chances, found["signatures"][metric]])
    _print(map("\t".join, rows))


def noise(arguments: argparse.Namespace) -> None:
    from noisymt.experiment.languages import chosen_tokeniser, measuring_tokeniser
    from noisymt.metrics.noise import measure_files

    if not 10 <= arguments.pieces <= 10**6:
        raise InputError("--pieces: give a number from 10 to 1000000.")
    named = arguments.tokeniser or measuring_tokeniser(arguments.language)
    tokeniser = chosen_tokeniser(arguments.language, named)
    found = measure_files(arguments.train, arguments.test, arguments.pieces, tokeniser)
    objects = [{"file": str(file), **row} for file, row in zip(arguments.test, found, strict=True)]
    if arguments.json:
        return _print([json.dumps(objects, indent=2)])
    rows = [[f"{v:.3f}" if isinstance(v, float) else str(v) for v in o.values()] for o in objects]
    _print(map("\t".join, [list(objects[0]), *rows]))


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


def _add_language(command: argparse.ArgumentParser) -> None:
    command.add_argument("--language", default="", help="the text's, which chooses the tokeniser")
    command.add_argument("--tokeniser", help="or one of sacreBLEU's by name, such as char")


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.buffer.write(f"{line}\n".encode())
        sys.stdout.buffer.flush()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="noisymt",
        description="The pipeline, and its single steps. Files are UTF-8; - is standard input.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("run", help="run the workflow here, with Snakemake's arguments")
    command.set_defaults(run=run)

    command = commands.add_parser("init", help="write an experiment file for your own data")
    command.set_defaults(run=init)
    command.add_argument("folder", type=Path, metavar="DIR")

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

    command = commands.add_parser(
        "score", help="BLEU and chrF, with intervals, and p-values against the first file"
    )
    command.set_defaults(run=score)
    _add_language(command)
    command.add_argument("hyp", type=Path, metavar="HYP", nargs="+", help="detokenised output")
    command.add_argument(
        "--ref", type=Path, action="append", required=True, help="repeat for more references"
    )
    command.add_argument("--json", action="store_true", help="a list of one object per file")

    command = commands.add_parser("noise", help="how far texts are from a training corpus")
    command.set_defaults(run=noise)
    _add_language(command)
    command.add_argument("test", type=Path, metavar="TEST", nargs="+", help="source-side text")
    command.add_argument("--train", type=Path, required=True, metavar="FILE")
    command.add_argument(
        "--pieces",
        type=int,
        default=4000,
        metavar="N",
        help="the most BPE pieces to learn from FILE, for BPE stability (default: %(default)s)",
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
    arguments = parser.parse_args(["run"] if sys.argv[1:2] == ["run"] else None)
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
