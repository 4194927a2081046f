"""Gives BLEU and chrF, with intervals, and p-values against the first file."""

import json
import sys
from argparse import ArgumentParser, Namespace
from itertools import product
from typing import Any

from noisymt.cli.shared import add_language, aligned, print_lines


def add_arguments(command: ArgumentParser) -> None:
    add_language(command)
    command.add_argument("hyp", metavar="HYP", nargs="+", help="detokenised output")
    command.add_argument("--ref", action="append", required=True, help="repeat for more references")
    command.add_argument("--json", action="store_true", help="a list of one object per file")


def run(arguments: Namespace) -> None:
    from noisymt.corpora.arguments import file_text
    from noisymt.corpora.readers import require_one_order
    from noisymt.metrics.inputs import count_texts
    from noisymt.metrics.statistics import holm, p_values, resampled_scores
    from noisymt.text.languages import chosen_tokeniser

    tokeniser = chosen_tokeniser(arguments.language, arguments.tokeniser)
    outputs = [file_text(file, "output") for file in arguments.hyp]
    references = [file_text(file, "reference") for file in arguments.ref]
    require_one_order([*references, *outputs])
    named = [[(text.name, text) for text in texts] for texts in (outputs, references)]
    first, *others = counted = count_texts(named[0], named[1], tokeniser)
    chances = iter(p_values([(first[m], other[m]) for m in first for other in others]))
    p = {m: [next(chances) for _ in others] for m in first}
    resamples = iter(resampled_scores([own for counts in counted for own in counts.values()]))
    objects: list[dict[str, Any]] = []
    for index, (file, counts) in enumerate(zip(arguments.hyp, counted, strict=True)):
        scores = {metric: own.score_by(next(resamples)) for metric, own in counts.items()}
        objects.append(
            {"file": str(file)}
            | {metric: score.value for metric, score in scores.items()}
            | {
                "intervals": {m: [score.low, score.high] for m, score in scores.items()},
                "p": {m: p[m][index - 1] for m in p if index},
                "p_holm": {m: holm(p[m])[index - 1] for m in p if index},
                "signatures": {m: score.signature for m, score in scores.items()},
            }
        )
    if arguments.json:
        return print_lines([json.dumps(objects, indent=2)])
    rows = [["file", "metric", "value", "ci_low", "ci_high", "p", "p_holm", "signature"]]
    for found, metric in product(objects, first):
        numbers = [f"{number:.2f}" for number in (found[metric], *found["intervals"][metric])]
        tested = [f"{found[key][metric]:.4f}" if found[key] else "" for key in ("p", "p_holm")]
        rows.append([found["file"], metric, *numbers, *tested, found["signatures"][metric]])
    if not sys.stdout.isatty():
        return print_lines(map("\t".join, rows))
    signatures = dict.fromkeys(f"{row[1]}: {row[-1]}" for row in rows[1:])
    print_lines([*aligned([row[:-1] for row in rows], text_columns=2), "", *signatures])
