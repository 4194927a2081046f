"""How much each kind of synthetic noise changes a system's output, and what then fails."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from noisymt.core.lines import batches
from noisymt.evaluation.counts import Counts, Key
from noisymt.evaluation.flags import flags
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.significance import score
from noisymt.evaluation.test_set import TestSet, Text
from noisymt.metrics import count
from noisymt.metrics.bleu import MaskedBleu
from noisymt.metrics.length import LengthRatio
from noisymt.metrics.statistics import composed
from noisymt.noise.settings import NOISES
from noisymt.text.language_names import code_of
from noisymt.text.languages import Languages, Tokeniser
from noisymt.text.spans import spans

Failure = tuple[int, str]  # A line and its flag.


class StressRow(NamedTuple):
    """A row of stress.tsv. Each figure is a mean over seeds."""

    system: str
    noise: str
    rate: float
    lines: int
    unanswered: int
    words_changed: float
    masked_consistency: float
    ci_low: float
    ci_high: float
    copy: float  # The masked consistency of a system that copies its source.
    failed: float
    failures: str


def documents_by_text(whole_text: Iterable[str], documents: Text | None) -> dict[str, str]:
    """So that each line of a sample, which is stripped and composed, can find its document."""
    if not documents:
        return {}
    return {composed(line.strip()): name for line, name in zip(whole_text, documents, strict=True)}


def stress_rows(
    system: str,
    sources: Iterable[str],
    runs: Sequence[Iterable[str]],
    rates: list[float],
    languages: Languages,
    documents: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """The sources, and each seed's outputs, are a sample and then its copy for each noise and rate.

    `documents` has each line's, by its text. A copy with no change has no row. A line that has no
    output even without noise is left out, as its output cannot get worse.
    """
    given, written = list(sources), [list(run) for run in runs]
    size = len(given) // (1 + len(NOISES) * len(rates))
    answered = [all(run[at].strip() for run in written) for at in range(size)]
    names = [documents[line] for line in given[:size]] if documents else range(size)
    drawn = Documents(compress(names, answered))

    def copies(text: Text) -> list[Text]:
        return [list(compress(copy, answered)) for copy in batches(text, size)]

    plain, *noised = copies(given)
    usual, *outputs = zip(*map(copies, written), strict=True)
    rows, words = [], sum(len(line.split()) for line in plain)
    anyway = [_failures(plain, text, plain, text, languages) for text in usual]
    for (noise, rate), source, output in zip(product(NOISES, rates), noised, outputs, strict=True):
        if not (changed := sum(map(_words_changed, plain, source))):
            continue
        consistency = _consistency(output, usual, languages.target_tokeniser, drawn)
        copy, *_ = _consistency([source], [plain], languages.source_tokeniser, drawn)
        new = [
            _failures(source, text, plain, before, languages) - old
            for text, before, old in zip(output, usual, anyway, strict=True)
        ]
        failed = 100 * float(np.mean([len({line for line, _ in run}) for run in new])) / len(plain)
        tally = Counter(flag for run in new for _, flag in sorted(run)).most_common()
        named = ", ".join(f"{flag} ({round(n / len(new), 1):g})" for flag, n in tally)
        sizes = len(plain), size - len(plain), 100 * changed / words
        rows.append(StressRow(system, noise, rate, *sizes, *consistency, copy, failed, named))
    return pd.DataFrame(rows, columns=StressRow._fields)


def _consistency(
    runs: Sequence[Text], usual: Sequence[Text], tokeniser: Tokeniser, documents: Documents
) -> tuple[float, float, float]:
    """With the ends of its interval. Lines too short for BLEU can still be the same."""
    if list(runs) == list(usual):
        return (100, 100, 100) if documents.are_enough else (100, np.nan, np.nan)
    metric, key = MaskedBleu(tokeniser), Key("", MaskedBleu.name)
    statistics = [count(metric, text, [before]) for text, before in zip(runs, usual, strict=True)]
    value, _, *ends = score(Counts({key: statistics}, documents), key)
    low, high = np.clip(np.array(ends, float), 0, 100)
    return value, low, high


def _words_changed(plain: str, noisy: str) -> int:
    before, after = Counter(plain.split()), Counter(noisy.split())
    return max((before - after).total(), (after - before).total())


def _failures(
    source: Text, output: Text, plain: Text, usual: Text, languages: Languages
) -> set[Failure]:
    """The output without noise stands for a reference, with any emoji that the noise added."""
    if not source:
        return set()
    wanted = [
        " ".join([text, *(span.text for span in spans(noisy) if span.text not in before)])
        for text, noisy, before in zip(usual, source, plain, strict=True)
    ]
    tokeniser, language = languages.target_tokeniser, code_of(languages.target)
    test_set = TestSet("", source, [wanted], {"": output}, tokeniser=tokeniser, language=language)
    counted = {"": {LengthRatio.name: count(LengthRatio(tokeniser), output, [usual])}}
    return {(flagged.line, flagged.flag) for flagged in flags(test_set, counted)}


def sensitivities(rows: pd.DataFrame) -> pd.DataFrame:
    """Each system's lowest rate of each noise, costliest first, with its loss for 1% of words."""
    lowest = rows.sort_values("rate").drop_duplicates(["system", "noise"])
    ends = {
        "cost": "masked_consistency",
        "cost_low": "ci_high",
        "cost_high": "ci_low",
        "copy_cost": "copy",
    }
    losses = {
        name: (100 - lowest[column]).clip(0) / lowest["words_changed"]
        for name, column in ends.items()
    }
    return lowest.assign(**losses).sort_values("cost", ascending=False, kind="stable")
