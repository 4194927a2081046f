"""How much of a system's drop its options against noise win back, and what they cost."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from noisymt.core.settings import Names, Settings, SystemName
from noisymt.evaluation.counts import CLEAN, DROP, Counts, Key
from noisymt.evaluation.results import needs_clean_source
from noisymt.evaluation.significance import Estimate, TestFamily, estimate
from noisymt.experiment.analyses import ExperimentResults, View
from noisymt.experiment.analyses.base import Shown
from noisymt.experiment.analyses.metric_names import system_lacks
from noisymt.experiment.analyses.tables import Marks, SystemTable
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.cells import as_estimate, difference_entry, estimated
from noisymt.report.page import NOISE
from noisymt.text.spans import SPAN_KINDS


class Recovery(NamedTuple):
    clean: float  # The scores without the options.
    noisy: float
    clean_gain: float  # Above 0 if the options make the score better.
    noisy_gain: float
    share: Number | None  # The percentage of the drop that is won back.


def recovery(counts: Counts, system: str, without: str, metric: str) -> Recovery:
    counts = counts.shared_by(*(Key(name, metric + DROP) for name in (system, without)))

    def scores(name: str, ending: str) -> Estimate:
        return estimate(counts, Key(name, metric + ending))

    clean, noisy = scores(without, CLEAN), scores(without, "")
    gain, share = scores(system, "") - noisy, None
    drop = scores(without, DROP)
    # Or there may be no drop to take a share of.
    if (drop.resamples.mean(axis=0) > 0).all() and drop.interval()[0] > 0:
        won_back = gain.percentage_of(clean - noisy)
        share = Number(won_back.value, "z.0f", interval=won_back.interval())
    sign = counts.statistics[Key(system, metric)][0].metric.sign
    clean_gain = sign * (scores(system, CLEAN) - clean).value
    return Recovery(clean.value, noisy.value, clean_gain, sign * gain.value, share)


def spans_kept(counts: Counts, system: str) -> Entry:
    runs = [run for kind in SPAN_KINDS for run in counts.statistics[Key(system, f"{kind}-kept")]]
    percentages, spans = np.sum([run.rows.sum(axis=0) for run in runs], axis=0)
    return Number(percentages / spans) if spans else NONE


class WithAndWithout(Settings):
    system: Annotated[SystemName, Names("system")]
    """The system with the options, or with a normaliser, or with both."""
    without: Annotated[SystemName, Names("system")]
    """The same system without them."""


class RecoveryTable(SystemTable):
    section = NOISE

    kind: Literal["recovery"]
    """The share of a system's drop that its options win back."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1, max_length=1)
    """One test, which has both `clean` and `noisy`."""
    pairs: list[WithAndWithout] = Field(min_length=1)
    """The systems to compare."""
    metric: str = "bleu"
    """The metric whose drop is won back."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {"metric": [self.metric, self.metric + DROP]}

    def shown_systems(self, view: View) -> list[str]:
        return [name for pair in self.pairs for name in (pair.without, pair.system)]

    def shown_scores(self, view: View) -> set[Shown]:
        return {(system, self.tests[0], self.metric + DROP) for system in self.shown_systems(view)}

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        if needs_clean_source(self.metric):
            yield f"{key}.metric: this table shows a score's drop; name a plain score."
        yield from super().validation_errors(key, view)
        for name in self.shown_systems(view):
            if reason := system_lacks(view.study, name, self.tests[0], self.metric + DROP):
                yield f"{key}.pairs: {reason}"

    def families(self, view: View) -> Iterator[TestFamily]:
        pairs = [(pair.system, pair.without) for pair in self.pairs]
        yield TestFamily(self.purpose(view), self.tests[0], "chrf", pairs)

    def _rows(self, results: ExperimentResults) -> list[tuple[WithAndWithout, Recovery]]:
        if not (test := results.of(self.tests[0])):
            return []
        return [
            (pair, recovery(test.counts, pair.system, pair.without, self.metric))
            for pair in self.pairs
            if all(Key(s, self.metric + DROP) in test.counts for s in (pair.system, pair.without))
        ]

    def table(self, results: ExperimentResults) -> Table:
        rows, marks, [name] = self._rows(results), Marks(results), self.tests
        table = Table(
            self.title, ["system"], [[p.system + marks.of(p.system, name)] for p, _ in rows]
        )
        if not (test := results.of(name)):
            return table
        label, style = test.metric(self.metric).label, test.style(self.metric)
        sides = {"clean": estimated("clean", test), "noisy": "noisy"}
        for side, heading in sides.items():
            scores = (Number(getattr(row, side), style) for _, row in rows)
            table.add_column(f"{label} without the options", heading, scores)
        for side, heading in sides.items():
            gains = (Number(getattr(row, f"{side}_gain"), f"+{style}") for _, row in rows)
            table.add_column(f"{label} gained", heading, gains)
        shares = (row.share or NONE for _, row in rows)
        table.add_column("", f"% of the {estimated('drop', test)} won back", shares)
        purpose = self.purpose(results.view)
        tested = (test.paired_test(p.system, p.without, "chrf", purpose) for p, _ in rows)
        table.add_column("", "chrF gained", map(difference_entry, tested))
        for heading, role in {"without": "without", "with": "system"}.items():
            kept = (spans_kept(test.counts, getattr(pair, role)) for pair, _ in rows)
            table.add_column("% of spans kept", heading, kept)
        table.notes.append(
            f"The share won back is the {label} gained on the noisy source, over the drop without "
            "the options. It is left out if the drop may be 0. A gain is above 0 if the score gets "
            "better, even where lower is better. A gain in chrF is on the noisy source, and is "
            "bold if it is significant (p < 0.05, Holm-corrected over the column). Spans include "
            f"numbers. {results.interval_note()}"
        )
        if any(results.study.normaliser_of(pair.system) for pair, _ in rows):
            table.notes.append("A normaliser counts among the options.")
        table.notes += marks.notes()
        return table

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        for pair, row in self._rows(results):
            test = results.by_test[self.tests[0]]
            label, style = test.metric(self.metric).label, test.style(self.metric)
            if row.share:
                yield as_estimate(
                    f"The options of {pair.system} win back {row.share.figure}%{row.share.detail} "
                    f"of a drop of {abs(row.clean - row.noisy):{style}} {label}. On the clean "
                    f"source, they gain {row.clean_gain:+{style}}.",
                    test,
                )
