"""How much each kind of synthetic noise changes a system's output, and what then fails."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, product

import numpy as np
import pandas as pd

from noisymt.core.lines import batches
from noisymt.evaluation.flags import flags
from noisymt.evaluation.material import Material, Text
from noisymt.metrics import count, count_all, metrics
from noisymt.metrics.bleu import MaskedBleu
from noisymt.metrics.statistics import FEWEST_GROUPS, Score
from noisymt.noise.settings import NOISES
from noisymt.text.language_names import code_of
from noisymt.text.languages import Languages, Tokeniser
from noisymt.text.spans import spans

COLUMNS = (
    "system noise rate lines unanswered words_changed consistency ci_low ci_high copy failed "
    "failures"
)
_FLAGGED_BY = ("runaway", "shortened", "untranslated")

Failure = tuple[int, str]  # A line and its flag.


def stress_rows(
    system: str,
    sources: Iterable[str],
    outputs: Iterable[str],
    rates: list[float],
    languages: Languages,
) -> pd.DataFrame:
    """The texts are in the order of `stressed`. A copy with no change has no row.

    A line that has no output even without noise is left out, as its output cannot get worse.
    """
    given, written = list(sources), list(outputs)
    size = len(given) // (1 + len(NOISES) * len(rates))
    answered = [bool(output.strip()) for output in written[:size]]
    (plain, usual), *copies = (
        [list(compress(text, answered)) for text in copy]
        for copy in zip(batches(given, size), batches(written, size), strict=True)
    )
    rows, lines, words = [], len(plain), sum(len(line.split()) for line in plain)
    anyway = set(_failures(plain, usual, plain, usual, languages)) if lines else set()
    for (noise, rate), (source, output) in zip(product(NOISES, rates), copies, strict=True):
        if not (changed := sum(map(_words_changed, plain, source))):
            continue
        consistency = _consistency(output, usual, languages.target_tokeniser)
        copy, *_ = _consistency(source, plain, languages.source_tokeniser)
        new = sorted(set(_failures(source, output, plain, usual, languages)) - anyway)
        failed = 100 * len({line for line, _ in new}) / lines
        named = ", ".join(f"{f} ({n})" for f, n in Counter(f for _, f in new).most_common())
        counts = lines, size - lines, 100 * changed / words
        rows.append((system, noise, rate, *counts, *consistency, copy, failed, named))
    return pd.DataFrame(rows, columns=COLUMNS.split())


def _consistency(text: Text, usual: Text, tokeniser: Tokeniser) -> list[float]:
    """With the ends of its interval. Lines too short for BLEU can still be the same."""
    is_same = text == usual
    score = (
        Score(100, "", 100, 100) if is_same else count(MaskedBleu(tokeniser), text, [usual]).score()
    )
    interval = [score.low or 0, score.high or 0] if len(text) >= FEWEST_GROUPS else [np.nan] * 2
    return [score.value, *np.clip(interval, 0, 100)]


def _words_changed(plain: str, noisy: str) -> int:
    before, after = Counter(plain.split()), Counter(noisy.split())
    return max((before - after).total(), (after - before).total())


def _failures(
    source: Text, output: Text, plain: Text, usual: Text, languages: Languages
) -> Iterator[Failure]:
    """The output without noise stands for a reference, with any emoji that the noise added."""
    wanted = [
        " ".join([text, *(span.text for span in spans(noisy) if span.text not in before)])
        for text, noisy, before in zip(usual, source, plain, strict=True)
    ]
    tokeniser, language = languages.target_tokeniser, code_of(languages.target)
    material = Material("", source, [wanted], {"": output}, tokeniser=tokeniser, language=language)
    used = [metrics()[name](tokeniser, language) for name in _FLAGGED_BY]
    [counted] = count_all(used, [output], [usual], source)
    return ((line, flag) for _, line, flag, _ in flags(material, {"": counted}))


def costs(rows: pd.DataFrame) -> pd.DataFrame:
    """Each system's lowest rate of each noise, costliest first, with its loss for 1% of words."""
    lowest = rows.sort_values("rate").drop_duplicates(["system", "noise"])
    ends = {
        "cost": "consistency",
        "cost_low": "ci_high",
        "cost_high": "ci_low",
        "copy_cost": "copy",
    }
    found = {
        name: (100 - lowest[own]).clip(0) / lowest["words_changed"] for name, own in ends.items()
    }
    return lowest.assign(**found).sort_values("cost", ascending=False, kind="stable")
