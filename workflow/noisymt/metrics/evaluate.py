"""The jobs that measure one system on one test."""

from pathlib import Path

from noisymt.corpora.store import column_file, columns, read_references, source_file
from noisymt.errors import InputError
from noisymt.experiment.analysis import Test
from noisymt.experiment.languages import Tokeniser
from noisymt.metrics.records import write_cell, write_counts
from noisymt.metrics.scores import (
    DELETED,
    KEPT,
    SWAPPED,
    Counts,
    Score,
    behaviour,
    count,
    omissions,
    quality,
    summarise,
    warn_if_unspaced,
)
from noisymt.metrics.spans import KINDS
from noisymt.subwords.pieces import UNKNOWN
from noisymt.text import read_json, read_lines

UNDENOISED, DENOISED = "source-chrf-noisy", "source-chrf-denoised"


def evaluate(
    translation: Path,
    before: Path | None,
    unknowns: Path | None,
    denoised: Path | None,
    test: Path,
    settings: Test,
    overlaps: list[Path],
    data_is_known: bool,
    scores: Path,
    counts: Path,
    tokeniser: Tokeniser = "13a",
) -> None:
    """`before` is the output with its unknowns still in it, and `unknowns` their tally.

    `overlaps` are the test's with each corpus that the system learnt from, if its data is known.
    """
    sources, references = tuple(read_lines(source_file(test))), read_references(test)
    outputs, unreplaced = list(read_lines(translation)), list(read_lines(before or translation))
    whole = {}
    if references:
        warn_if_unspaced(references[0], tokeniser)
        whole = quality(outputs, references, tokeniser)
        whole |= quality(unreplaced, references, tokeniser, KEPT)
        whole |= omissions(sources, outputs, references[0], whole["bleu"])
        if before:
            deleted = [line.replace(UNKNOWN, "") for line in unreplaced]
            whole["bleu" + DELETED] = count("bleu", deleted, references, tokeniser)
    whole |= behaviour(sources, outputs)
    overlapping = {line for file in overlaps for line in read_json(file)}

    by_test, found = {}, {}
    for name, lines in _subsets(test.name, settings, sources).items():
        by_test[name] = {metric: rows[lines] for metric, rows in whole.items()}
        found[name] = _summarise(by_test[name], len(references), tokeniser)
        if data_is_known:
            found[name]["overlap"] = Score(len(overlapping.intersection(lines)))
    if unknowns:
        outcomes = read_json(unknowns)
        found[test.name]["unknowns"] = Score(sum(outcomes.values()))
        found[test.name] |= {f"unknowns-{outcome}": Score(n) for outcome, n in outcomes.items()}
    if denoised and {"clean", "noisy"} <= set(columns(test)):
        clean = list(read_lines(column_file(test, "clean")))
        for metric, texts in {UNDENOISED: sources, DENOISED: list(read_lines(denoised))}.items():
            found[test.name][metric] = summarise("chrf", count("chrf", texts, [clean]))
    write_cell(scores, found)
    write_counts(counts, by_test)


def _subsets(test: str, settings: Test, sources: tuple[str, ...]) -> dict[str, list[int]]:
    chosen = {test: list(range(len(sources)))}
    for name, subset in settings.subsets.items():
        chosen[f"{test}/{name}"] = [at for at, line in enumerate(sources) if subset.holds(line)]
        if not chosen[f"{test}/{name}"]:
            raise InputError(f"tests.{test}.subsets.{name}: no line of the test is in it.")
    return chosen


def _summarise(
    counts: dict[str, Counts], references: int, tokeniser: Tokeniser
) -> dict[str, Score]:
    scores = {m: summarise(m, rows, references, tokeniser) for m, rows in counts.items()}
    for kind in KINDS:
        scores[kind] = Score(int(counts[f"{kind}-kept"][:, 1].sum()))
        if not scores[kind].value:
            del scores[f"{kind}-kept"]
    return scores


def evaluate_swapped(translation: Path, test: Path, tokeniser: Tokeniser, scores: Path) -> None:
    references = read_references(test)
    counts = quality(list(read_lines(translation)), references, tokeniser, SWAPPED)
    found = {m: summarise(m, rows, len(references), tokeniser) for m, rows in counts.items()}
    write_cell(scores, {test.name: found})
