"""The BLEU that one error of each kind costs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from noisymt.core.settings import Names
from noisymt.corpora.test_sets import VARIANTS
from noisymt.corpora.variants import read_isolated
from noisymt.experiment.analyses import Call, Lines, Results, Stored, Texts, score_rows
from noisymt.experiment.analyses.tables import OtherTextTable
from noisymt.metrics import Bleu
from noisymt.metrics.statistics import FEWEST_GROUPS, Score, count, paired_difference
from noisymt.report import NONE, Number, Table
from noisymt.report.plots import Plot, heat_map
from noisymt.text.languages import Tokeniser

COST, ROWS, GROUPS = "noise-cost-", "noise-rows-", "noise-groups-"  # Each is followed by a label.


def noise_costs(
    outputs: Lines,
    references: Iterable[Lines],
    errors: Iterable[tuple[str, int, int]],
    tokeniser: Tokeniser = "13a",
) -> pd.DataFrame:
    """Each of `errors` is a label, the position of a line with it, and that of its correction."""
    bleu = count(Bleu(tokeniser), outputs, references)
    kinds: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for label, row, corrected in errors:
        kinds[label][corrected].append(row)
    found: dict[str, Score | float] = {}
    for label, groups in kinds.items():
        clean = np.array([bleu.rows[corrected] * len(rows) for corrected, rows in groups.items()])
        noisy = np.array([bleu.rows[rows].sum(axis=0) for rows in groups.values()])
        found[COST + label] = paired_difference(*(bleu._replace(rows=r) for r in (clean, noisy)))
        found[ROWS + label] = sum(map(len, groups.values()))
        found[GROUPS + label] = len(groups)
    return score_rows(found)


class NoiseKindsTable(OtherTextTable):
    ending, lacks = VARIANTS, "has no `variants`"
    gallery = "", "A cost that has an interval is clear where that lies right of 0."

    kind: Literal["noise-kinds"]
    """The BLEU that each kind of noise costs."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1, max_length=1)
    """One test, which has `variants`."""

    def measure(self, texts: Texts) -> Call | None:
        if texts.study.seed_of(texts.system) != texts.study.seed:
            return None
        errors = Stored(texts.layout.corpus(texts.test + VARIANTS), read_isolated)
        given = texts.output(VARIANTS), texts.references(VARIANTS)
        return partial(noise_costs, *given, errors, texts.tokeniser)

    def _costs(self, results: Results) -> Iterator[tuple[str, str, dict[str, Number]]]:
        """Each kind's label, its meaning, and its cost for the systems that have been scored."""
        systems, [test] = self.shown_systems(results.view), self.tests
        variants = results.study.tests[test].variants
        for label, kind in variants.kinds.items() if variants else ():
            scores = results.scores.reindex([(system, test, COST + label) for system in systems])
            rows = scores.dropna(subset="value")[["value", "ci_low", "ci_high"]].itertuples()
            yield label, kind, {k[0]: Number(v, "z.1f", interval=(a, b)) for k, v, a, b in rows}

    def table(self, results: Results) -> Table:
        [test], costs = self.tests, list(self._costs(results))
        table = Table(self.title, [f"noise in {results.study.label(test)}", "rows", "groups"], [])
        for label, kind, found in costs:
            sizes = (results.value(next(iter(found), ""), test, n + label) for n in (ROWS, GROUPS))
            table.rows.append([kind, *(Number(size, ",.0f") if size else NONE for size in sizes)])
        for system in self.shown_systems(results.view):
            scored = any(system in found for *_, found in costs)
            absent = NONE if scored else results.absent(system, test + VARIANTS)
            entries = [found.get(system, absent) for *_, found in costs]
            table.add_column("BLEU lost", system, entries, main=True)
        table.notes.append(
            "The BLEU of fully corrected sentences, less that of the same sentences with one error "
            "of that kind. Each is scored against its own reference. Brackets hold a 95% interval, "
            "from resampling whole groups, as the rows of a group share a sentence. The intervals "
            f"are not corrected for their number, and a kind with under {FEWEST_GROUPS} groups has "
            "none."
        )
        table.notes += ["The costs are those of the first seed."] * (results.study.seeds > 1)
        return table

    def figures(self, results: Results) -> Iterator[Plot]:
        if rows := {kind: found for _, kind, found in self._costs(results) if found}:
            test = results.study.label(self.tests[0])
            systems = list(dict.fromkeys(system for row in rows.values() for system in row))
            values = [
                [row[s].value if s in row else np.nan for row in rows.values()] for s in systems
            ]
            figure = heat_map(test, systems, list(rows), np.array(values), "z.1f")
            caption = (
                f"The BLEU that one error of each kind costs on {test}. The table has intervals."
            )
            yield Plot(f"noise-{results.view.name_of(self)}", caption, figure)
