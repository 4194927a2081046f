"""How many unknown tokens each system wrote, and what replacing them gained."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from noisymt.core.layout import WITH_UNKNOWNS
from noisymt.core.lines import read_json
from noisymt.experiment.analyses import Analysis, Call, Lines, Results, Stored, Texts, score_rows
from noisymt.experiment.analyses.tables import table_of_systems
from noisymt.metrics import Bleu, Statistics, count, quality_metrics
from noisymt.report import Entry, Number, Table
from noisymt.subwords import UNKNOWN
from noisymt.text.languages import Tokeniser

KEPT, DELETED = "-unk-kept", "-unk-deleted"  # Endings of a metric's name.


def with_unknowns(
    sources: Lines,
    outputs: Lines,
    references: Iterable[Lines],
    outcomes: Iterable[tuple[str, int]] = (),
    tokeniser: Tokeniser = "13a",
) -> pd.DataFrame:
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
    return score_rows(scores)


class Unknowns(Analysis):
    name = "unknowns"

    def score(self, texts: Texts) -> Call:
        output = texts.output()
        outcomes: Iterable[tuple[str, int]] = ()
        if WITH_UNKNOWNS in texts.side_texts:
            counts = texts.layout.unknown_counts(texts.system, texts.test)
            output = texts.output(WITH_UNKNOWNS)
            outcomes = Stored(counts, lambda file: read_json(file).items())
        given = texts.source(), output, texts.references()
        return partial(with_unknowns, *given, outcomes, texts.tokeniser)

    def table(self, results: Results) -> Table:
        study = results.study
        systems = [s for s in results.systems if WITH_UNKNOWNS in study.system(s).side_texts]
        table = table_of_systems("Unknown tokens, and what replacing them gained", systems, results)

        def gain(system: str, test: str, ending: str) -> Entry:
            after, before = (results.ranking([system], test, "bleu" + e) for e in ("", ending))
            return Number(after[system] - before[system], "+z.1f") if after else results.missing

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
