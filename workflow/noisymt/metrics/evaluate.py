"""All that is measured of one system on one test, and the scores.tsv that collects it."""

import csv
from pathlib import Path

from noisymt.corpora.store import column_file
from noisymt.metrics.corpus import overlap
from noisymt.metrics.scores import Score, score_files
from noisymt.text import create, read_json, read_lines, write_json

KEPT = "-unk-kept"  # Ends the name of a metric taken before unknowns were replaced.
COLUMNS = ("system", "test", "metric", "value", "ci_low", "ci_high", "signature")

Scores = dict[tuple[str, str], dict[str, Score]]  # By system and test, then by metric.


def evaluate(translation: Path, test: Path, scores: Path) -> None:
    """For output that had no training data and no unknowns."""
    write_json(scores, _measure(translation, translation, test, []))


def evaluate_replaced(
    after: Path, before: Path, counts: Path, test: Path, seen: list[Path], scores: Path
) -> None:
    outcomes = read_json(counts)
    unknowns = {f"unknowns-{outcome}": Score(count) for outcome, count in outcomes.items()}
    total = {"unknowns": Score(sum(outcomes.values()))}
    write_json(scores, _measure(after, before, test, seen) | total | unknowns)


def _measure(after: Path, before: Path, test: Path, seen: list[Path]) -> dict[str, Score]:
    final, kept = score_files([after, before], [column_file(test, "target")])
    shared = {"overlap": Score(overlap(test, seen))}
    return final | {name + KEPT: score for name, score in kept.items()} | shared


def collect(cells: list[Path], table: Path) -> None:
    """Each of `cells` is a SYSTEM/TEST.json."""
    with create(table) as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(COLUMNS)
        for cell in cells:
            for metric, (value, signature) in read_json(cell).items():
                row = (cell.parent.name, cell.stem, metric, round(value, 6), "", "", signature)
                writer.writerow(row)


def read_scores(table: Path) -> Scores:
    scores: Scores = {}
    for row in csv.DictReader(read_lines(table), delimiter="\t"):
        cell = scores.setdefault((row["system"], row["test"]), {})
        cell[row["metric"]] = Score(float(row["value"]), row["signature"])
    return scores
