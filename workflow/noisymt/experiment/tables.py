"""The kinds of table, as an experiment declares them."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from noisymt.experiment.base import Name, Settings

# Every report has these, so no declared table may take their names.
BUILT_IN = ("claims", "failures", "spans", "unknowns", "cost")


class Published(Settings):
    """A paper's table, to show beside ours."""

    paper: str
    table: str
    names: dict[str, str] = Field(default={})  # Ours to theirs, where they differ.
    others: list[str] = Field(default=[])  # Systems of theirs to show though we have none.
    comparable: bool = False


class CorpusTable(Settings):
    kind: Literal["corpora"]
    title: str
    corpora: list[Name] = Field(min_length=1)
    published: Published | None = None


class NoiseTable(Settings):
    kind: Literal["noise"]
    title: str
    corpora: list[Name] = Field(min_length=1)
    train: Name
    vocabulary: Name
    published: Published | None = None


class SystemTable(Settings):
    """Any table of systems on tests."""

    title: str
    tests: list[str] = Field(default=[])

    def named_systems(self) -> list[str]:
        raise NotImplementedError


class ListedSystems(SystemTable):
    systems: list[Name] = Field(default=[])

    def named_systems(self) -> list[str]:
        return self.systems


class ScoreTable(ListedSystems):
    kind: Literal["scores"]
    metric: Literal["bleu", "bleu-intl", "chrf"] = "bleu"
    unknowns: Literal["replaced", "kept"] = "replaced"
    published: Published | None = None

    def metrics(self) -> list[str]:
        """BLEU has its masked form beside it."""
        if self.unknowns == "kept":
            return [f"{self.metric}-unk-kept"]
        return [self.metric] if self.metric == "chrf" else [self.metric, "bleu-masked"]


class OutputTable(ListedSystems):
    kind: Literal["outputs"]
    lines: list[PositiveInt] = Field(default=[1], min_length=1)


class DenoiserTable(ListedSystems):
    kind: Literal["denoiser"]


class NoiseRatioTable(ListedSystems):
    kind: Literal["noise-ratio"]
    tests: list[str] = Field(min_length=1)
    published: Published | None = None


class NoiseKindsTable(ListedSystems):
    kind: Literal["noise-kinds"]
    tests: list[str] = Field(min_length=1, max_length=1)


class NoiseRatesTable(ListedSystems):
    kind: Literal["noise-rates"]
    tests: list[str] = Field(min_length=1, max_length=1)


class AblationTable(SystemTable):
    kind: Literal["ablation"]
    system: Name
    changes: dict[Name, dict[str, Any]] = Field(min_length=1)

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
