"""Scores translations by BLEU and chrF, or normalisers by error reduction, with intervals."""

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from noisymt.cli.shared import (
    add_as_is,
    add_documents,
    add_language,
    add_mirror,
    aligned,
    keep_numpy_to_one_thread,
    print_lines,
)
from noisymt.core import tsv
from noisymt.core.errors import InputError

if TYPE_CHECKING:
    from noisymt.api.score import Scored

Rows = list[tuple[str, "Scored"]]


def add_arguments(command: ArgumentParser) -> None:
    add_language(command)
    command.add_argument("hyp", metavar="HYP", nargs="+", help="detokenised output")
    against = command.add_mutually_exclusive_group(required=True)
    against.add_argument("--ref", action="append", default=[], help="a reference; repeat for more")
    against.add_argument(
        "--test", metavar="NAME", help="a test such as multilexnorm-de, in place of --ref"
    )
    command.add_argument(
        "--metric", metavar="NAME", action="append", default=[], help="adds ter or chrf++"
    )
    add_documents(command)
    add_as_is(command)
    command.add_argument("--json", action="store_true", help="a list of one object per file")
    add_mirror(command)
    group = command.add_argument_group(
        "normalisers, which a .norm file, --test or --source implies"
    )
    group.add_argument("--source", metavar="FILE", help="the raw posts, if REF has plain lines")
    group.add_argument("--train", metavar="FILE", help="corrected posts, for the baseline")
    group.add_argument("--train-source", metavar="FILE", help="their raw posts, for plain lines")
    group.add_argument("--ignore-case", action="store_true", help="compare in small letters")


def run(arguments: Namespace) -> None:
    keep_numpy_to_one_thread()
    from noisymt.api.gathering import existing_file

    files = [existing_file(file, "output") for file in [*arguments.ref, *arguments.hyp]]
    is_normaliser = arguments.test or arguments.source or any(file.is_norm() for file in files)
    rows = _normalisers(arguments) if is_normaliser else _translations(arguments)
    if arguments.json:
        return print_lines([json.dumps([_object(*row) for row in rows], indent=2)])
    _print_table(rows)


def _translations(arguments: Namespace) -> Rows:
    from noisymt.api.score import score_texts

    cause = "it is for normalisers, so give the raw posts as --source too"
    _refuse(arguments, ["train", "train_source", "ignore_case"], cause)
    scored = score_texts(
        arguments.hyp,
        arguments.ref,
        arguments.tokeniser,
        arguments.documents,
        arguments.as_is,
        arguments.metric,
        arguments.language,
    )
    return list(zip(arguments.hyp, scored, strict=True))


def _normalisers(arguments: Namespace) -> Rows:
    from noisymt.api.score_normalisers import Options, scored_rows

    _refuse(arguments, ["metric", "tokeniser"], "it is for translations, and not for normalisers")
    if arguments.ref[1:]:
        raise InputError("--ref: a normaliser is scored against one reference.")
    options = Options(
        reference=next(iter(arguments.ref), None),
        source=arguments.source,
        train=arguments.train,
        train_source=arguments.train_source,
        test=arguments.test,
        mirror=arguments.mirror,
        documents=arguments.documents,
        ignore_case=arguments.ignore_case,
        as_is=arguments.as_is,
    )
    return scored_rows([(file, file) for file in arguments.hyp], options)


def _refuse(arguments: Namespace, options: list[str], cause: str) -> None:
    for option in filter(vars(arguments).get, options):
        raise InputError(f"--{option.replace('_', '-')}: {cause}.")


def _known(number: float | None) -> float | None:
    """JSON has no NaN, which is the precision of changing nothing."""
    return None if number is None or math.isnan(number) else number


def _object(file: str, scored: "Scored") -> dict[str, Any]:
    scores, tested = scored
    return {
        "file": file,
        **{metric: _known(score.value) for metric, score in scores.items()},
        "intervals": {metric: [_known(s.low), _known(s.high)] for metric, s in scores.items()},
        "p": {metric: row.p for metric, row in tested.items()},
        "p_holm": {metric: row.p_holm for metric, row in tested.items()},
        "signatures": {metric: score.signature for metric, score in scores.items()},
    }


def _print_table(scored: Rows) -> None:
    rows = [["file", "metric", "value", "ci_low", "ci_high", "p", "p_holm", "signature"]]
    for file, (scores, tested) in scored:
        for metric, (value, signature, low, high) in scores.items():
            numbers = ["" if _known(n) is None else f"{n:z.2f}" for n in (value, low, high)]
            row = tested.get(metric)
            chances = [f"{max(p, 1e-4):.4f}" for p in (row.p, row.p_holm)] if row else ["", ""]
            rows.append([file, metric, *numbers, *chances, signature])
    if not sys.stdout.isatty():
        return print_lines(tsv.line([tsv.escaped(file), *rest]) for file, *rest in rows)
    signatures = dict.fromkeys(f"{row[1]}: {row[-1]}" for row in rows[1:])
    print_lines([*aligned([row[:-1] for row in rows], text_columns=2), "", *signatures])
