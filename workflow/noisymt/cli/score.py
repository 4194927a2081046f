"""Gives BLEU and chrF, with intervals, and p-values against the first file."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from noisymt.cli.shared import add_as_is, add_documents, add_language, aligned, print_lines
from noisymt.core import tsv


def add_arguments(command: ArgumentParser) -> None:
    add_language(command)
    command.add_argument("hyp", metavar="HYP", nargs="+", help="detokenised output")
    command.add_argument("--ref", action="append", required=True, help="repeat for more references")
    command.add_argument(
        "--metric", metavar="NAME", action="append", default=[], help="adds ter or chrf++"
    )
    add_documents(command)
    add_as_is(command)
    command.add_argument("--json", action="store_true", help="a list of one object per file")


def run(arguments: Namespace) -> None:
    from noisymt.api.score import score_texts

    scored = score_texts(
        arguments.hyp,
        arguments.ref,
        arguments.tokeniser,
        arguments.documents,
        arguments.as_is,
        arguments.metric,
        arguments.language,
    )
    objects: list[dict[str, Any]] = [
        {
            "file": str(file),
            **{metric: score.value for metric, score in scores.items()},
            "intervals": {metric: [score.low, score.high] for metric, score in scores.items()},
            "p": {metric: row.p for metric, row in tested.items()},
            "p_holm": {metric: row.p_holm for metric, row in tested.items()},
            "signatures": {metric: score.signature for metric, score in scores.items()},
        }
        for file, (scores, tested) in zip(arguments.hyp, scored, strict=True)
    ]
    if arguments.json:
        return print_lines([json.dumps(objects, indent=2)])
    rows = [["file", "metric", "value", "ci_low", "ci_high", "p", "p_holm", "signature"]]
    for file, (scores, tested) in zip(arguments.hyp, scored, strict=True):
        for metric, (value, signature, low, high) in scores.items():
            numbers = ["" if n is None else f"{n:.2f}" for n in (value, low, high)]
            row = tested.get(metric)
            chances = [f"{max(p, 1e-4):.4f}" for p in (row.p, row.p_holm)] if row else ["", ""]
            rows.append([str(file), metric, *numbers, *chances, signature])
    if not sys.stdout.isatty():
        return print_lines(tsv.line([tsv.escaped(file), *rest]) for file, *rest in rows)
    signatures = dict.fromkeys(f"{row[1]}: {row[-1]}" for row in rows[1:])
    print_lines([*aligned([row[:-1] for row in rows], text_columns=2), "", *signatures])
