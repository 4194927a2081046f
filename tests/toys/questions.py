from collections.abc import Iterator
from functools import partial
from typing import Literal

from noisymt.experiment.analyses import Call, ExperimentResults, Lines, Measures, Texts
from noisymt.experiment.analyses.tables import ListedSystems
from noisymt.report import Plot, Table, plots


def lost_questions(sources: Lines, outputs: Lines) -> Measures:
    pairs = zip(sources, outputs, strict=True)
    return {"lost-questions": sum("?" in source and "?" not in output for source, output in pairs)}


class Questions(ListedSystems):
    kind: Literal["questions"]
    """How many questions each system turns into statements."""

    def measure(self, texts: Texts) -> Call:
        return partial(lost_questions, texts.source(), texts.output())

    def table(self, results: ExperimentResults) -> Table:
        systems = self.shown_systems(results.view)
        table = Table(self.title, ["system"], [[system] for system in systems])
        for test in self.shown_tests(results.view):
            lost = [results.entry(system, test, "lost-questions", ".0f") for system in systems]
            table.add_column("questions lost", test, lost)
        return table

    def figures(self, results: ExperimentResults) -> Iterator[Plot]:
        for test in self.shown_tests(results.view):
            lost = results.ranking(results.systems, test, "lost-questions")
            figure, axes = plots.start(plots.WIDTH, 2, test)
            axes.barh(list(lost), list(lost.values()))
            yield Plot(f"questions-{test}", f"Questions lost on {test}.", figure)

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        for test in self.shown_tests(results.view):
            if lost := results.ranking(results.systems, test, "lost-questions"):
                worst = max(lost, key=lambda system: lost[system])
                yield f"On {test}, {worst} loses the most questions."
