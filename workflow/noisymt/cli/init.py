"""Writes an experiment file for your own data."""

import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.paths import RESOURCES

EXPERIMENT, SCHEMA = "experiment.yaml", "experiment.schema.json"


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("folder", type=Path, metavar="DIR", help="the folder to write it in")


def run(arguments: Namespace) -> None:
    folder = arguments.folder
    if (file := folder / EXPERIMENT).exists():
        raise InputError(f"{file} is there already; edit it, or name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(RESOURCES / "templates" / EXPERIMENT, file)
    shutil.copyfile(RESOURCES / SCHEMA, folder / SCHEMA)
    command = f"noisymt run --config experiment={shlex.quote(str(file))}"
    print(f"Name your languages and files in {file}, then run: {command}", file=sys.stderr)
