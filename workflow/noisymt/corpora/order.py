"""Rows are paired by their places, so files with ids must have those in the same order."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from typing import TYPE_CHECKING

from noisymt.core.errors import InputError

if TYPE_CHECKING:
    from noisymt.corpora.readers import FileText

# As WMT, lm-evaluation-harness, OpenAI's batches and Hugging Face's data sets name them.
ID_FIELDS = (
    "id", "doc_id", "docid", "seg_id", "segment_id", "sent_id", "sentence_id", "custom_id",
    "idx", "index", "uid", "key",
)  # fmt: skip
REMEDY = "Put them in one order"


def require_one_order(texts: Iterable["FileText"]) -> None:
    for problem in order_problems(texts):
        raise InputError(f"{problem}. {REMEDY}.")


def order_problems(texts: Iterable["FileText"]) -> Iterator[str]:
    by_name = {text.name: text for text in texts}
    yield from _of_segments([t for t in by_name.values() if t.format in ("sgm", "xml", "xliff")])
    tables = [t for t in by_name.values() if t.format in ("jsonl", "csv", "tsv", "xlsx")]
    yield from _of_fields([table for table in tables if not table.is_a_pipe])


def _of_segments(texts: list["FileText"]) -> Iterator[str]:
    if len(texts) < 2:
        return
    ids = {text.name: [s._replace(text="") for s in text.segments()] for text in texts}
    for (name, first), (other, second) in combinations(ids.items(), 2):
        shared_documents = {s.document for s in first} & {s.document for s in second}
        is_shuffled = sorted(first) == sorted(second)
        for row, (one, two) in enumerate(zip(first, second, strict=False), 1):
            documents = {one.document, two.document}
            has_moved_document = len(documents) > 1 and bool(documents & shared_documents)
            if has_moved_document or (is_shuffled and one != two):
                yield _problem(name, other, row, one.place, two.place)
                break


def _of_fields(tables: list["FileText"]) -> Iterator[str]:
    if len(tables) < 2:
        return
    ids = {table.name: list(_id_columns(table)) for table in tables}
    for (name, columns), (other, others) in combinations(ids.items(), 2):
        for first, second in product(columns, others):
            if first not in others and sorted(first) == sorted(second):
                row = next(at for at, one in enumerate(first) if one != second[at])
                yield _problem(name, other, row + 1, repr(first[row]), repr(second[row]))
                break


def _id_columns(table: "FileText") -> Iterator[list[str]]:
    if isinstance(table.reading.field, str):
        for field in ID_FIELDS:
            keys = {"field": field, "detokenise": None}
            with suppress(InputError):  # It has no such field.
                yield list(replace(table, reading=table.reading.model_copy(update=keys)))


def _problem(name: str, other: str, row: int, one: str, two: str) -> str:
    return (
        f"{name} and {other} are in different orders: row {row} is {one} in the first, and "
        f"{two} in the second"
    )
