"""A score for each line, read from a file as another tool wrote it."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import read_lines, write_json
from noisymt.corpora.archives import lines_of, open_bytes
from noisymt.corpora.arguments import stem
from noisymt.evaluation.audit import within_limits

MOST_JSON_BYTES = 100 * 2**20
SCORE_KEYS = ("COMET", "prediction", "score")  # comet-score's and MetricX's, for any model.
OUTPUT_KEYS = ("mt", "hypothesis")
NO_SCORE = ("", "none", "nan", "<na>")  # mt-metrics-eval writes None, and pandas the last two.

# What comet-score prints, and mt-metrics-eval's files of segments' scores.
_OF_A_SYSTEM = re.compile(r"([^\t]+)\t(?:Segment \d+\tscore: )? *(\S*)\s*")
_COMET_SUMMARY = re.compile(r"[^\t]+\tscore: \S+|Predictions saved in: .*")


class NotScored(Exception):
    """A file of several systems' scores has none for this one."""

    def __init__(self, systems: list[str]) -> None:
        self.systems = systems


class Scores(NamedTuple):
    values: list[float]  # NaN for a line that has no score.
    origin: str  # The file, or what else a message calls them.
    key: str = ""  # The metric's name in the file.

    @property
    def rated(self) -> list[float]:
        return [value for value in self.values if not math.isnan(value)]


def read_scores(
    path: Path,
    metric: str,
    system: str,
    output: Sequence[str],
    fitted: Callable[[list[Any]], list[Any]],
    is_shared: bool = False,
) -> Scores:
    """A file may hold several metrics or systems, and must name the systems if it `is_shared`.

    Any text in it must be the system's `output`. `fitted` keeps the entries of the test's lines.
    """
    given, key, origin = _content(path), "", str(path)
    fields = given.items() if isinstance(given, dict) else ()
    lists = {name: item for name, item in fields if isinstance(item, list)}
    if any(map(_are_records, lists.values())):
        given = _of_system(lists, system, path, is_shared)
        if len(lists) > 1:  # Its lines are then counted among that system's.
            origin += f" (the part for {system})"
    elif is_shared:
        raise InputError(f"{path}: it names no systems; give a folder with a file for each one.")
    elif isinstance(given, dict):
        given = lists[key := _metric_among(list(lists), metric, path)]
    given = fitted(given if isinstance(given, list) else [given])
    if _are_records(given):
        _require_output(given, output, system, path)
        names = [name for name in given[0] if name in SCORE_KEYS or _is_named(name, metric)]
        name = _metric_among(names or list(given[0]), metric, path)
        key = _use_of_references(given[0]) if name in SCORE_KEYS else name
        given = [record.get(name) if isinstance(record, dict) else record for record in given]
    return Scores(as_numbers(given, origin), origin, key)


def without_spare_lines(entries: list[Any], size: int) -> list[Any]:
    """A blank line within the test has no score, and one after it is only the file's end."""
    return entries if any(str(entry).strip() for entry in entries[size:]) else entries[:size]


def _content(path: Path) -> Any:
    """A list of numbers or of records, or such lists by metric or by system."""
    if ".json" in map(str.lower, path.suffixes):
        with open_bytes(path, None) as stream:
            text = stream.read(MOST_JSON_BYTES + 1)
        if len(text) > MOST_JSON_BYTES:
            raise InputError(f"{path}: it is past the limit of {MOST_JSON_BYTES // 2**20} MiB.")
        try:
            return json.loads(text)
        except RecursionError:
            raise InputError(f"{path}: its lists are nested too deeply.") from None
        except ValueError as error:
            if not str(error).startswith("Extra data"):  # Or it has an object on each line.
                raise InputError(f"{path}: this is not JSON: {error}.") from None
    whole = list(within_limits(lines_of(path), str(path)))
    # Only among bare numbers does a blank line stand for a line of the test.
    lines = {number: line for number, line in enumerate(whole, 1) if line.strip()}
    if next(iter(lines.values()), "").lstrip().startswith("{"):
        return [_record(line, f"{path}, line {number}") for number, line in lines.items()]
    return _by_system(lines, path) or whole


def _by_system(lines: dict[int, str], path: Path) -> dict[str, list[Any]]:
    """Nothing, unless the lines name their systems."""
    rows = {
        number: _OF_A_SYSTEM.fullmatch(line)
        for number, line in lines.items()
        if not _COMET_SUMMARY.fullmatch(line)
    }
    by_system = defaultdict(list)
    if any(row and row[2] for row in rows.values()):
        for number, row in rows.items():
            if not row:
                raise InputError(
                    f"{path}, line {number}: {lines[number][:40]!r} is not a system, a tab and a "
                    "score, as other lines are; correct it or remove it."
                )
            # R and spreadsheets put fields in quotes.
            by_system[row[1].strip(' "')].append({"score": row[2].strip('"')})
    return by_system


def _record(line: str, place: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(f"{place}: this is not JSON; put one whole object on each line.") from None


def _are_records(given: object) -> bool:
    return isinstance(given, list) and bool(given) and isinstance(given[0], dict)


def _use_of_references(record: dict[str, Any]) -> str:
    """A tool writes no model's name, but this tells COMETKiwi from COMET."""
    if not any(key in record for key in OUTPUT_KEYS):
        return ""
    return "with-references" if "ref" in record or record.get("reference") else "no-references"


def _is_named(key: str, metric: str) -> bool:
    return key.casefold() == metric.casefold()


def _metric_among(keys: list[str], metric: str, path: Path) -> str:
    if named := [key for key in keys if len(keys) == 1 or _is_named(key, metric)]:
        return named[0]
    raise InputError(f"{path}: it has no scores called '{metric}'; {suggest(metric, keys)}")


def _of_system(
    by_system: dict[str, list[Any]], system: str, path: Path, is_shared: bool
) -> list[Any]:
    """comet-score names a system by the path of its output."""
    names = [name for name in by_system if system in (name, stem(Path(name)))]
    if len(by_system) == 1 and not is_shared:
        names = list(by_system)
    if is_shared and not names:
        raise NotScored(list(by_system))
    if len(names) != 1 and all(map(str.isdecimal, by_system)):
        raise InputError(f"{path}: each line has a number before its score; keep only the scores.")
    if len(names) != 1:
        raise InputError(
            f"{path}: it has {len(names) or 'no'} lists of scores for {system}, among those for "
            f"{', '.join(list(by_system)[:5])}; give a file with that system's alone."
        )
    return by_system[names[0]]


def _require_output(records: list[Any], output: Sequence[str], system: str, path: Path) -> None:
    key = next((key for key in OUTPUT_KEYS if key in records[0]), None)
    if key and len(output) == len(records):
        for number, (record, line) in enumerate(zip(records, output, strict=True), 1):
            if isinstance(record, dict) and str(record.get(key)).split() != line.split():
                raise InputError(
                    f"{path}: its score {number} is of another text than line {number} of "
                    f"{system}'s output; score that output again."
                )


def as_numbers(values: Iterable[Any], name: str) -> list[float]:
    def numbers() -> Iterator[float]:
        for line, value in enumerate(values, 1):
            try:
                number = float(value)
            except (TypeError, ValueError, OverflowError):
                number = math.nan
            if not math.isfinite(number) and str(value).strip().lower() not in NO_SCORE:
                advice = "give one alone, with a point for its decimals, or leave the line blank"
                raise InputError(
                    f"{name}, line {line}: {str(value)[:40]!r} is not a number; {advice}."
                )
            yield number

    return list(numbers())


def import_scores(metric: str, system: str, file: Path, translation: Path, scores: Path) -> None:
    output = list(read_lines(translation))
    fitted = partial(without_spare_lines, size=len(output))
    values, _, key = read_scores(file, metric, system, output, fitted)
    if len(values) != len(output):
        raise InputError(
            f"{file} has {len(values):,} lines but the output has {len(output):,} lines; "
            "they must match line by line."
        )
    write_json(scores, Scores(values, f"{file.name} (the {metric} of {system})", key))
