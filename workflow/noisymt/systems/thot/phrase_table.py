"""Phrase pairs and their counts, in the table that Thot loads."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from noisymt.core.lines import write_lines
from noisymt.subwords import SPACE, UNKNOWN

TRANSLATIONS_PER_PHRASE = 5
LEAST_SHARE = 0.02  # Of the count of a phrase's commonest translation.
# Taken off every count, as Kneser–Ney does, or a pair seen once would look certain.
DISCOUNT = 0.7
# A pair that was seen once is left out if its source is longer. These are most of the table.
MOST_RARE_WORDS, MOST_RARE_PIECES = 2, 4
# Thot adds this entry to its source phrase's total, and never proposes it.
_REMAINDER = "<UNUSED_WORD>"


def write_phrase_table(pairs: Iterable[tuple[str, str]], path: Path) -> None:
    translations: dict[str, list[str]] = defaultdict(list)
    target_counts: Counter[str] = Counter()
    for source, target in pairs:
        # Unknown pieces reach the decoder as they are spelt, so that it copies them.
        if UNKNOWN not in source and UNKNOWN not in target:
            translations[source].append(target)
            target_counts[target] += 1

    def entries() -> Iterator[str]:
        for source, targets in translations.items():
            if best := _best_of(Counter(targets), _may_be_rare(source), target_counts):
                kept = {target: count - DISCOUNT for target, count in best.items()}
                for target, count in kept.items():
                    yield f"{target} ||| {source} ||| {target_counts[target]} {count:.1f}"
                yield f"{_REMAINDER} ||| {source} ||| 0 {len(targets) - sum(kept.values()):.1f}"

    write_lines(path, entries())


def _may_be_rare(source: str) -> bool:
    words, pieces = source.count(f" {SPACE}") + 1, source.count(" ") + 1
    return words <= MOST_RARE_WORDS and pieces <= MOST_RARE_PIECES


def _best_of(counts: Counter[str], may_be_rare: bool, overall: Counter[str]) -> dict[str, int]:
    # Among equally frequent ones, a rarer target is the more particular to this source.
    best = heapq.nlargest(TRANSLATIONS_PER_PHRASE, counts, key=lambda t: (counts[t], -overall[t]))
    least = max(LEAST_SHARE * counts[best[0]], 1 if may_be_rare else 2)
    return {target: counts[target] for target in best if counts[target] >= least}
