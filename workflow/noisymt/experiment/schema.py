"""The experiment file as a whole: a study, and what it asks to know."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from noisymt.core.layout import Layout
from noisymt.core.settings import Name, Names, Settings, SystemName
from noisymt.experiment.analyses import Analysis, Call, View
from noisymt.experiment.analyses.attention import Attention
from noisymt.experiment.analyses.verdicts import Claim
from noisymt.experiment.presets import StandardComparison
from noisymt.experiment.study import COPY_SOURCE, Study
from noisymt.parts import ANALYSES


class Goal(Settings):
    """A named target: a part of the experiment that has a report of its own."""

    systems: Annotated[list[SystemName], Names("system")] = Field(min_length=1)
    """The systems to build."""
    tests: Annotated[list[Name], Names("test")] = Field(default=[])
    """The tests to score. By default, all."""
    tables: Annotated[list[Name], Names("table")] = Field(default=[])
    """The tables to write. By default, all."""


class Experiment(Study):
    extends: str | None = Field(default=None, exclude=True)
    """A shipped experiment's name, or a file's path from this file's folder. This file's keys are
    merged into that one's, and `null` drops an entry.
    """
    comparison: StandardComparison | None = None
    """Declares the standard systems, with their data, vocabulary and tables."""
    tables: dict[Name, Annotated[Analysis, ANALYSES]] = Field(default={})
    """The analyses to add to the report, each of one `kind`."""
    claims: dict[Name, Claim] = Field(default={})
    """Comparisons to which the report gives a verdict."""
    attention: Attention = Attention()
    """What the attention figures show."""
    targets: dict[Name, Goal] = Field(default={})
    """Parts of the experiment that can be built and reported by name."""

    def built_in_analyses(self) -> list[Analysis]:
        parts = [part for part in ANALYSES.classes() if "kind" not in part.model_fields]
        return [part(**{key: getattr(self, key) for key in part.model_fields}) for part in parts]

    def usual_systems(self) -> list[str]:
        """The forward translators as declared, without their replicas and what analyses add."""
        added = {name for table in self.tables.values() for name in table.changed_systems()}
        declared = [s for s in self.systems if s not in added and self.seed_of(s) == self.seed]
        systems = self.systems
        return [s for s in declared if not (systems[s].is_reverse() or systems[s].normalises)]

    def view(self, layout: Layout, goal: str = "") -> View:
        usual, chosen = self.usual_systems(), self.targets.get(goal)
        return View(
            study=self,
            layout=layout,
            reports=layout.reports(goal),
            systems=list(dict.fromkeys([*(chosen.systems if chosen else usual), COPY_SOURCE])),
            tests=list(dict.fromkeys((chosen and chosen.tests) or self.tests)),
            built_in=self.built_in_analyses(),
            declared={n: self.tables[n] for n in (chosen and chosen.tables) or self.tables},
            usual_systems=usual,
        )

    def views(self, layout: Layout) -> dict[str, View]:
        """The whole experiment's and each goal's, by the prefix of their reports' files."""
        return {layout.reports(g).prefix: self.view(layout, g) for g in ["", *self.targets]}

    def measurements(self, layout: Layout) -> dict[Path, Call]:
        """The measurements of every view, since a goal may score a system that others do not."""
        return {f: job for v in self.views(layout).values() for f, job in v.all_jobs().items()}
