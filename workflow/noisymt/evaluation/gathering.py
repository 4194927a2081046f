"""From the files, folders and lists that a user gives, to a comparison's material."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from noisymt.core.errors import InputError
from noisymt.core.lines import as_lines
from noisymt.corpora.arguments import file_text
from noisymt.corpora.formats.segments import Role
from noisymt.corpora.readers import FileText
from noisymt.evaluation.line_scores import (
    ERRORS,
    as_numbers,
    mistake_in_name,
    read_scores,
    require_one_scale,
)
from noisymt.evaluation.material import LineScores, Text

File = str | Path
Given = File | Iterable[str]  # A file, or its lines.
BySystem = File | Sequence[File] | Mapping[str, Any]  # Files and folders, or a text for each name.

_EXTENSION = re.compile(r"(?<=.)(\.(?!gz$|bz2$|xz$)[A-Za-z][A-Za-z\d_-]{0,8})?(\.gz|\.bz2|\.xz)?$")


def stem(path: Path) -> str:
    """`Llama-3.1.txt` and `Llama-3.1` are both Llama-3.1."""
    return _EXTENSION.sub("", path.name, count=1)


@dataclass
class Gatherer:
    """Every text must have as many lines as the first that it is given."""

    first: tuple[str, int] | None = None
    files: list[FileText] = field(default_factory=list)

    def text(self, given: Given | FileText, name: str, role: Role = "source") -> Text:
        if isinstance(given, File):
            given = _file(given, role)
        if not isinstance(given, FileText):
            return self.checked(list(as_lines(given, name)), name)
        self.files.append(given)
        return self.checked(list(given), given.name)

    def labels(self, given: Given) -> Text:
        """A file of labels between commas may well be called a CSV file."""
        if isinstance(given, File) and Path(given).suffix.lower() == ".csv":
            given = f"{given}:format=lines" if Path(given).exists() else given
        elif not isinstance(given, File):  # pandas reads a blank cell as NaN.
            given = (own if own == own else "" for own in given)
        return self.text(given, "the labels")

    def checked(self, lines: list[Any], name: str) -> list[Any]:
        self.first = first, size = self.first or (name, len(lines))
        if len(lines) != size:
            raise InputError(
                f"{first} has {size:,} lines but {name} has {len(lines):,} lines; "
                "they must match line by line."
            )
        if not lines:
            raise InputError(f"{name}: there are no lines to compare.")
        return lines

    def outputs(self, given: BySystem) -> dict[str, Text]:
        named = _keyed(given) or _by_name(given)
        if not named:
            raise InputError("There is no output to compare.")
        return {s: self.text(own, f"the output of {s}", "output") for s, own in named.items()}

    def clean_outputs(self, given: BySystem, systems: Iterable[str]) -> dict[str, Text]:
        found = _for_each(given, systems, "clean output")
        return {s: self.text(own, f"the clean output of {s}", "output") for s, own in found.items()}

    def line_scores(
        self,
        name: str,
        noisy: BySystem,
        clean: BySystem | None,
        systems: Iterable[str],
        is_lower_better: bool,
    ) -> LineScores:
        if mistake := mistake_in_name(name):
            raise InputError(mistake)
        sides: list[dict[str, list[float]]] = [{}, {}]
        for side, given in zip(sides, (noisy, clean), strict=True):
            found = {} if given is None else _for_each(given, systems, f"{name} score")
            for system, own in found.items():
                place = str(own) if isinstance(own, File) else f"the {name} of {system}"
                values = (
                    read_scores(Path(own), name)
                    if isinstance(own, File)
                    else as_numbers(own, place)
                )
                side[system] = self.checked(values, place)
        scores = LineScores(
            sides[0], sides[1], f"imported:{name}", is_lower_better or bool(ERRORS.search(name))
        )
        require_one_scale(name, scores)
        return scores

    def name(self) -> str:
        """A name for the test, from its source's file, which is read first."""
        is_named = self.files and self.first and self.files[0].name == self.first[0] != "-"
        return stem(self.files[0].path) if is_named else "test"


def _file(given: File, role: Role) -> FileText:
    try:
        return file_text(given, role)
    except OSError:
        hint = "; lines go in a list of their own, as in [lines]" * (" " in str(given).strip())
        raise InputError(f"{str(given)[:200]}: there is no such file{hint}.") from None


def _keyed(given: Any) -> dict[str, Any]:
    """A dictionary's items, or a DataFrame's columns."""
    return {str(key): own for key, own in given.items()} if hasattr(given, "items") else {}


def _files_in(given: Any) -> list[File]:
    """A folder stands for its files, apart from hidden ones and editors' backups."""
    files: list[File] = []
    for own in [given] if isinstance(given, File) else given:
        if not isinstance(own, File):
            raise InputError("Give the outputs as files, or as a dictionary of lines by system.")
        inside = sorted(Path(own).glob("[!.]*")) if os.path.isdir(own) else []  # noqa: PTH112
        files += [f for f in inside if f.is_file() and f.name[-1] != "~"] if inside else [own]
    return files


def _by_name(given: BySystem) -> dict[str, FileText]:
    """Where one file holds several systems, each is named by its field."""
    texts = [_file(file, "output") for file in _files_in(given)]
    uses = Counter(text.path for text in texts)
    named: dict[str, FileText] = {}
    for text in texts:
        has_several = text.reading.field and (uses[text.path] > 1 or text.format == "xml")
        name = (
            str(text.reading.field) if has_several else stem(Path(text.reading.member or text.path))
        )
        if name in named:
            raise InputError(
                f"{named[name].name} and {text.name} would both be called {name}; rename one."
            )
        named[name] = text
    return named


def _for_each(given: BySystem, systems: Iterable[str], what: str) -> dict[str, Any]:
    if isinstance(given, File) and not Path(given).is_dir():
        raise InputError(f"{given} is not a folder; name one with a file of each system's name.")
    found = {}
    for system in systems:
        if keyed := _keyed(given):
            own = [keyed[system]] if system in keyed else []
        else:
            own = [
                file for file in _files_in(given) if system in (stem(Path(file)), Path(file).name)
            ]
        if not own:
            place = given if isinstance(given, File) else f"The {what}s given"
            raise InputError(f"{place}: there is no {what} for {system}, such as {system}.txt.")
        if own[1:]:
            raise InputError(f"{own[0]} and {own[1]} are both called {system}; keep one.")
        found[system] = own[0]
    return found
