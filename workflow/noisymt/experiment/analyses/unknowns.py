"""How many unknown tokens each system wrote, and what replacing them gained."""

from collections.abc import Iterable
from functools import partial

from noisymt.core.layout import WITH_UNKNOWNS
from noisymt.core.lines import read_json
from noisymt.experiment.analyses import (
    Analysis,
    Call,
    ExperimentResults,
    Lines,
    Measures,
    Stored,
    Texts,
)
from noisymt.experiment.analyses.tables import table_of_systems
from noisymt.metrics import Bleu, Statistics, count, metrics, quality_metrics
from noisymt.report import Entry, Number, Table
from noisymt.subwords import UNKNOWN
from noisymt.systems.base import System
from noisymt.text.languages import Tokeniser

KEPT, DELETED = "-unk-kept", "-unk-deleted"  # Endings of a metric's name.


def with_unknowns(
    sources: Lines,
    outputs: Lines,
    references: Iterable[Lines],
    outcomes: Iterable[tuple[str, int]] = (),
    tokeniser: Tokeniser = "13a",
) -> Measures:
    """`outputs` still have their unknowns, and `outcomes` count how those were replaced."""
    given, written, *wanted = map(list, (sources, outputs, *references))
    usable = [m for m in quality_metrics(tokeniser) if wanted or not m.needs_references]
    scores: dict[str, Statistics | float]
    scores = {m.name + KEPT: count(m, written, wanted, given) for m in usable}
    if tally := {f"unknowns-{outcome}": n for outcome, n in outcomes}:
        if wanted:
            deleted = [line.replace(UNKNOWN, "") for line in written]
            scores["bleu" + DELETED] = count(Bleu(tokeniser), deleted, wanted)
        scores |= {"unknowns": sum(tally.values()), **tally}
    return scores


class Unknowns(Analysis):
    name = "unknowns"

    def measure(self, texts: Texts) -> Call | None:
        if WITH_UNKNOWNS not in texts.side_texts:
            return None
        counts = texts.layout.unknown_counts(texts.system, texts.test)
        outcomes = Stored(counts, lambda file: read_json(file).items())
        given = texts.source(), texts.output(WITH_UNKNOWNS), texts.references()
        return partial(with_unknowns, *given, outcomes, texts.tokeniser)

    def aliases(self, system: System) -> dict[str, str]:
        """A system that writes no unknown tokens has the same output with them kept."""
        if WITH_UNKNOWNS in system.side_texts:
            return {}
        return {name + KEPT: name for name, metric in metrics().items() if metric.is_quality}

    def table(self, results: ExperimentResults) -> Table:
        study = results.study
        systems = [s for s in results.systems if WITH_UNKNOWNS in study.system(s).side_texts]
        table = table_of_systems("Unknown tokens, and what replacing them gained", systems, results)

        def gain(system: str, test: str, ending: str) -> Entry:
            after, before = (results.value(system, test, "bleu" + end) for end in ("", ending))
            if after is None or before is None:
                return results.missing
            return Number(after - before, "+z.1f")

        for test in results.tests:
            entries = [results.entry(system, test, "unknowns", ",.0f") for system in systems]
            table.add_column("unknown tokens", study.label(test), entries)
        for group, end in {"BLEU over keeping them": KEPT, "over deleting them": DELETED}.items():
            for test in results.tests_with_references:
                table.add_column(group, study.label(test), [gain(s, test, end) for s in systems])
        table.notes.append(
            "BLEU counts a kept <unk> as three wrong tokens, so deleting is the harder yardstick. "
            "A system that protects spans or rare words writes each as an unknown token."
        )
        return table
