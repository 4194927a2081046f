"""Sources and corpora, as an experiment declares them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import (
    BeforeValidator,
    Field,
    PositiveInt,
    TypeAdapter,
    field_validator,
    model_validator,
)

from noisymt.core.settings import Name, Names, Settings, Share, SystemName, UserPath
from noisymt.noise.sites import Habit

Column = Literal["clean", "noisy", "target"]

Format = Literal["lines", "csv", "tsv", "xlsx", "jsonl", "tmx", "xliff", "xml", "sgm", "norm"]

XML_FORMATS = ("tmx", "xliff", "xml")
DOCUMENT_FORMATS = ("sgm", "xml")  # Those that say which document each segment is in.
_EXTENSIONS: dict[Format, str] = {
    "csv": "csv",
    "tsv": "tsv",
    "xlsx": "xls[xm]",
    "jsonl": "jsonl?|ndjson",
    "tmx": "tmx",
    "xliff": "xlf|(?:sdl|mq|m)?xliff",
    "xml": "xml",
    "sgm": "sgml?",
    "norm": "norm",
}


def source_column(columns: Iterable[Column]) -> Column:
    """The column that a system reads."""
    return "noisy" if "noisy" in columns else "clean"


def concatenated_columns(parts: Sequence[set[Column]]) -> set[Column]:
    """The columns that all parts have. Clean text joined to noisy text counts as noisy."""
    shared = set.intersection(*parts)
    mixed = not shared - {"target"} and all(part - {"target"} for part in parts)
    return shared | {"noisy"} if mixed else shared


class Source(Settings):
    url: str | None = Field(default=None, pattern="^https?://.+/[^/]+$")
    """A download, tried four times."""
    sha256: str | None = Field(default=None, pattern="^[0-9a-fA-F]{64}$")
    """The file's checksum. A download with none has the one first seen recorded, and checked from
    then on.
    """
    md5: str | None = Field(default=None, pattern="^[0-9a-fA-F]{32}$")
    """The file's MD5 checksum, in place of `sha256`."""
    path: UserPath | None = None
    """A local file, relative to the experiment file."""
    encoding: str = "utf-8"
    """The text's encoding, as Python names it. XML declares its own."""
    credit: str = ""
    """Who made the data. The report shows it."""

    @model_validator(mode="before")
    @classmethod
    def _not_a_bare_name(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise ValueError(f"write {{{'url' if '://' in given else 'path'}: {given}}}")
        return given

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
        return (self.path or self._remote_path).name

    @property
    def mirrored_as(self) -> list[Path]:
        """Each ending of the address's path, longest first, as several files may share a name."""
        parts = self._remote_path.parts[1:]
        return [Path(*parts[at:]) for at in range(len(parts))]

    @property
    def _remote_path(self) -> PurePosixPath:
        return PurePosixPath(unquote(urlsplit(self.url or "").path))


class Groups(Settings):
    """One row from each group, where another file marks the row that closes a group."""

    marks: Annotated[Name, Names("source")]
    """A source with a line for each row."""
    closed_by: str
    """The line of `marks` that stands for the last row of a group."""
    take: Literal["first", "last"]
    """Which row of each group to keep."""


class Reading(Settings):
    source: Annotated[Name, Names("source")]
    """The source's name."""
    member: str | None = None
    """A file inside a zip or tar archive."""
    format: Format | None = None
    """By default, the one that the file's extension names, or else `lines`."""
    field: int | str | None = None
    """A column's heading, or its number from 1 in TSV or a workbook; a JSON key; a TMX language;
    `source` or `target` in XLIFF; a translator or a system in WMT's XML; or `noisy` or `clean`
    in a .norm file.
    """
    quotes: bool | None = None
    """In CSV or TSV, whether quotes enclose fields. If not, they are text. It is needed only for a
    file that could be read both ways.
    """
    uneven: Literal["refuse", "blank"] = "refuse"
    """With a numbered `field`: what becomes of a row that has not the first row's fields."""
    sheet: str | None = None
    """A workbook's sheet. It is needed only if several have the column."""
    missing: list[str] = Field(default=[])
    """A line that holds one of these is read as blank."""
    detokenise: str | None = None
    """For text in Moses's tokens: the code of the language whose rules join them."""
    groups: Groups | None = None
    """Takes one row from each group."""
    rows: list[PositiveInt] | None = Field(default=None, min_length=2, max_length=2)
    """The first and the last row to take, counted from 1."""

    def format_of(self, file_name: str) -> Format:
        name = (self.member or file_name).lower()
        named = (
            f for f, e in _EXTENSIONS.items() if re.search(rf"\.({e})(\.gz|\.bz2|\.xz)?$", name)
        )
        return self.format or next(named, "lines")

    def error_for(self, file_name: str) -> str | None:
        kind = self.format_of(file_name)
        if (self.member or file_name).lower().endswith((".xls", ".ods", ".numbers")):
            return "this kind of workbook is not read; save it as .xlsx"
        if self.field is None and kind in ("csv", "tsv", "xlsx", "jsonl", "tmx"):
            example = {"tsv": "2", "tmx": "en"}.get(kind, "text")
            return f"to read {kind}, name the text's field, as in `field: {example}`"
        if self.field is not None and kind in ("lines", "sgm"):
            return (
                f"it is read as {kind}, which has no fields; name its format, as in `format: csv`"
            )
        if kind == "norm" and self.field not in (None, "noisy", "clean"):
            return "a .norm file has only `field: noisy` and `field: clean`"
        if isinstance(self.field, int) and kind in ("csv", "jsonl", "tmx"):
            return f"in {kind}, give `field` by its name, not its number"
        if isinstance(self.field, int) and self.field < 1:
            return "`field` counts from 1"
        if self.uneven == "blank" and not (kind == "tsv" and isinstance(self.field, int)):
            return "`uneven` is for TSV whose `field` is a number"
        if self.rows and self.rows[0] > self.rows[1]:
            return "`rows` gives the first row, and then the last"
        return "only a workbook has a `sheet`" if self.sheet and kind != "xlsx" else None

    def validation_errors(self, key: str, sources: Mapping[str, Source]) -> Iterator[str]:
        if error := self.error_for(file := sources[self.source].file_name):
            yield f"{key}: {self.member or file}: {error}."


class Generation(Settings):
    grammar: Annotated[Name, Names("source")]
    """The source that holds the grammar."""
    start: str
    """The rule to expand."""
    rows: PositiveInt
    """How many rows to write."""
    noise: bool = False
    """Adds a `noisy` column."""


class Fill(Settings):
    """Another corpus, with a missing column written by a system."""

    corpus: Annotated[Name, Names("corpus")]
    """The corpus whose rows lack a column."""
    column: Column
    """The column to write."""
    system: Annotated[SystemName, Names("trained system")]
    """The system that writes the column. A multi-task one writes `clean` with its denoiser."""
    tag: Name | None = None
    """The tag to translate with. By default, the system's own."""
    beam: PositiveInt | None = None
    """The search's width, where 1 is greedy. By default, the system's own."""
    shards: int = Field(default=4, ge=1, le=1000)
    """How many jobs share the work, each with a run of rows."""


class Filter(Settings):
    distinct: bool = False
    """Drops repeated rows."""
    max_words: PositiveInt | None = None
    """Drops rows with more words, between spaces, on any side."""
    min_chrf: float = Field(default=0, ge=0, le=100)
    """Drops rows whose `noisy` text has under this chrF against their `clean` text."""


class Sample(Settings):
    rows: PositiveInt | None = None
    """Keeps this many random rows."""
    words_of: Annotated[Name | None, Names("corpus")] = None
    """In place of `rows`: keeps random rows with as many source words as this corpus has."""
    shortest: PositiveInt | None = None
    """In place of `rows`: keeps this many rows with the fewest source words."""
    most: float | None = Field(default=None, gt=0, le=1)
    """Keeps no more than this share of the corpus."""

    @model_validator(mode="after")
    def _one_size(self) -> Self:
        if sum(map(bool, (self.rows, self.words_of, self.shortest))) != 1:
            raise ValueError("give exactly one of `rows`, `words_of` and `shortest`")
        return self


class LearntNoise(Settings):
    """Noise as real writers make it."""

    like: Annotated[Name | None, Names("noisy corpus")] = None
    """A corpus of posts to fit the noise to. It is learnt from their corrections if they have a
    `clean` column that no system wrote, and is otherwise estimated from the `noisy` column.
    """
    misspellings: Annotated[Name | None, Names("noise source")] = None
    """With `like`: a source whose lines each hold a word, and then real misspellings of it."""
    model: Annotated[Name | None, Names("noise source")] = None
    """In place of `like`: a source whose `path` is a folder that `noisymt learn` wrote."""
    strength: float = Field(default=1, gt=0, le=100)
    """Multiplies the odds of every error."""
    without: list[Habit] = Field(default=[])
    """Kinds of error to leave out."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.like is None) == (self.model is None):
            raise ValueError("give either `like` or `model`")
        if self.model and self.misspellings:
            raise ValueError("`misspellings` goes with `like`; a `model` has been learnt already")
        return self

    @property
    def name(self) -> str:
        """The name of its model, which all noise of the same origins shares."""
        origins = self.model_dump(include={"like", "misspellings", "model"}, exclude_none=True)
        return ".".join(f"{key}.{name}" for key, name in origins.items())


def _share_or_learnt(given: Any) -> Any:
    """Validates the form that was meant, so that a mistake gets only that form's message."""
    if isinstance(given, dict | LearntNoise):
        return LearntNoise.model_validate(given)
    return TypeAdapter(Share).validate_python(given)


AddedNoise = Annotated[Share | LearntNoise, BeforeValidator(_share_or_learnt)]


def as_learnt(added: AddedNoise) -> LearntNoise | None:
    """None for noise by rules."""
    return added if isinstance(added, LearntNoise) else None


class Corpus(Settings):
    """One origin, then the steps in the order that they are listed here."""

    read: dict[Column, Reading] = Field(default={})
    """An origin: each of `clean`, `noisy` and `target` that it has, from a source."""
    references: list[Reading] = Field(default=[])
    """Further translations of each row, beside `target`, to score against."""
    generate: Generation | None = None
    """An origin: synthetic rows from a grammar."""
    concat: Annotated[list[Name], Names("corpus")] = Field(default=[])
    """An origin: these corpora's rows, in the columns that they all have. Clean text joined to
    noisy text counts as noisy.
    """
    fill: Fill | None = None
    """An origin: a corpus, with a missing column written by a system."""
    sacrebleu: str | None = None
    """An origin: a test that sacreBLEU fetches, by its name in `noisymt tests --all`."""
    filter: Filter | None = None
    """Drops rows. Any filter, even `{}`, drops rows with an empty side, and TED's lines of
    metadata, such as `<talkid>1</talkid>`. A test may not have it.
    """
    remove: Annotated[list[Name], Names("corpus")] = Field(default=[])
    """Drops rows that share a source or a target sentence with these corpora, whatever the spacing.
    A test may not have it.
    """
    sample: Sample | None = None
    """Keeps some rows, in their order."""
    noise: AddedNoise = 0.0
    """Writes the `noisy` column from the `clean` one, with learnt noise, or with noise by rules in
    this share of the words.
    """
    columns: list[Column] = Field(default=[])
    """Keeps only these columns."""
    tag: Name | None = None
    """Tags every row, for good. The parts of a `concat` are all tagged, or none."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.read, self.generate, self.concat, self.fill, self.sacrebleu))) != 1:
            raise ValueError(
                "give exactly one of `read`, `generate`, `concat`, `fill` and `sacrebleu`"
            )
        if self.references and "target" not in self.read:
            raise ValueError("`references` are further ones; `read` the first as `target`")
        return self

    def readings(self) -> list[Reading]:
        return [*self.read.values(), *self.references]

    def parts(self) -> list[str]:
        """The corpora that its rows come from."""
        return [self.fill.corpus] if self.fill else self.concat
