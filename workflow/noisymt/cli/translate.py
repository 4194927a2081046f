"""Translates lines with a system."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.cli.shared import add_runtime, print_lines, runtime_of
from noisymt.core.errors import InputError
from noisymt.core.lines import MAX_LINE_CHARACTERS, fitted


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("system", type=Path, metavar="SYSTEM_DIR", help="a system's folder")
    command.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="the lines to translate (default: -)"
    )
    command.add_argument("--tag", help="write in the style of the corpus with this tag")
    command.add_argument(
        "--denoised",
        action="store_true",
        help="print a multitask system's denoised source, a tab, then the translation",
    )
    add_runtime(command)


def run(arguments: Namespace) -> None:
    from noisymt.corpora.arguments import file_text
    from noisymt.systems.folder import access_to, open_system

    try:
        lines = file_text(arguments.file)
    except FileNotFoundError:
        advice = "there is no such file; name one, or pipe the text in"
        raise InputError(f"{arguments.file}: {advice}.") from None
    runtime = runtime_of(arguments, access_to(arguments.system, arguments.allow_calls))
    translator = open_system(arguments.system, runtime, arguments.tag)
    if not arguments.denoised:
        return print_lines(translator.translate(lines))
    if (pairs := translator.denoise_and_translate(lines)) is None:
        raise InputError(f"{arguments.system}: only a multitask system denoises its source.")
    half = MAX_LINE_CHARACTERS // 2 - 1
    print_lines("\t".join(fitted(text, half) for text in pair) for pair in pairs)  # None has a tab.
