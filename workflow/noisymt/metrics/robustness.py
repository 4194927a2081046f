"""What noise does to a translation, from sentences that exist both noisy and corrected."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from noisymt.corpora.store import column_file, read_references
from noisymt.corpora.variants import read_isolated
from noisymt.errors import InputError
from noisymt.experiment.analysis import whole_test
from noisymt.experiment.languages import Languages, Tokeniser
from noisymt.metrics.records import write_cell
from noisymt.metrics.scores import Counts, Score, count, formula, summarise, value
from noisymt.metrics.significance import RESAMPLES
from noisymt.text import read_in_step, read_lines

NOISE_RATIO = "noise-ratio"
COST, ROWS, GROUPS = "noise-cost-", "noise-rows-", "noise-groups-"  # Each is followed by a label.
AT_RATE = "bleu-noised-"  # Followed by the rate.
SEED = 12345
FEWEST_GROUPS = 10  # With fewer, a bootstrap interval is far too narrow.


def noise_ratio(
    test: Path, of_noisy: Path, of_clean: Path, languages: Languages, scores: Path
) -> None:
    """How far noise moves the output, over how far it moved the source."""
    moved = _distance(
        column_file(test, "noisy"), column_file(test, "clean"), languages.source_tokeniser
    )
    if not moved:
        raise InputError(f"corpora.{test.name}: no noise ratio, as `noisy` is the same as `clean`.")
    ratio = _distance(of_noisy, of_clean, languages.target_tokeniser) / moved
    write_cell(scores, {test.name: {NOISE_RATIO: Score(ratio)}})


def _distance(noisy: Path, clean: Path, tokeniser: Tokeniser) -> float:
    outputs, references = zip(*read_in_step(noisy, clean), strict=True)
    return round(100 - value("bleu", count("bleu", outputs, [references], tokeniser)), 9)


def score_noised(
    noised: Path, translation: Path, rates: list[float], tokeniser: Tokeniser, scores: Path
) -> None:
    references = read_references(noised)
    counts = count("bleu", list(read_lines(translation)), references, tokeniser)
    found = {
        f"{AT_RATE}{rate:g}": summarise("bleu", copy, len(references), tokeniser)
        for rate, copy in zip(rates, np.split(counts, len(rates)), strict=True)
    }
    write_cell(scores, {whole_test(noised.name): found})


def noise_costs(variants: Path, translation: Path, tokeniser: Tokeniser, scores: Path) -> None:
    """The BLEU of corrected rows, less that of the same rows with one error of a kind."""
    counts = count("bleu", list(read_lines(translation)), read_references(variants), tokeniser)
    kinds: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for label, row, corrected in read_isolated(variants):
        kinds[label][corrected].append(row)
    found = {}
    for label, groups in kinds.items():
        clean = np.array([counts[corrected] * len(rows) for corrected, rows in groups.items()])
        noisy = np.array([counts[rows].sum(axis=0) for rows in groups.values()])
        found[COST + label] = paired_cost(clean, noisy, tokeniser)
        found[ROWS + label] = Score(sum(map(len, groups.values())))
        found[GROUPS + label] = Score(len(groups))
    write_cell(scores, {whole_test(variants.name): found})


def paired_cost(clean: Counts, noisy: Counts, tokeniser: Tokeniser = "13a") -> Score:
    """A row for each group. Whole groups are resampled, because their rows share a sentence."""
    bleu, groups = formula("bleu"), len(clean)
    cost = value("bleu", clean) - value("bleu", noisy)
    if groups < FEWEST_GROUPS:
        return Score(cost)
    draws = np.random.default_rng(SEED).multinomial(groups, [1 / groups] * groups, RESAMPLES)
    totals = zip((draws @ clean).tolist(), (draws @ noisy).tolist(), strict=True)
    low, high = np.percentile([bleu(a) - bleu(b) for a, b in totals], [2.5, 97.5]).tolist()
    signature = f"tok:{tokeniser}|resampled:groups|bs:{RESAMPLES}|seed:{SEED}"
    return Score(cost, signature, low, high)
