"""The kinds of table, as an experiment declares them."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from noisymt.experiment.base import Name, Settings

# Every report has these, so no declared table may take their names.
BUILT_IN = ("claims", "failures", "spans", "unknowns", "cost")


class Published(Settings):
    """A paper's table, to show beside ours."""

    paper: str
    """As in resources/published.tsv."""
    table: str
    """Its number there."""
    names: dict[str, str] = Field(default={})
    """Ours to the paper's, where they differ."""
    others: list[str] = Field(default=[])
    """Systems of the paper's to show, though we have none."""
    comparable: bool = False
    """If not, the columns say "not comparable"."""


class CorpusTable(Settings):
    kind: Literal["corpora"]
    """How large each corpus is."""
    title: str
    """Shown above it."""
    corpora: list[Name] = Field(min_length=1)
    """Its rows."""
    published: Published | None = None
    """Adds a paper's figures."""


class NoiseTable(Settings):
    kind: Literal["noise"]
    """How far each corpus is from the training text."""
    title: str
    """Shown above it."""
    corpora: list[Name] = Field(min_length=1)
    """Its rows."""
    train: Name
    """The training corpus."""
    vocabulary: Name
    """For BPE stability."""
    published: Published | None = None
    """Adds a paper's figures."""


class SystemTable(Settings):
    """Any table of systems on tests."""

    kind: str
    title: str
    """Shown above it."""
    tests: list[str] = Field(default=[])
    """Where it may be left out: all that suit the table and are not blind."""

    def named_systems(self) -> list[str]:
        raise NotImplementedError


class ListedSystems(SystemTable):
    systems: list[Name] = Field(default=[])
    """By default, all that suit the table."""

    def named_systems(self) -> list[str]:
        return self.systems


class ScoreTable(ListedSystems):
    kind: Literal["scores"]
    """Scores with intervals. `copy-source` is always a row."""
    metric: Literal["bleu", "bleu-intl", "chrf"] = "bleu"
    """Masked BLEU stands beside BLEU."""
    unknowns: Literal["replaced", "kept"] = "replaced"
    """`kept` scores the output before its unknown tokens were replaced."""
    published: Published | None = None
    """Adds a paper's figures."""

    def metrics(self) -> list[str]:
        """BLEU has its masked form beside it."""
        if self.unknowns == "kept":
            return [f"{self.metric}-unk-kept"]
        return [self.metric] if self.metric == "chrf" else [self.metric, "bleu-masked"]


class OutputTable(ListedSystems):
    kind: Literal["outputs"]
    """Source, reference and outputs, side by side."""
    lines: list[PositiveInt] = Field(default=[1], min_length=1)
    """Counted from 1."""


class DenoiserTable(ListedSystems):
    kind: Literal["denoiser"]
    """Whether a multi-task system's denoiser cleans its source, and is used."""


class NoiseRatioTable(ListedSystems):
    kind: Literal["noise-ratio"]
    """The noise that each system adds."""
    tests: list[str] = Field(min_length=1)
    """Each must have both `clean` and `noisy`."""
    published: Published | None = None
    """Adds a paper's figures."""


class NoiseKindsTable(ListedSystems):
    kind: Literal["noise-kinds"]
    """The BLEU that each kind of noise costs."""
    tests: list[str] = Field(min_length=1, max_length=1)
    """One that has `variants`."""


class NoiseRatesTable(ListedSystems):
    kind: Literal["noise-rates"]
    """BLEU against synthetic noise, as a table and a figure."""
    tests: list[str] = Field(min_length=1, max_length=1)
    """One that has `noise_rates`."""


class AblationTable(SystemTable):
    kind: Literal["ablation"]
    """What each change to one system gains or loses."""
    system: Name
    """The one to change."""
    changes: dict[Name, dict[str, Any]] = Field(min_length=1)
    """Each is laid over its settings, and makes a system called SYSTEM-NAME."""

    def named_systems(self) -> list[str]:
        return [self.system, *(f"{self.system}-{change}" for change in self.changes)]

    def metrics(self) -> list[str]:
        return ["bleu", "bleu-masked", "chrf"]


AnyTable = Annotated[
    CorpusTable
    | NoiseTable
    | ScoreTable
    | OutputTable
    | DenoiserTable
    | NoiseRatioTable
    | NoiseKindsTable
    | NoiseRatesTable
    | AblationTable,
    Field(discriminator="kind"),
]
