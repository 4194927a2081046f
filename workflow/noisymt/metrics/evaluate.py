"""All that is measured of one system on one test, and the scores.tsv that collects it."""

import csv
from pathlib import Path

from noisymt.corpora.store import column_file, columns
from noisymt.metrics.corpus import overlap
from noisymt.metrics.scores import Score, score_files
from noisymt.text import create, read_json, read_lines, write_json

KEPT = "-unk-kept"  # Ends the name of a metric taken before unknowns were replaced.
SWAPPED = "-swapped"  # And of one taken with the denoiser's states of other sentences.
UNDENOISED, DENOISED = "source-chrf-noisy", "source-chrf-denoised"
COLUMNS = ("system", "test", "metric", "value", "ci_low", "ci_high", "signature")

Scores = dict[tuple[str, str], dict[str, Score]]  # By system and test, then by metric.


def evaluate(translation: Path, test: Path, scores: Path) -> None:
    """For output that had no training data and no unknowns."""
    found = _score(translation, test)
    write_json(scores, found | _named(found, KEPT) | {"overlap": Score(0)})


def evaluate_system(
    after: Path,
    before: Path,
    counts: Path,
    denoised: Path | None,
    test: Path,
    seen: list[Path],
    scores: Path,
) -> None:
    """With nothing `seen`, the training data is not known, and so neither is the overlap."""
    found = _score(after, test) | _named(_score(before, test), KEPT)
    if seen:
        found["overlap"] = Score(overlap(test, seen))
    outcomes = read_json(counts)
    found["unknowns"] = Score(sum(outcomes.values()))
    found |= {f"unknowns-{outcome}": Score(count) for outcome, count in outcomes.items()}
    if denoised and {"clean", "noisy"} <= set(columns(test)):
        sources = score_files([column_file(test, "noisy"), denoised], [column_file(test, "clean")])
        found[UNDENOISED], found[DENOISED] = (source["chrf"] for source in sources)
    write_json(scores, found)


def evaluate_swapped(translation: Path, test: Path, scores: Path) -> None:
    write_json(scores, _named(_score(translation, test), SWAPPED))


def _score(translation: Path, test: Path) -> dict[str, Score]:
    return score_files([translation], [column_file(test, "target")])[0]


def _named(scores: dict[str, Score], ending: str) -> dict[str, Score]:
    return {name + ending: score for name, score in scores.items()}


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
