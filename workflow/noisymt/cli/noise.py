"""Measures how far texts are from a training corpus."""

import json
from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from noisymt.cli.shared import add_as_is, add_language, print_lines
from noisymt.core import tsv
from noisymt.core.errors import InputError
from noisymt.core.lines import read_lines, write_lines

AUDITED_LINES = 10_000  # A training text may be too long to hold.


def add_arguments(command: ArgumentParser) -> None:
    add_language(command)
    command.add_argument("test", metavar="TEST", nargs="+", help="source-side text")
    command.add_argument("--train", required=True, metavar="FILE", help="the training text")
    command.add_argument(
        "--pieces",
        type=int,
        default=4000,
        metavar="N",
        help="the most BPE pieces to learn from FILE, for BPE stability (default: %(default)s)",
    )
    add_as_is(command)
    command.add_argument("--json", action="store_true", help="a list of one object per file")


def run(arguments: Namespace) -> None:
    from noisymt.corpora.arguments import file_text
    from noisymt.evaluation.audit import Input, audit
    from noisymt.experiment.analyses import Stored
    from noisymt.experiment.analyses.noise import noise, require_text
    from noisymt.subwords.vocabulary import learn_splitter
    from noisymt.text.languages import chosen_tokeniser

    if not 10 <= arguments.pieces <= 10**6:
        raise InputError("--pieces: give a number from 10 to 1000000.")
    tokeniser = chosen_tokeniser(arguments.language, arguments.tokeniser)
    with TemporaryDirectory() as folder:  # Each file is read more than once, and may be a pipe.
        files = dict.fromkeys([arguments.train, *arguments.test])
        copies = {file: Stored(Path(folder, str(at)), read_lines) for at, file in enumerate(files)}
        for file, copy in copies.items():
            write_lines(copy.path, file_text(file))
            require_text(str(file), copy)
            audit(
                [Input(str(file), "given", [*islice(copy, AUDITED_LINES)], "source")],
                arguments.as_is,
            )
        train, texts = copies[arguments.train], {str(file): copies[file] for file in arguments.test}
        distances = noise(train, texts, learn_splitter(train, arguments.pieces), tokeniser)
    measures = distances.set_index("corpus").to_dict("index")
    objects: list[dict[Any, Any]] = [{"file": str(f), **measures[str(f)]} for f in arguments.test]
    if arguments.json:
        return print_lines([json.dumps(objects, indent=2)])
    cells = [[f"{v:.3f}" if isinstance(v, float) else str(v) for v in o.values()] for o in objects]
    print_lines(tsv.line([tsv.escaped(file), *rest]) for file, *rest in [objects[0], *cells])
