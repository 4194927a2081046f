"""`noisymt.score` and its command, for outputs that come without their source."""

from collections.abc import Sequence
from typing import NamedTuple

from noisymt.core.background import in_background
from noisymt.core.errors import InputError
from noisymt.core.lines import Named, in_step
from noisymt.evaluation.counts import Counts, Key
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.significance import PairedTest, Score, TestFamily, paired_tests, score
from noisymt.evaluation.slips import warn_if_few, warn_if_structured, warn_if_unspaced
from noisymt.metrics import count_all, quality_metrics
from noisymt.text.languages import Tokeniser

_SHARING_WORK = ("bleu", "bleu-masked")


class Scored(NamedTuple):
    """One output's figures, by metric."""

    scores: dict[str, Score]
    against_first: dict[str, PairedTest]


def score_texts(
    outputs: Sequence[Named],
    references: Sequence[Named],
    tokeniser: Tokeniser,
    documents: Named | None = None,
) -> list[Scored]:
    texts = [*references, *outputs]
    columns = list(zip(*in_step([*texts, documents] if documents else texts), strict=True))
    if not columns:
        raise InputError(f"{references[0][0]}: there are no lines to score.")
    drawn = Documents(columns.pop() if documents else range(len(columns[0])))
    for (name, _), lines in zip(texts, columns, strict=True):
        warn_if_structured(name, lines)
    warn_if_unspaced(columns[0], tokeniser)
    warn_if_few(drawn)

    metrics = {m.name: m for m in quality_metrics(tokeniser) if m.is_basic and not m.needs_source}
    wanted, written = columns[: len(references)], columns[len(references) :]
    rest = [metric for name, metric in metrics.items() if name not in _SHARING_WORK]
    others = in_background(count_all, rest, written, wanted)
    both = count_all([metrics[name] for name in _SHARING_WORK], written, wanted), others()
    # By their places, as one file may be given twice.
    first, *later = places = [str(place) for place in range(len(outputs))]
    statistics = {
        Key(place, name): [counted]
        for by_output in both
        for place, by_metric in zip(places, by_output, strict=True)
        for name, counted in by_metric.items()
    }
    counts = Counts(statistics, drawn)
    families = [TestFamily("score", "", name, [(first, p) for p in later]) for name in metrics]
    tested = list(paired_tests(counts, families))
    return [
        Scored(
            {name: score(counts, Key(place, name)) for name in metrics},
            {row.metric: row for row in tested if row.other == place},
        )
        for place in places
    ]
