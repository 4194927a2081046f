"""One column of text out of a file in any format, for the pipeline and for every command."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, cast

from noisymt.core.errors import InputError
from noisymt.core.lines import in_step
from noisymt.corpora.archives import display_name, lines_of, open_bytes
from noisymt.corpora.formats.norm import looks_like_sentences, norm_field
from noisymt.corpora.formats.segments import WITH_SIDES, Role, Segment, sgm_segments, xml_segments
from noisymt.corpora.formats.spreadsheets import table_column
from noisymt.corpora.formats.structured import json_field, root_tag
from noisymt.corpora.order import require_one_order
from noisymt.corpora.settings import DOCUMENT_FORMATS, XML_FORMATS, Corpus, Groups, Reading, Source

# sacremoses takes these for words, and leaves a space on each side of them.
_INSIDE_CURLY_QUOTES = re.compile(r"(?<=“) (?=[^“”]*”)| (?=”)")
_BEFORE_A_CURLY_QUOTE = re.compile(r"(?<=[^\s(\[])“(?=[^“”]*”)")


@dataclass(frozen=True)
class FileText:
    """`role` chooses among the texts of a bilingual file. To be read, a source needs its path.

    In the role `documents`, each segment gives its document's name in place of its text.
    """

    reading: Reading
    sources: dict[str, Source]
    role: Role = "source"

    @property
    def _source(self) -> Source:
        return self.sources[self.reading.source]

    @property
    def path(self) -> Path:
        return cast(Path, self._source.path)

    @property
    def name(self) -> str:
        return display_name(self.path, self.reading.member)

    @property
    def format(self) -> str:
        return self.reading.format_of(self.path.name)

    @property
    def is_a_pipe(self) -> bool:
        return str(self.path) == "-" or self.path.is_fifo()

    def is_norm(self) -> bool:
        """By its name and its rows, since plain text that Moses has normalised is named so too."""
        if self.format != "norm":
            return False
        is_declared = self.reading.format or self.reading.field or self.is_a_pipe
        return bool(is_declared) or not looks_like_sentences(self.lines())

    def __iter__(self) -> Iterator[str]:
        reading, lines = self.reading, self._chosen_rows(self._cells())
        if reading.missing:
            lines = ("" if any(m in line for m in reading.missing) else line for line in lines)
        return _detokenised(lines, reading.detokenise) if reading.detokenise else lines

    def documents(self) -> list[str] | None:
        """Each line's document, if the file has several and every line is in one."""
        if self.format not in DOCUMENT_FORMATS:
            return None
        # XLIFF's `original` names a file of strings, which need not belong together.
        if self.format == "xml" and root_tag(self.open, self.name) == "xliff":
            return None
        return if_several(self._chosen_rows(segment.document for segment in self.segments()))

    def _chosen_rows(self, lines: Iterator[str]) -> Iterator[str]:
        if groups := self.reading.groups:
            marks = FileText(Reading(source=groups.marks, format="lines"), self.sources)
            marked = in_step([(self.name, lines), (marks.name, marks)])
            lines = _one_per_group(marked, groups, self.name)
        return within(lines, self.reading.rows, self.name)

    def _cells(self) -> Iterator[str]:
        reading, name = self.reading, self.name
        if error := reading.error_for(self.path.name):
            raise InputError(f"{name}: {error}.")
        match self.format:
            case "csv" | "tsv":
                may_be_numbers = self.role == "documents"
                return table_column(self.lines(), reading, self.format, name, may_be_numbers)
            case "xlsx":
                from noisymt.corpora.formats.workbooks import workbook_column  # Slow to import.

                return workbook_column(self.open, reading, name)
            case "jsonl":
                return json_field(self.lines(), str(reading.field), name)
            case "norm":
                return norm_field(self.lines(), reading.field, name)
            case "lines":
                return self.lines()
        if self.role == "documents":
            return (segment.document for segment in self.segments())
        return (segment.text for segment in self.segments())

    def segments(self) -> Iterator[Segment]:
        """Its segments with their ids, if the format has segments."""
        if self.format in XML_FORMATS:
            field = self.reading.field and str(self.reading.field)
            role = "source" if self.role == "documents" else self.role
            return xml_segments(self.open, role, field or None, self.name)
        if self.format != "sgm":
            return iter(())
        if self.is_a_pipe:
            return iter(self._piped_segments)
        return sgm_segments(self.lines(), self.name)

    @cached_property
    def _piped_segments(self) -> list[Segment]:
        """Kept in memory, because a pipe can be read only once."""
        return list(sgm_segments(self.lines(), self.name))

    def is_same_as(self, other: "FileText") -> bool:
        """Whether the two give one text whatever their roles. A download is not opened."""
        ours, theirs = ((t._place(), t.reading.groups, t.reading.rows) for t in (self, other))
        if ours != theirs:
            return False
        if self.reading.field or self.reading.format_of(self._source.file_name) not in XML_FORMATS:
            return True
        has_one_side = self._source.path and root_tag(self.open, self.name) not in WITH_SIDES
        return bool(has_one_side)

    def overlaps(self, other: "FileText") -> bool:
        """Whether the two may read some of the same rows of a file."""
        ours, theirs = self.reading.rows, other.reading.rows
        are_apart = ours and theirs and (ours[1] < theirs[0] or theirs[1] < ours[0])
        return self._place() == other._place() and not are_apart

    def _place(self) -> object:
        file = self._source.url or self.path.resolve()
        return file, self.reading.member, str(self.reading.field).casefold(), self.reading.sheet

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return open_bytes(self.path, self.reading.member)

    def lines(self) -> Iterator[str]:
        """The file's own, whatever its format."""
        return lines_of(self.path, self.reading.member, self._source.encoding)


def if_several(names: Iterable[str]) -> list[str] | None:
    """The documents that a file names, unless it names only one or leaves a line without any."""
    documents = [name.strip() for name in names]
    return documents if all(documents) and len(set(documents)) > 1 else None


def texts_read(corpus: Corpus, sources: dict[str, Source]) -> list[FileText]:
    """The columns that a corpus reads, and then its further references."""
    columns = [
        FileText(reading, sources, "reference" if column == "target" else "source")
        for column, reading in corpus.read.items()
    ]
    return columns + [FileText(reading, sources, "reference") for reading in corpus.references]


def side_by_side(texts: Sequence[FileText]) -> Iterator[tuple[str, ...]]:
    require_one_order(texts)
    return in_step([(text.name, text) for text in texts])


def within(lines: Iterator[str], rows: list[int] | None, name: str) -> Iterator[str]:
    """Only the lines from the first of `rows` to the last."""
    if not rows:
        yield from lines
        return
    count = 0
    for count, line in enumerate(islice(lines, rows[1]), 1):
        if count >= rows[0]:
            yield line
    if count < rows[1]:
        raise InputError(f"{name}: `rows` ends at {rows[1]:,}, but it has only {count:,}.")


def _detokenised(lines: Iterable[str], language: str) -> Iterator[str]:
    from sacremoses import MosesDetokenizer  # Slow to import, and seldom needed.

    detokeniser = MosesDetokenizer(language)
    for line in lines:
        joined = _INSIDE_CURLY_QUOTES.sub("", detokeniser.detokenize(line.split()))
        yield _BEFORE_A_CURLY_QUOTE.sub(" “", joined)


def _one_per_group(marked: Iterable[tuple[str, ...]], groups: Groups, name: str) -> Iterator[str]:
    first = None
    for line, mark in marked:
        first = line if first is None else first
        if mark.strip() == groups.closed_by:
            yield first if groups.take == "first" else line
            first = None
    if first is not None:
        raise InputError(f"{name}: its last group is never closed by {groups.closed_by}.")
