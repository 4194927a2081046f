"""`noisymt.score` and its command, for outputs that come without their source."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from noisymt.api.gathering import Gatherer, Given
from noisymt.core.background import in_background
from noisymt.core.errors import InputError, suggest
from noisymt.core.progress import logger
from noisymt.evaluation.audit import audit
from noisymt.evaluation.counts import Counts, Key
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.significance import PairedTest, Score, TestFamily, paired_tests, score
from noisymt.evaluation.slips import is_unspaced, warn_if_few, warn_if_unspaced
from noisymt.metrics import Statistics, count_all, quality_metrics, slow_metrics
from noisymt.metrics import metrics as usual_metrics
from noisymt.metrics.statistics import unreferenced
from noisymt.text.languages import chosen_tokeniser

_SHARING_WORK = ("bleu", "bleu-masked")


class Scored(NamedTuple):
    """One output's figures, by metric."""

    scores: dict[str, Score]
    against_first: dict[str, PairedTest]


def score_texts(
    outputs: Sequence[Given],
    references: Sequence[Given],
    named_tokeniser: str | None,
    documents: Given | None,
    as_is: bool,
    further: Sequence[str] = (),
    language: str | None = None,
) -> list[Scored]:
    tokeniser, gatherer = chosen_tokeniser(language, named_tokeniser), Gatherer()
    wanted = gatherer.references(references)
    if not (language or named_tokeniser) and is_unspaced(wanted[0]):
        from noisymt.evaluation.identifying import main_language  # Slow to import.

        tokeniser = chosen_tokeniser(language := main_language(wanted[0]), None)
    metrics = {m.name: m for m in quality_metrics(tokeniser) if m.is_basic and not m.needs_source}
    offered = {n: m for n, m in (slow_metrics() | usual_metrics()).items() if m.is_quality}
    for name in further:
        if name not in offered or offered[name].needs_source:
            raise InputError(f"score has no metric '{name}'; {suggest(str(name), offered)}")
        from noisymt.text.language_names import code_of  # Slow to import.

        metrics[name] = offered[name](tokeniser, code_of(language or ""))
    written = [gatherer.output(output, run="") for output in outputs]
    drawn = Documents(gatherer.documents(documents) or range(len(wanted[0])))

    def scored(names: Sequence[str]) -> list[Scored]:
        counted = count_all([metrics[name] for name in names], written, wanted)
        return against_the_first(counted, drawn)

    sharing_work = in_background(scored, _SHARING_WORK)
    audit(gatherer.inputs, as_is)
    if gaps := len(unreferenced(wanted)):
        logger.warning("%s of the lines have no reference, and are left out.", f"{gaps:,}")
    warn_if_unspaced(wanted[0], tokeniser)
    warn_if_few(drawn)

    rest = scored([name for name in metrics if name not in _SHARING_WORK])
    return [_joined(metrics, *both) for both in zip(rest, sharing_work(), strict=True)]


def _joined(metrics: Collection[str], one: Scored, other: Scored) -> Scored:
    scores, tested = one.scores | other.scores, one.against_first | other.against_first
    return Scored(
        {name: scores[name] for name in metrics},
        {name: tested[name] for name in metrics if name in tested},
    )


def against_the_first(by_output: Sequence[dict[str, Statistics]], drawn: Documents) -> list[Scored]:
    """Every output has statistics by the same metrics."""
    # By their places, as one file may be given twice.
    first, *later = places = [str(place) for place in range(len(by_output))]
    statistics = {
        Key(place, name): [counted]
        for place, by_metric in zip(places, by_output, strict=True)
        for name, counted in by_metric.items()
    }
    counts, metrics = Counts(statistics, drawn), by_output[0]
    families = [TestFamily("score", "", name, [(first, p) for p in later]) for name in metrics]
    tested = list(paired_tests(counts, families))
    return [
        Scored(
            {name: score(counts, Key(place, name)) for name in metrics},
            {row.metric: row for row in tested if row.other == place},
        )
        for place in places
    ]
