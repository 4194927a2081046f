"""Fitting the decoder's feature weights to the development set."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from sacrebleu import BLEU

from noisymt.core.lines import batches
from noisymt.core.progress import logger, progress
from noisymt.subwords import join
from noisymt.systems.thot.decoder import FEATURES, stack_decoder
from noisymt.systems.thot.mert import Candidates, Floats, optimise, smoothed_bleu

CANDIDATES_PER_ROUND = 100
LINES_AT_ONCE = 100
LEAST_GAIN = 0.1  # Tuning has converged when its lists promise less BLEU than this.
BEAM = 10  # Fixed, so that the experiment's beam size does not change the trained system.
START = {
    "word_penalty": -1.0,
    "language_model": 1.0,
    "target_phrase_length": 0.0,
    "jump": 1.0,
    "source_phrase_length": 0.0,
    "target_given_source": 1.0,
    "source_given_target": 1.0,
    "sentence_length": 0.0,
}
# The language model sets the scale. The other two only make the search less stable.
FIXED = ("language_model", "source_phrase_length", "sentence_length")

# A sentence's candidates: each one's BLEU statistics, by its features.
Pool = dict[tuple[float, ...], list[int]]


class Attempt(NamedTuple):
    bleu: float
    weights: Floats


def tune(model: Any, dev: list[tuple[list[str], str]], rounds: int, seed: int) -> list[float]:
    """The weights that decoded `dev`, pairs of source pieces and raw reference, the best."""
    generator = np.random.default_rng(seed)
    free = [at for at, feature in enumerate(FEATURES) if feature not in FIXED]
    weights = np.array([START[feature] for feature in FEATURES])
    pools: list[Pool] = [{} for _ in dev]
    tried = [Attempt(0.0, weights)]

    def attempt(weights: Floats, label: str) -> None:
        bleu = _decode_into(pools, model, weights, dev)
        tried.append(Attempt(bleu, weights))
        logger.info("Tuning, %s: development BLEU %.1f", label, bleu)

    if rounds:
        # One of Thot's lists holds outputs of nearly one length, so begin with three lengths.
        for shift, label in ((1, "short output"), (-1, "long output"), (0, "first weights")):
            attempt(weights + shift * (np.array(FEATURES) == "word_penalty"), label)
    for number in range(1, rounds + 1):
        weights, gain = optimise(_stack(pools), weights, free, generator)
        if gain < LEAST_GAIN:
            logger.info("Tuning has converged.")
            break
        attempt(weights, f"round {number} of at most {rounds}")
    return [float(weight) for weight in max(tried, key=lambda result: result.bleu).weights]


def _decode_into(
    pools: list[Pool], model: Any, weights: Floats, dev: list[tuple[list[str], str]]
) -> float:
    decoder = stack_decoder(model, weights.tolist(), BEAM)
    totals = np.zeros(10)
    # Thot shares a batch among the job's threads.
    sources = batches((" ".join(source) for source, _ in dev), LINES_AT_ONCE)
    lists = chain.from_iterable(decoder.translate_n_batch(b, CANDIDATES_PER_ROUND) for b in sources)
    for pool, (_, reference), candidates in zip(
        pools, dev, progress(lists, "tuning", len(dev)), strict=True
    ):
        metric = BLEU(references=[[reference]])
        seen: dict[str, list[int]] = {}
        for rank, candidate in enumerate(candidates):
            text = join(candidate.target)
            if text not in seen:
                score = metric.corpus_score([text], None)
                seen[text] = [score.sys_len, score.ref_len, *score.counts, *score.totals]
            pool[tuple(np.round(candidate.score_components, 4))] = seen[text]
            if rank == 0:
                totals += seen[text]
    return smoothed_bleu(totals)


def _stack(pools: list[Pool]) -> Candidates:
    """Short lists are repeated to the length of the longest, which changes no winner."""
    width = max(map(len, pools))

    def padded(rows: list[Any]) -> Floats:
        return np.resize(np.array(rows, dtype=float), (width, len(rows[0])))

    return Candidates(
        np.stack([padded(list(pool)) for pool in pools if pool]),
        np.stack([padded(list(pool.values())) for pool in pools if pool]),
    )
