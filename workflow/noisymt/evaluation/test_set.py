"""One test's texts, and its systems' outputs, in memory."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from noisymt.evaluation.audit import Fault
from noisymt.evaluation.resampling import Documents
from noisymt.text.languages import Tokeniser

Text = list[str]


class LineScores(NamedTuple):
    """A metric that is the mean of one number for each line, by run. NaN is no score."""

    noisy: dict[str, list[float]]
    clean: dict[str, list[float]]
    origin: str = "imported"  # How its signature begins.
    lower_is_better: bool = False
    per: str = ""  # For a rate of errors: `word` or `character`, of the reference.


@dataclass(frozen=True)
class TestSet:
    """Every text has the same number of lines.

    A run is one seed of a system. A system with a single run gives that run its own name.
    """

    name: str
    source: Text
    references: list[Text]
    outputs: dict[str, Text]  # By run.
    seeds: dict[str, list[str]] = field(default_factory=dict)  # Runs, if a system has several.
    origins: dict[str, str] = field(default_factory=dict)  # A system whose seeds another shares.
    # Systems such as a copy of the source, which are scored but are no evidence about the others.
    unranked: Collection[str] = ()
    clean_source: Text | None = None
    clean_outputs: dict[str, Text] = field(default_factory=dict)  # A system may lack them.
    clean_references: list[Text] = field(default_factory=list)  # If the others do not fit.
    is_estimated: bool = False  # Whether the clean source is only a normaliser's estimate.
    documents: Text | None = None  # Each line's.
    labels: Text | None = None  # Each line's, between commas.
    subsets: dict[str, list[int]] = field(default_factory=dict)
    line_scores: dict[str, LineScores] = field(default_factory=dict)
    tokeniser: Tokeniser = "13a"
    faults: Sequence[Fault] = ()  # Of texts that are scored as they are.
    language: str = ""  # The code of the outputs' language, if that is known.
    slow_metrics: Collection[str] = ()  # Those that are asked for.

    @cached_property
    def runs(self) -> dict[str, list[str]]:
        """Every system's runs."""
        system_of = {run: system for system, runs in self.seeds.items() for run in runs}
        systems = dict.fromkeys(system_of.get(run, run) for run in self.outputs)
        return {system: self.seeds.get(system, [system]) for system in systems}

    @cached_property
    def ranked(self) -> list[str]:
        return [system for system in self.runs if system not in self.unranked]

    @cached_property
    def ranked_runs(self) -> list[str]:
        return [run for system in self.ranked for run in self.runs[system]]

    @cached_property
    def other_outputs(self) -> dict[str, list[Text]]:
        """For each run, what the other ranked systems wrote with the same seed."""

        def output(system: str, seed: int) -> Text:
            return self.outputs[self.runs[system][seed % len(self.runs[system])]]

        return {
            run: [output(other, seed) for other in self.ranked if other != system]
            for system, runs in self.runs.items()
            for seed, run in enumerate(runs)
        }

    def documents_to_resample(self) -> Documents:
        """Where the test names no documents, each line is one."""
        return Documents(self.documents or range(len(self.source)))

    def clean(self) -> "TestSet":
        """The same test, with the clean texts in the place of the noisy ones."""
        return replace(
            self,
            source=self.clean_source or self.source,
            references=self.clean_references or self.references,
            outputs=self.clean_outputs,
            seeds={s: runs for s, runs in self.seeds.items() if runs[0] in self.clean_outputs},
        )
