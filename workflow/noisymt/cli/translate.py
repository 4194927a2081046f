"""Translates lines with a trained system."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.cli.shared import print_lines
from noisymt.errors import InputError
from noisymt.text import MAX_LINE_CHARACTERS, fitted


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "system", type=Path, metavar="SYSTEM_DIR", help="a trained system's folder"
    )
    command.add_argument("file", metavar="FILE", nargs="?", default="-", help="default: -")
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


def run(arguments: Namespace) -> None:
    from noisymt.corpora.arguments import file_text
    from noisymt.systems.base import Runtime
    from noisymt.systems.folder import open_system
    from noisymt.systems.moses.install import Moses

    try:
        lines = file_text(arguments.file)
    except FileNotFoundError:
        advice = "there is no such file; name one, or pipe the text in"
        raise InputError(f"{arguments.file}: {advice}.") from None
    moses = None
    if arguments.moses_image:
        moses = Moses(folder=arguments.moses_in_image, image=arguments.moses_image)
    elif arguments.moses:
        moses = Moses(folder=arguments.moses)
    translator = open_system(arguments.system, Runtime(arguments.device, moses), arguments.tag)
    if not arguments.denoised:
        return print_lines(translator.translate(lines))
    if (pairs := translator.denoise_and_translate(lines)) is None:
        raise InputError(f"{arguments.system}: only a multitask system denoises its source.")
    half = MAX_LINE_CHARACTERS // 2 - 1
    print_lines("\t".join(fitted(text, half) for text in pair) for pair in pairs)  # None has a tab.
