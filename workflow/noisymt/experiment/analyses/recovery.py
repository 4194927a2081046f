"""How much of a system's drop its options against noise win back, and what they cost."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from noisymt.core.lines import read_lines
from noisymt.core.settings import Names, Settings, SystemName
from noisymt.corpora.test_sets import CLEAN
from noisymt.experiment.analyses import Call, Lines, Results, Stored, Texts, View
from noisymt.experiment.analyses.tables import Marks, SystemTable
from noisymt.metrics import LEVEL, Bleu, count
from noisymt.metrics.chrf import Chrf
from noisymt.metrics.statistics import FEWEST_GROUPS, holm, p_value, resampled_scores
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.page import NOISE
from noisymt.text.language_names import code_of
from noisymt.text.languages import Languages
from noisymt.text.survival import outcomes


def recovery(
    system: str,
    source: Lines,
    noisy: list[Lines],
    clean: list[Lines],
    references: Iterable[Lines],
    clean_references: Iterable[Lines],
    languages: Languages,
) -> pd.DataFrame:
    """`noisy` and `clean` each have the output without the options, and then that with them."""
    bleu, chrf = Bleu(languages.target_tokeniser), Chrf(languages.target_tokeniser)
    counted = [count(bleu, output, references) for output in noisy]
    counted += [count(bleu, output, clean_references) for output in clean]
    before, after, unharmed, clean_after = (own.value() for own in counted)
    row: dict[str, Any] = {"system": system, "noisy": before, "clean": unharmed}
    row |= {"noisy_gain": after - before, "clean_gain": clean_after - unharmed}
    if len(counted[0].rows) >= FEWEST_GROUPS:
        lows, highs, tops, _ = resampled_scores(counted)
        if (tops > lows).all():  # Or there may be no drop to take a share of.
            row["low"], row["high"] = np.percentile(
                100 * (highs - lows) / (tops - lows), [2.5, 97.5]
            )
            row["share"] = 100 * (after - before) / (unharmed - before)
    plain, shielded = (count(chrf, output, references) for output in noisy)
    row |= {"chrf_gain": shielded.value() - plain.value(), "p": p_value(shielded, plain)}
    for name, output in zip(("kept_before", "kept"), noisy, strict=True):
        lines, language = zip(source, output, *references, strict=True), code_of(languages.target)
        kept = [fate == "kept" for line in lines for _, fate in outcomes(*line, language=language)]
        row[name] = 100 * np.mean(kept) if kept else np.nan
    return pd.DataFrame([dict.fromkeys(("share", "low", "high"), np.nan) | row])


class WithAndWithout(Settings):
    system: Annotated[SystemName, Names("system")]
    """The system with the options."""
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

    def shown_systems(self, view: View) -> list[str]:
        return [name for pair in self.pairs for name in (pair.without, pair.system)]

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        yield from super().mistakes(key, view)
        if (twin := self.tests[0] + CLEAN) not in view.study.texts():
            yield f"{key}.tests: '{self.tests[0]}' needs both a `clean` and a `noisy` column."
        for name in self.shown_systems(view):
            if not all(map(view.study.system(name).translates, (self.tests[0], twin))):
                yield f"{key}.pairs: '{name}' must translate both {self.tests[0]} and {twin}."

    def surveys(self, view: View) -> dict[str, Call]:
        [test], study, calls = self.tests, view.study, {}
        for pair in self.pairs:
            if not {(pair.system, test), (pair.without, test)} <= set(view.possible_cells):
                continue
            both = [Texts(study, view.layout, name, test) for name in (pair.without, pair.system)]
            own = [Stored(view.layout.clean_reference(test), read_lines)]
            references = both[0].references()
            calls[f"{pair.system}.{pair.without}"] = partial(
                recovery,
                pair.system,
                both[0].source(),
                [texts.output() for texts in both],
                [texts.output(CLEAN) for texts in both],
                references,
                own if study.tests[test].clean_reference else references,
                study.languages,
            )
        return calls

    def _rows(self, results: Results) -> list[Any]:
        rows = results.surveyed(self)
        return [] if rows.empty else [*rows.assign(p=holm([*rows["p"]])).itertuples()]

    def table(self, results: Results) -> Table:
        rows, marks = self._rows(results), Marks(results)
        names: list[list[Entry]] = [[r.system + marks.of(r.system, self.tests[0])] for r in rows]
        table = Table(self.title, ["system"], names)

        def numbers(name: str, style: str = ".1f") -> Iterator[Entry]:
            values = (getattr(row, name) for row in rows)
            return (NONE if np.isnan(value) else Number(value, style) for value in values)

        for side in ("clean", "noisy"):
            table.add_column("BLEU without the options", side, numbers(side))
        for side in ("clean", "noisy"):
            table.add_column("BLEU gained", side, numbers(f"{side}_gain", "+z.1f"))
        table.add_column("", "% of the drop won back", (_share(row) for row in rows), main=True)
        gains = (Number(row.chrf_gain, "+z.1f", is_bold=row.p < LEVEL) for row in rows)
        table.add_column("", "chrF gained", gains, main=True)
        table.add_column("% of spans kept", "without", numbers("kept_before"))
        table.add_column("% of spans kept", "with", numbers("kept"))
        table.notes.append(
            "The share won back is the BLEU gained on the noisy source, over the drop without the "
            "options, with its 95% interval. It is left out if the drop may be 0. A gain in chrF "
            "is on the noisy source, and is bold if it is significant (approximate randomisation, "
            "Holm-corrected, p < 0.05). Spans include numbers."
        )
        table.notes += [
            *marks.notes(),
            *["These are the first seed's."] * (results.study.seeds > 1),
        ]
        return table

    def findings(self, results: Results) -> Iterator[str]:
        for row in (row for row in self._rows(results) if not np.isnan(row.share)):
            yield (
                f"The options of {row.system} win back {row.share:.0f}% [{row.low:.0f}, "
                f"{row.high:.0f}] of a drop of {row.clean - row.noisy:.1f} BLEU. On the clean "
                f"source, they change BLEU by {row.clean_gain:+z.1f}."
            )


def _share(row: Any) -> Entry:
    return NONE if np.isnan(row.share) else Number(row.share, ".0f", interval=(row.low, row.high))
