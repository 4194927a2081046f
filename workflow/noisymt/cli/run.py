"""Runs the workflow here, with Snakemake's arguments."""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from noisymt.cli.init import EXPERIMENT
from noisymt.core.errors import InputError
from noisymt.core.paths import ROOT

TAKE_YAML = ("--profile", "--workflow-profile", "--slurm-partition-config")


def add_arguments(command: ArgumentParser) -> None:
    """All arguments go to Snakemake unread."""


def run(_: Namespace) -> None:
    """Snakemake takes this process's place, and finds the default profile beside the Snakefile."""
    arguments = sys.argv[2:]
    _check_how_the_experiment_is_named(arguments)
    _check_settings(arguments)
    words = [_shipped_if_not_here(word) for word in _with_goals_first(arguments)]
    # Ours come first, so that the user's own take their place. A cluster's profile sets the cores.
    cores = [] if any(word.startswith("--profile") for word in words) else ["--cores", "all"]
    command = [sys.executable, "-m", "snakemake", *cores, "--snakefile", str(ROOT / "Snakefile")]
    os.execv(sys.executable, [*command, *words])


def _check_how_the_experiment_is_named(arguments: list[str]) -> None:
    if any(word.startswith(("experiment=", "--configfile")) for word in arguments):
        return
    for before, word in pairwise(["", *arguments]):
        if word.endswith((".yaml", ".yml")) and before not in TAKE_YAML and Path(word).is_file():
            raise InputError(f"to run {word}, give --config experiment={shlex.quote(word)}")
    if Path(EXPERIMENT).exists():
        advice = f"For your own experiment, add --config experiment={EXPERIMENT}"
        print(f"This runs the demo. {advice}", file=sys.stderr, flush=True)


def _check_settings(arguments: list[str]) -> None:
    """Snakemake reads its settings as YAML with no limits, and takes a second to start."""
    from ruamel.yaml.error import YAMLError

    from noisymt.core import safe_yaml
    from noisymt.core.validation import read_yaml

    option = ""
    for word in arguments:
        if word.startswith("-"):
            option, _, word = word.partition("=")
        key, _, value = word.partition("=")
        if option.startswith("--configfile") and Path(word).is_file():
            read_yaml(Path(word))
        elif key == "experiment" and value.endswith((".yaml", ".yml")) and Path(value).is_file():
            read_yaml(Path(value))
        elif option in ("--config", "-C"):
            with suppress(YAMLError, ValueError):  # Snakemake then takes it for plain text.
                safe_yaml.load(value, f"config: {key}")


def _with_goals_first(arguments: list[str]) -> list[str]:
    """Snakemake would take a goal or a file after `--config` for a setting, and crash."""
    goals, others, option = [], [], ""
    for word in arguments:
        option = word if word.startswith("-") else option
        if option in ("--config", "-C") and word != option and "=" not in word:
            goals.append(word)
        else:
            others.append(word)
    return [*goals, *others]


def _shipped_if_not_here(word: str) -> str:
    is_ours = word.startswith("profiles/") and (ROOT / word).is_dir() and not Path(word).exists()
    return str(ROOT / word) if is_ours else word
