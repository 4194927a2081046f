"""One column of a corpus, out of the layouts that corpora come in."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from noisymt.corpora.archives import display_name, lines_of, open_bytes
from noisymt.corpora.settings import Groups, Reading, Source
from noisymt.corpora.spreadsheets import SEPARATORS, named_column
from noisymt.corpora.structured import json_field, tmx_language, xml_segments
from noisymt.errors import InputError
from noisymt.text import in_step

# WMT's files only look like XML: they hold bare `<` and `&`.
_SEGMENT = re.compile(r"\s*<seg\b[^>]*>(.*)</seg>\s*", re.IGNORECASE)


def read_column(reading: Reading, sources: dict[str, Source]) -> tuple[str, Iterator[str]]:
    """The column's name for messages, and its lines. Every source must have its local path."""
    name, lines = _open(sources[reading.source], reading.member)
    match reading.format, reading.field:
        case "tsv", int(position):
            lines = _tsv_field(lines, position, name)
        case "csv" | "tsv", str(heading):
            lines = named_column(lines, heading, SEPARATORS[reading.format], reading.quotes, name)
        case "jsonl", str(key):
            lines = json_field(lines, key, name)
        case "tmx" | "xml", _:
            lines = _from_xml(cast(Path, sources[reading.source].path), reading, name)
        case "sgm", _:
            lines = _sgm_segments(lines, name)
    if reading.groups:
        marked = in_step([(name, lines), _open(sources[reading.groups.marks])])
        lines = _one_per_group(marked, reading.groups, name)
    if reading.missing:
        lines = ("" if any(mark in line for mark in reading.missing) else line for line in lines)
    if reading.detokenise:
        from sacremoses import MosesDetokenizer  # Slow to import, and seldom needed.

        detokeniser = MosesDetokenizer(reading.detokenise)
        lines = (detokeniser.detokenize(line.split()) for line in lines)
    return name, lines


def _open(source: Source, member: str | None = None) -> tuple[str, Iterator[str]]:
    path = cast(Path, source.path)
    return display_name(path, member), lines_of(path, member, source.encoding)


def _from_xml(path: Path, reading: Reading, name: str) -> Iterator[str]:
    """Reads the file as bytes, since XML declares its own encoding."""
    with open_bytes(path, reading.member) as stream:
        if reading.format == "tmx":
            yield from tmx_language(stream, str(reading.field), name)
        else:
            yield from xml_segments(stream, name)


def _tsv_field(lines: Iterable[str], field: int, name: str) -> Iterator[str]:
    """Quotes are text here: a CSV reader would merge rows at an unbalanced one."""
    fewest = most = 0
    has_text = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            yield ""
            continue
        fields = line.split("\t")
        filled = line.rstrip().count("\t") + 1  # Empty fields at the end may come and go.
        fewest, most = fewest or filled, most or len(fields)
        if len(fields) < field:
            raise InputError(
                f"{name}, line {number}: field {field} is wanted, "
                f"but the row has only {len(fields)} (fields are separated by tabs)."
            )
        if len(fields) < fewest or filled > most:
            raise InputError(
                f"{name}, line {number}: {len(fields)} fields, where the first row has {most}; "
                "a tab is missing, or there is one inside a sentence."
            )
        has_text = has_text or not fields[field - 1].isdigit()
        yield fields[field - 1]
    if most and not has_text:
        raise InputError(f"{name}: field {field} holds only numbers; `field` counts from 1.")


def _sgm_segments(lines: Iterable[str], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if (segment := _SEGMENT.fullmatch(line)) and "</seg>" not in segment[1]:
            yield segment[1]
        elif "<seg" in line.lower():
            raise InputError(f"{name}, line {number}: expected one whole <seg>...</seg> here.")


def _one_per_group(marked: Iterable[tuple[str, ...]], groups: Groups, name: str) -> Iterator[str]:
    first = None
    for line, mark in marked:
        first = line if first is None else first
        if mark.strip() == groups.closed_by:
            yield first if groups.take == "first" else line
            first = None
    if first is not None:
        raise InputError(f"{name}: its last group is never closed by {groups.closed_by}.")
