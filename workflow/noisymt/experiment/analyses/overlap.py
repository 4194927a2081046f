"""How many of a test's lines a system has seen in training or tuning."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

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
from noisymt.experiment.study import COPY_SOURCE
from noisymt.metrics.given import Total
from noisymt.report import NONE, PROVENANCE, Number, Table, render
from noisymt.systems.pieces.unknowns import OUTCOMES


def overlap(sources: Lines, seen: Sequence[Iterable[int]]) -> Measures:
    """`seen` has the positions of the lines that are in each corpus."""
    positions = set[int]().union(*seen)
    return {"overlap": Total().of(np.array([int(at in positions) for at, _ in enumerate(sources)]))}


class Overlap(Analysis):
    section = PROVENANCE

    def measure(self, texts: Texts) -> Call | None:
        corpora = texts.study.seen_by(texts.system)
        if not (corpora or texts.study.data_is_known(texts.system)):
            return None
        files = [texts.layout.overlap(corpus, texts.test) for corpus in corpora]
        return partial(overlap, texts.source(), [Stored[int](file, read_json) for file in files])

    def html(self, results: ExperimentResults) -> str:
        title = "Overlap with the training data, and how unknown tokens were replaced"
        table = Table(title, ["system", "test", "overlap", *OUTCOMES], [], text_columns=2)
        names = ["overlap", *(f"unknowns-{outcome}" for outcome in OUTCOMES)]
        for system, test in results.view.cells:
            counts = [results.value(system, test, name) for name in names]
            if counts != [None] * len(counts) and system != COPY_SOURCE:
                entries = (NONE if n is None else Number(n, ",.0f") for n in counts)
                table.rows.append([system, results.study.label(test), *entries])
        table.notes.append(
            "Overlap counts test lines whose source or reference is in the system's training or "
            "development data, or its normaliser's. An unknown token takes the source token that "
            "it is linked to; or else, as a fallback, the next one that the system could not read; "
            "or else it is dropped."
        )
        if results.seeds > 1:
            table.notes.append("The counts are means over seeds.")
        return render("folded.html", tables=[table])
