"""The `noisymt` command. Each subcommand imports late what it needs, so that --help is quick."""

import argparse
import gc
import logging
import os
import sys
from typing import Any

from noisymt.cli import (
    add_noise,
    compare,
    init,
    learn,
    noise,
    normalise,
    replace_unk,
    run,
    score,
    stress,
    tests,
    translate,
)
from noisymt.cli.shared import FILES
from noisymt.core.background import forking
from noisymt.core.errors import InputError, describe, explaining_a_lack_of_memory


class _StoreOnce(argparse.Action):
    """argparse would let the last of two values win in silence."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        given = vars(namespace).setdefault("options_given", {})
        if given.setdefault(self.dest, values) != values:
            parser.error(f"{option} is given twice, and takes one value")
        setattr(namespace, self.dest, values)


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="noisymt",
        description="The pipeline, and its single steps.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (
        compare,
        stress,
        tests,
        run,
        init,
        translate,
        score,
        learn,
        normalise,
        add_noise,
        noise,
        replace_unk,
    ):
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        epilog = None if module in (tests, run, init) else FILES
        command = commands.add_parser(name, help=module.__doc__, epilog=epilog)
        command.register("action", None, _StoreOnce)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser


def main() -> None:
    parser = argument_parser()
    arguments = parser.parse_args(["run"] if sys.argv[1:2] == ["run"] else None)
    if sys.argv.count("-") > 1:
        parser.error("only one file can be standard input")
    gc.set_threshold(200_000)  # Scoring makes many small lists, and hardly any cycles.
    logging.basicConfig(format="%(message)s")
    logging.getLogger("noisymt").setLevel(logging.INFO)
    try:
        with explaining_a_lack_of_memory(), forking():
            arguments.run(arguments)
    except BrokenPipeError:  # As under `| head`. Python would fail again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, OSError) as error:
        sys.exit(f"noisymt: {describe(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()  # Or Python would go through every object on its way out.
