"""An interpolated Kneser–Ney language model, written in the only form that Thot can load.

Thot computes P(w | h) = λ · count(h, w) / count(h) + (1 − λ) · P(w | shorter h), and looks λ up
by count(h). So in place of count(h) we store the index of the λ that Kneser–Ney wants for h, and
scale count(h, w) to match. The result is Kneser–Ney, with backoff weights rounded to 1 / STEPS.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from noisymt.core.lines import write_lines

STEPS = 1000
START, END = "<s>", "</s>"
# From this order up, n-grams seen once are left out. They are most of the size and little use.
PRUNED_ORDER = 4

NgramCounts = Counter[tuple[str, ...]]


def write_language_model(sentences: Iterable[list[str]], order: int, path: Path) -> None:
    write_lines(path, (line for counts in _count(sentences, order) for line in _entries(counts)))
    lambdas = " ".join(str(step / STEPS) for _ in range(order) for step in range(STEPS))
    write_lines(path.with_name(f"{path.name}.weights"), [f"{order} {STEPS} 1 {lambdas}"])


def _count(sentences: Iterable[list[str]], order: int) -> list[NgramCounts]:
    """Counts n-grams by length. Below the top order, a count is of distinct preceding words."""
    counts: list[NgramCounts] = [Counter() for _ in range(order)]
    shared: dict[str, str] = {}
    for sentence in sentences:
        words = (START, *(shared.setdefault(word, word) for word in sentence), END)
        counts[-1].update(zip(*(words[shift:] for shift in range(order)), strict=False))
        for length in range(2, min(order, len(words) + 1)):
            counts[length - 1][words[:length]] += 1  # Nothing precedes the start.
    for length in range(order - 1, 0, -1):
        counts[length - 1].update(ngram[1:] for ngram in counts[length])
    return counts


def _discounts(counts: NgramCounts) -> list[float]:
    """Chen and Goodman's, for counts of 1, 2, and 3 or more. Tiny corpora get fixed ones."""
    n = Counter(counts.values())
    if all(n[k] for k in (1, 2, 3, 4)):
        y = n[1] / (n[1] + 2 * n[2])
        estimates = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(estimates) > 0:
            return estimates
    return [0.5, 1.0, 1.5]


def _entries(counts: NgramCounts) -> Iterator[str]:
    discounts = _discounts(counts)
    totals: NgramCounts = Counter()
    kept: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for ngram, count in counts.items():
        totals[ngram[:-1]] += count
        if count > 1 or len(ngram) < PRUNED_ORDER:
            kept[ngram[:-1]][ngram[-1]] = count - discounts[min(count, 3) - 1]
    for history, words in kept.items():
        mass = sum(words.values())
        step = min(max(round(STEPS * mass / totals[history]), 1), STEPS - 1)
        for word, count_left in words.items():
            yield f"{' '.join((*history, word))} {step} {step * count_left / mass:.6g}"
