"""Sources, corpora and vocabularies, as an experiment declares them."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, PositiveInt, field_validator, model_validator

from noisymt.experiment.base import Name, Settings, UserPath

Column = Literal["clean", "noisy", "target"]


def source_column(columns: Iterable[Column]) -> Column:
    """The column that a system reads."""
    return "noisy" if "noisy" in columns else "clean"


def concatenated_columns(parts: Sequence[set[Column]]) -> set[Column]:
    """Those that all parts have. Clean text joined to noisy text counts as noisy."""
    shared = set.intersection(*parts)
    mixed = not shared - {"target"} and all(part - {"target"} for part in parts)
    return shared | {"noisy"} if mixed else shared


class Source(Settings):
    url: str | None = Field(default=None, pattern="^https?://.+/[^/]+$")
    sha256: str | None = Field(default=None, pattern="^[0-9a-fA-F]{64}$")
    md5: str | None = Field(default=None, pattern="^[0-9a-fA-F]{32}$")
    path: UserPath | None = None
    encoding: str = "utf-8"
    credit: str = ""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "a".encode(encoding)
        except LookupError:
            raise ValueError(f"'{encoding}' is not a known encoding") from None
        return encoding

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.url is None) == (self.path is None):
            raise ValueError("give either `url` or `path`")
        if self.sha256 and self.md5:
            raise ValueError("give only one of `sha256` and `md5`")
        return self

    @property
    def checksum(self) -> tuple[str, str] | None:
        """The declared algorithm and digest."""
        digest = self.sha256 or self.md5
        return ("sha256" if self.sha256 else "md5", digest.lower()) if digest else None

    @property
    def file_name(self) -> str:
        return (self.path or PurePosixPath(unquote(urlsplit(self.url or "").path))).name


class Groups(Settings):
    """One row from each group, where another file marks the row that closes a group."""

    marks: Name
    closed_by: str
    take: Literal["first", "last"]


class Reading(Settings):
    source: Name
    member: str | None = None
    format: Literal["lines", "tsv", "sgm"] = "lines"
    field: int | str | None = None  # A position from 1, or a name in the header row.
    missing: list[str] = Field(default=[])  # A line that holds one of these is read as blank.
    detokenise: str | None = None  # The language code of text that is in Moses's tokens.
    groups: Groups | None = None

    @model_validator(mode="after")
    def _field_goes_with_tsv(self) -> Self:
        if (self.format == "tsv") != (self.field is not None):
            raise ValueError("`format: tsv` and `field` go together")
        if isinstance(self.field, int) and self.field < 1:
            raise ValueError("`field` counts from 1")
        return self

    def sources(self) -> list[str]:
        return [self.source, *([self.groups.marks] if self.groups else [])]


class Generation(Settings):
    grammar: Name
    start: str
    rows: PositiveInt
    noise: bool = False


class Fill(Settings):
    """Another corpus, with a missing column written by a system."""

    corpus: Name
    column: Column
    system: Name
    tag: Name | None = None  # This and the beam are the system's own by default.
    beam: PositiveInt | None = None
    shards: int = Field(default=4, ge=1, le=1000)


class Filter(Settings):
    distinct: bool = False
    max_words: PositiveInt | None = None
    min_chrf: float = Field(default=0, ge=0, le=100)


class Sample(Settings):
    rows: PositiveInt | None = None
    words_of: Name | None = None
    shortest: PositiveInt | None = None

    @model_validator(mode="after")
    def _one_size(self) -> Self:
        if sum(map(bool, (self.rows, self.words_of, self.shortest))) != 1:
            raise ValueError("give exactly one of `rows`, `words_of` and `shortest`")
        return self


class Corpus(Settings):
    """One origin, then the steps in the order that they are listed here."""

    read: dict[Column, Reading] = Field(default={})
    generate: Generation | None = None
    concat: list[Name] = Field(default=[])
    fill: Fill | None = None
    filter: Filter | None = None
    remove: list[Name] = Field(default=[])
    sample: Sample | None = None
    columns: list[Column] = Field(default=[])
    tag: Name | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.read, self.generate, self.concat, self.fill))) != 1:
            raise ValueError("give exactly one of `read`, `generate`, `concat` and `fill`")
        return self

    def sources(self) -> list[str]:
        names = [name for reading in self.read.values() for name in reading.sources()]
        names += [self.generate.grammar] if self.generate else []
        return sorted(set(names))

    def parts(self) -> list[str]:
        """The corpora that its rows come from."""
        return [self.fill.corpus] if self.fill else self.concat

    def corpora(self) -> list[str]:
        yardstick = [self.sample.words_of] if self.sample and self.sample.words_of else []
        return sorted({*self.parts(), *self.remove, *yardstick})


class Vocabulary(Settings):
    corpus: Name
    size: PositiveInt
    character_coverage: float = Field(default=0.9995, ge=0.98, le=1)
    min_count: PositiveInt = 1
