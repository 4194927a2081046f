"""What a system gains or loses by each change to its settings."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Field

from noisymt.core.settings import Name, Names, SystemName, mapping, merged
from noisymt.experiment.analyses import Contest, Results, View
from noisymt.experiment.analyses.tables import Marks, SystemTable
from noisymt.metrics import LEVEL, metrics
from noisymt.report import SCORES, Entry, Number, Table

SHOWN = ("bleu", "bleu-masked", "chrf")


class AblationTable(SystemTable):
    section, takes_subsets = SCORES, True

    kind: Literal["ablation"]
    """What each change to one system gains or loses."""
    system: Annotated[SystemName, Names("system")]
    """The system to change."""
    changes: dict[Name, dict[str, Any]] = Field(min_length=1)
    """Each change is laid over the system's settings, and makes a system called SYSTEM-NAME."""

    @classmethod
    def new_systems(cls, declared: Any, systems: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
        if (whole := str(declared.get("system"))) in systems:
            for change, settings in mapping(declared.get("changes")).items():
                yield f"changes.{change}", f"{whole}-{change}", merged({"extends": whole}, settings)

    def changed_systems(self) -> dict[str, str]:
        return {f"{self.system}-{change}": self.system for change in self.changes}

    def shown_systems(self, view: View) -> list[str]:
        return [self.system, *self.changed_systems()]

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        if self.system not in view.study.systems:
            yield f"{key}.system: '{self.system}' has no settings to change."
        whole, *changed = (view.study.systems[name].as_json() for name in self.shown_systems(view))
        for change, settings in zip(self.changes, changed, strict=True):
            if "extends" in self.changes[change]:
                yield f"{key}.changes.{change}.extends: a change always extends '{self.system}'."
            if settings == whole:
                yield f"{key}.changes.{change}: it changes nothing in '{self.system}'."
        yield from super().mistakes(key, view)

    def contests(self, view: View) -> Iterator[Contest]:
        for test, metric, changed in product(self.shown_tests(view), SHOWN, self.changed_systems()):
            yield Contest(test, metric, [self.system, changed], anchor=self.system)

    def table(self, results: Results) -> Table:
        whole, marks = self.system, Marks(results)
        table = Table(self.title, ["change"], [[n] for n in [f"none: {whole}", *self.changes]])

        def difference(system: str, test: str, metric: str) -> Entry:
            mean = results.ranking([whole, system], test, metric)
            if len(mean) < 2:
                return results.missing
            p = results.p_holm(test, metric, *mean)
            return Number(mean[system] - mean[whole], "+z.1f", is_bold=p is not None and p < LEVEL)

        for metric, test in product(SHOWN, self.shown_tests(results.view)):
            entries = [marks.marked(results.entry(whole, test, metric), whole, test)]
            entries += [difference(system, test, metric) for system in self.changed_systems()]
            heading = results.study.label(test)
            table.add_column(metrics()[metric].label, heading, entries, metric == SHOWN[0])
        table.notes.append(
            "The first row is the system's score, and each other row the difference that one "
            "change makes. A difference in bold is significant (approximate randomisation, "
            f"Holm-corrected, p < 0.05). {results.margin_note()}"
        )
        table.notes += marks.notes()
        return table
