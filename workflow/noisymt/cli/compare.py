"""Tells whose system survives noise, from files of outputs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.cli.shared import add_language, add_mirror, aligned, print_findings, print_lines
from noisymt.core.errors import InputError


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "outputs",
        metavar="OUTPUT",
        nargs="+",
        help="a file named for its system, or a folder of them",
    )
    add("--out", type=Path, metavar="DIR", required=True, help="the folder for the report")
    add("--test", metavar="NAME", help="one that `noisymt tests` lists, in place of its files")
    add("--source", metavar="FILE", help="the noisy text that was translated")
    add("--ref", metavar="FILE", action="append", default=[], help="repeat for more references")
    add("--clean-source", metavar="FILE", help="the source, corrected")
    add("--clean-outputs", metavar="DIR", help="each system's translation of the clean source")
    add("--clean-ref", metavar="FILE", action="append", default=[], help="if --ref does not fit it")
    add("--labels", metavar="FILE", help="each line's kinds of noise, between commas")
    add(
        "--scores",
        metavar="NAME=DIR",
        action="append",
        default=[],
        help="each system's score on each line",
    )
    add(
        "--clean-scores",
        metavar="NAME=DIR",
        action="append",
        default=[],
        help="the same for the clean outputs",
    )
    add(
        "--lower-is-better", metavar="NAME", action="append", default=[], help="for imported scores"
    )
    add(
        "--metric",
        metavar="NAME[=MODEL]",
        action="append",
        default=[],
        help="computes bertscore or comet",
    )
    add("--name", help="the test's, in the report (default: the source file's)")
    add_language(command)
    add_mirror(command)


def run(arguments: Namespace) -> None:
    from noisymt.evaluation.request import compare
    from noisymt.report.comparison.sheet import Sheet
    from noisymt.report.comparison.tables import summary

    same = "test source clean_source clean_outputs labels lower_is_better name language tokeniser"
    found = compare(
        arguments.outputs,
        references=arguments.ref,
        clean_references=arguments.clean_ref,
        scores=_folders("--scores", arguments.scores),
        clean_scores=_folders("--clean-scores", arguments.clean_scores),
        metrics=arguments.metric,
        mirror=arguments.mirror,
        out=arguments.out,
        **{key: getattr(arguments, key) for key in same.split()},
    )
    table = summary(Sheet(found, found.tests["test"].iloc[0]))
    print_lines(aligned([table.header, *([*map(str, row)] for row in table.rows)]))
    print_findings(found.findings, arguments.out)


def _folders(option: str, given: list[str]) -> dict[str, str]:
    folders: dict[str, str] = {}
    for name, _, folder in (own.partition("=") for own in given):
        if not (name and folder) or name in folders:
            raise InputError(
                f"{option}: give each metric once, with its folder, as in comet=scores/comet."
            )
        folders[name] = str(Path(folder).expanduser())
    return folders
