"""Tells whose system survives noise, from files of outputs."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from noisymt.cli.shared import (
    add_as_is,
    add_documents,
    add_language,
    add_mirror,
    aligned,
    keep_numpy_to_one_thread,
    print_findings,
    print_lines,
)
from noisymt.core.errors import CHECK_FAILED, InputError

if TYPE_CHECKING:
    from noisymt.evaluation.means import Mean
    from noisymt.evaluation.results import Results


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    repeatable = partial(add, action="append", default=[])
    add(
        "outputs",
        metavar="OUTPUT",
        nargs="*",
        help="a file named for its system, or a folder of them",
    )
    add("--out", type=Path, metavar="DIR", required=True, help="the folder for the report")
    add("--suite", metavar="DIR", help="a folder with a folder for each test, in place of texts")
    add("--test", metavar="NAME", help="a test that `noisymt tests` lists, in place of its files")
    add("--source", metavar="FILE", help="the noisy text that was translated")
    repeatable("--ref", metavar="FILE", help="a reference; repeat for more")
    add("--clean-source", metavar="FILE", help="the source, corrected")
    add("--clean-outputs", metavar="DIR", help="each system's translation of the clean source")
    repeatable(
        "--clean-ref",
        metavar="FILE",
        help="the clean source's own reference, if correcting changed what it says",
    )
    add("--estimated", action="store_true", help="a normaliser wrote the clean source")
    add("--labels", metavar="FILE", help="each line's kinds of noise, between commas")
    add_documents(command)
    add("--seeds", action="store_true", help="outputs such as NAME-seed2 are seeds of one system")
    repeatable(
        "--scores", metavar="NAME=DIR", help="imports a metric: each system's score on each line"
    )
    repeatable(
        "--clean-scores", metavar="NAME=DIR", help="imports that metric for the clean outputs"
    )
    for option in ("--lower-is-better", "--higher-is-better"):
        repeatable(option, metavar="NAME", help="says so of an imported metric")
    repeatable("--metric", metavar="NAME[=MODEL]", help="computes ter, bertscore or comet")
    add("--name", help="the test's name in the report (default: the source file's)")
    add_language(command)
    add_mirror(command)
    add_as_is(command)
    add = command.add_argument_group("failing, as in CI").add_argument
    add(
        "--fail-if",
        choices=["worse", "less-robust"],
        action="append",
        help=f"exit with status {CHECK_FAILED} if a system is significantly so; repeat for both",
    )
    add("--baseline", metavar="SYSTEM", help="the system that the others are set against")
    add(
        "--candidate",
        metavar="SYSTEM",
        action="append",
        default=[],
        help="a system to check (default: all others)",
    )
    add(
        "--by",
        metavar="METRIC",
        help="the metric to check (default: the one that ranks the systems)",
    )


def run(arguments: Namespace) -> None:
    keep_numpy_to_one_thread()
    from noisymt.api.compare import compare
    from noisymt.api.suite import Suite
    from noisymt.report.commands import shell_command
    from noisymt.report.comparison.tables import summary

    _require_a_whole_check(arguments)
    results = compare(
        arguments.outputs,
        suite=arguments.suite,
        references=arguments.ref,
        clean_references=arguments.clean_ref,
        scores=_folders("--scores", arguments.scores),
        clean_scores=_folders("--clean-scores", arguments.clean_scores),
        metrics=arguments.metric,
        source=arguments.source,
        clean_source=arguments.clean_source,
        clean_outputs=arguments.clean_outputs,
        estimated=arguments.estimated,
        labels=arguments.labels,
        documents=arguments.documents,
        seeds=arguments.seeds,
        test=arguments.test,
        lower_is_better=arguments.lower_is_better,
        higher_is_better=arguments.higher_is_better,
        name=arguments.name,
        language=arguments.language,
        tokeniser=arguments.tokeniser,
        mirror=arguments.mirror,
        out=arguments.out,
        command=shell_command(sys.argv[1:]),
        as_is=arguments.as_is,
    )
    for table in results.tables[:1] if isinstance(results, Suite) else [summary(results)]:
        print_lines(aligned([table.header, *([*map(str, row)] for row in table.rows)]))
    print_findings(results.findings, arguments.out)
    if isinstance(results, Suite):
        _exit_if_behind(results.tests, results.means, arguments)
    else:
        _exit_if_behind([results], [], arguments)


def _require_a_whole_check(arguments: Namespace) -> None:
    parts = [arguments.fail_if, arguments.baseline, arguments.candidate, arguments.by]
    if any(part not in (None, []) for part in parts) and not all(parts[:2]):
        raise InputError("A check needs two options, as in --fail-if worse --baseline SYSTEM.")


def _exit_if_behind(tests: "list[Results]", means: "list[Mean]", arguments: Namespace) -> None:
    from noisymt.evaluation.regressions import Check, checked

    if arguments.fail_if:
        check = Check(arguments.baseline, arguments.fail_if, arguments.candidate, arguments.by)
        has_failed, sentence = checked(tests, check, means)
        print(sentence, file=sys.stderr)
        if has_failed:
            sys.exit(CHECK_FAILED)


def _folders(option: str, given: list[str]) -> dict[str, str]:
    folders: dict[str, str] = {}
    for name, _, folder in (pair.partition("=") for pair in given):
        if not (name and folder) or name in folders:
            raise InputError(
                f"{option}: give each metric once, with its folder, as in comet=scores/comet."
            )
        folders[name] = str(Path(folder).expanduser())
    return folders
