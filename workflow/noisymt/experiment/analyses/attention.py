"""Figures of where a model looked, for chosen lines and for its worst failures."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, PositiveInt

from noisymt.core.errors import InputError
from noisymt.core.settings import Name, Names, Settings, SystemName
from noisymt.evaluation.counts import Key
from noisymt.evaluation.flags import SHORTENED_BELOW
from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.experiment.analyses.outputs import quoted_files
from noisymt.report import Section
from noisymt.report.plots import Plot, drawable, start
from noisymt.robust.drafts import Draft, read_drafts
from noisymt.subwords import join, readable
from noisymt.systems.neural.output import END
from noisymt.text.repetition import runaway

LONGEST = 40  # Source pieces in a line that is chosen as the worst. More would not be legible.
FAINTEST = 0.01


class Attention(Settings):
    systems: Annotated[
        list[SystemName], Names("system that is neural, forward and trained here")
    ] = Field(default=[])
    """The systems to draw. By default, the first of each neural kind."""
    lines: Annotated[dict[Name, list[PositiveInt]], Names("test")] = Field(default={})
    """By test, lines to draw beside the worst outputs, counted from 1."""


class _Line(NamedTuple):
    test: str
    position: int
    draft: Draft


class AttentionMaps(Analysis):
    section = Section(70, "attention", "Attention")
    gallery = (
        "",
        "Where the model looked as it wrote each piece, before unknowns were replaced. For a "
        "Transformer, this is the last layer, averaged over its heads. The worst outputs are "
        f"chosen among lines of at most {LONGEST} pieces. ▁ marks the start of a word. "
        "A system with seeds shows its first.",
    )

    attention: Attention

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        for test in self.attention.lines:
            if view.study.tests[test].blind:
                yield f"attention.lines: '{test}' is blind, so its lines are not shown."

    def _systems(self, view: View) -> list[str]:
        able = [name for name in view.systems if view.study.system(name).has_attention]
        first_of_each = {type(view.study.systems[name]): name for name in reversed(able)}
        return [s for s in able if s in (self.attention.systems or first_of_each.values())]

    def reads(self, view: View) -> list[Path]:
        cells = [cell for cell in view.open_cells() if cell[0] in self._systems(view)]
        drafts = [view.layout.drafts(*cell) for cell in cells]
        return [view.reports.results, *quoted_files(view, cells), *drafts]

    def figures(self, results: ExperimentResults) -> Iterator[Plot]:
        for name in self._systems(results.view):
            from noisymt.systems.neural.attention import AttentionReader  # It imports torch.

            reader = AttentionReader(results.layout.system(name))
            for reason, (test, position, draft) in self._chosen(results, name):
                yield Plot(
                    f"attention-{name}-{reason or f'{test}-{position + 1}'}",
                    f"{name} on {results.study.label(test)}, line {position + 1}"
                    + (f": its worst {reason} output." if reason else "."),
                    _heat_map(draft, reader.weights(draft)),
                )

    def _chosen(self, results: ExperimentResults, system: str) -> Iterator[tuple[str, _Line]]:
        """The declared lines, and then the worst of each failure, if the system has any."""
        worst: dict[str, list[tuple[float, _Line]]] = {"dropped": [], "repeated": []}
        for test in results.tests:
            drafts = list(read_drafts(results.layout.drafts(system, test)))
            secret = results.withheld(test)
            for number in self.attention.lines.get(test, []):
                if number > len(drafts) or not drafts[number - 1]:
                    key = f"attention.lines.{test}"
                    raise InputError(f"{key}: the test has no text on line {number}.")
                if number - 1 not in secret:
                    yield "", _Line(test, number - 1, drafts[number - 1])
            statistics = results.by_test[test].counts.statistics
            repeats, lengths = (statistics.get(Key(system, m)) for m in ("runaway", "length-ratio"))
            for at, draft in enumerate(drafts):
                if at in secret or len(draft) != 1 or len(draft[0].source) > LONGEST:
                    continue
                line = _Line(test, at, draft)
                length, wanted = lengths[0].rows[at] if lengths else (0, 0)
                if repeats and repeats[0].rows[at, 0]:
                    worst["repeated"].append((runaway(*map(join, draft[0][:2])), line))
                elif length < SHORTENED_BELOW * wanted:
                    worst["dropped"].append((1 - length / wanted, line))
        yield from ((reason, max(lines)[1]) for reason, lines in worst.items() if lines)


def _heat_map(draft: Draft, weights: list[list[float]]) -> Any:
    source = [drawable(readable(piece)) for part in draft for piece in (*part.source, END)]
    output = [drawable(readable(piece)) for part in draft for piece in (*part.output, END)]
    figure, axes = start(1.3 + 0.11 * len(source), 1.4 + 0.13 * max(len(output), 5), "")
    # Each cell is a shape, so that it prints sharply. Those too faint to see would only take room.
    image = axes.pcolor(np.ma.masked_less(weights, FAINTEST), cmap="Blues", vmin=0, vmax=1)
    axes.set_facecolor(image.cmap(0))
    axes.set_xticks(np.arange(len(source)) + 0.5, source, rotation=90)
    axes.set_yticks(np.arange(len(output)) + 0.5, output)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set(xlabel="source", ylabel="output", xlim=(0, len(source)), ylim=(len(output), 0))
    axes.xaxis.set_label_position("top")
    axes.spines[:].set_visible(False)
    size = {"fraction": 0.05, "shrink": min(1, 10 / len(output)), "aspect": 12}
    key = figure.colorbar(image, ticks=[0, 1], label="weight", **size)
    key.solids.set(rasterized=False, edgecolor="face")
    return figure
