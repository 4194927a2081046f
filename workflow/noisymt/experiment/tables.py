"""The kinds of table, as an experiment declares them."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from noisymt.experiment.base import Name, Settings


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


class SystemTable(Settings):
    """Any table of systems on tests."""

    title: str
    systems: list[Name] = Field(default=[])
    tests: list[Name] = Field(default=[])


class ScoreTable(SystemTable):
    kind: Literal["scores"]
    metric: Literal["bleu", "bleu-intl", "chrf"] = "bleu"
    unknowns: Literal["replaced", "kept"] = "replaced"
    published: Published | None = None


class OutputTable(SystemTable):
    kind: Literal["outputs"]
    lines: list[PositiveInt] = Field(default=[1], min_length=1)


class DenoiserTable(SystemTable):
    kind: Literal["denoiser"]


AnyTable = Annotated[
    CorpusTable | ScoreTable | OutputTable | DenoiserTable, Field(discriminator="kind")
]
