"""Adds noise to a text: learnt from corrected posts, like some raw posts, or of one kind."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from noisymt.cli.shared import add_learnt_noise, print_lines
from noisymt.core.errors import InputError
from noisymt.core.lines import create


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", metavar="FILE", nargs="?", default="-", help="clean text (default: -)")
    noise = command.add_mutually_exclusive_group(required=True)
    noise.add_argument("--kind", help="one of the stress test's kinds, such as typos")
    add_learnt_noise(command, noise)
    add("--language", help="a name or a code; --like needs it")
    add("--strength", type=float, help="multiplies the odds of each learnt error (default: 1)")
    add("--rate", type=float, help="with --kind: the share of words to change")
    add("--slang", metavar="FILE", help="with --kind; by default, the language's shipped one")
    add("--seed", type=int, default=1, help="of the noise (default: 1)")
    add("--labels", type=Path, metavar="FILE", help="writes each line's kinds of noise there")


def run(arguments: Namespace) -> None:
    from noisymt.api.add_noise import add_noise
    from noisymt.corpora.arguments import file_text

    given = {name: getattr(arguments, name) for name in ("file", "like", "misspellings")}
    texts = {name: file_text(file) for name, file in given.items() if file is not None}
    if arguments.like == arguments.file == "-":
        raise InputError("only one file can be standard input; name the clean text.")
    labels = arguments.labels
    read = ["/dev/stdin" if str(text.path) == "-" else text.path for text in texts.values()]
    if labels and labels.is_file() and any(map(labels.samefile, read)):
        raise InputError(f"--labels: {labels} is read too, and would be lost; name a new file.")
    keys = ("model", "language", "strength", "kind", "rate", "slang", "seed")
    noised = add_noise(
        texts["file"],
        like=texts.get("like"),
        misspellings=texts.get("misspellings"),
        labels=bool(labels),
        **{key: getattr(arguments, key) for key in keys},
    )
    print_lines(_writing_labels(noised, labels) if labels else noised)


def _writing_labels(noised: Iterable[tuple[str, list[str]]], file: Path) -> Iterator[str]:
    with create(file) as labels:
        for line, kinds in noised:
            labels.write(",".join(kinds) + "\n")
            yield line
