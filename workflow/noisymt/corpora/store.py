"""A built corpus: a folder with one file per column, and a record of how it was made."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Final, Literal, get_args

from noisymt.core.lines import create, in_step, read_in_step, read_json, read_lines, write_lines
from noisymt.corpora.compression import as_stored
from noisymt.corpora.settings import Column, source_column

# These two are stored as a column is, but are not text. The second is a JSON list of texts.
TAG: Final = "tag"
REFERENCES: Final = "references"
RECORD = "record.json"

Field = Column | Literal["references", "tag"]
Row = dict[Field, str]


def column_file(corpus: Path, column: Field) -> Path:
    return as_stored(corpus / f"{column}.txt")


def columns(corpus: Path) -> list[Column]:
    return [column for column in get_args(Column) if column_file(corpus, column).exists()]


def further_fields(corpus: Path) -> list[Field]:
    both: list[Field] = [REFERENCES, TAG]
    return [field for field in both if column_file(corpus, field).exists()]


def fields(corpus: Path) -> list[Field]:
    return [*columns(corpus), *further_fields(corpus)]


def source_file(corpus: Path) -> Path:
    return column_file(corpus, source_column(columns(corpus)))


def count_rows(folder: Path) -> int:
    """`folder` holds a corpus, or a corpus that has been split into pieces."""
    return int(read_json(folder / RECORD)["kept"])


def shard_bounds(folder: Path, shard: int, shards: int) -> tuple[int, int]:
    """Shards are runs of rows, counted from 1."""
    rows = count_rows(folder)
    return rows * (shard - 1) // shards, rows * shard // shards


def texts(row: Row) -> dict[Column, str]:
    return {field: text for field, text in row.items() if field != TAG and field != REFERENCES}


def references(row: Row) -> list[str]:
    further = json.loads(row[REFERENCES]) if REFERENCES in row else []
    return [row["target"], *further] if "target" in row else []


def read_cells(corpus: Path) -> Iterator[tuple[str, ...]]:
    """Yields each row's cells, in the order of `fields`."""
    return read_in_step(*(column_file(corpus, field) for field in fields(corpus)))


def read_rows(corpus: Path) -> Iterator[Row]:
    stored = fields(corpus)
    for cells in read_cells(corpus):
        yield dict(zip(stored, cells, strict=True))


def read_pairs(corpus: Path) -> Iterator[tuple[str, ...]]:
    return read_in_step(source_file(corpus), column_file(corpus, "target"))


def write_for_test(test: Path, name: str, lines: Iterable[str], file: Path) -> None:
    """Refuses `lines`, by their `name`, unless there is one for each line of the test."""
    rows = in_step([(name, lines), (f"the test '{test.name}'", read_lines(source_file(test)))])
    write_lines(file, (line for line, _ in rows))


def write_rows(corpus: Path, rows: Iterable[Row]) -> int:
    count = 0
    with ExitStack() as stack:
        files = {}
        for row in rows:
            count += 1
            for column, text in row.items():
                if column not in files:
                    files[column] = stack.enter_context(create(column_file(corpus, column)))
                files[column].write(f"{text}\n")
    return count
