"""From the files, folders and lists that a user gives, to a test's texts."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from noisymt.api.documents import given_documents
from noisymt.core.errors import InputError
from noisymt.core.lines import as_lines
from noisymt.corpora.arguments import file_text
from noisymt.corpora.formats.segments import Role
from noisymt.corpora.readers import FileText
from noisymt.evaluation.catalogue import error_in_name
from noisymt.evaluation.line_scores import as_numbers, imported, read_scores
from noisymt.evaluation.test_set import LineScores, Text

File = str | Path
Given = File | Iterable[str]  # A file, or its lines.
BySystem = File | Sequence[File] | Mapping[str, Any]  # Files and folders, or a text for each name.

_SEED = re.compile(r"(.+)-seed(\d+)")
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
            given = (cell if cell == cell else "" for cell in given)
        return self.text(given, "the labels")

    def documents(self, given: Given | None) -> Text | None:
        if not (named := given_documents(given, self.files)):
            return None
        name, documents = named
        return self.checked(documents, name)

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
        return {s: self.text(text, f"the output of {s}", "output") for s, text in named.items()}

    def clean_outputs(self, given: BySystem, systems: Iterable[str]) -> dict[str, Text]:
        named = _for_each(given, systems, "clean output")
        return {s: self.text(t, f"the clean output of {s}", "output") for s, t in named.items()}

    def line_scores(
        self,
        name: str,
        noisy: BySystem,
        clean: BySystem | None,
        systems: Iterable[str],
        is_lower_better: bool,
    ) -> LineScores:
        if error := error_in_name(name):
            raise InputError(error)

        def numbers(system: str, given: Any) -> list[float]:
            if isinstance(given, File):
                return self.checked(read_scores(Path(given), name), str(given))
            place = f"the {name} of {system}"
            return self.checked(as_numbers(given, place), place)

        def side(given: BySystem | None) -> dict[str, list[float]]:
            named = {} if given is None else _for_each(given, systems, f"{name} score")
            return {system: numbers(system, values) for system, values in named.items()}

        return imported(name, side(noisy), side(clean), is_lower_better)

    def name(self) -> str:
        """A name for the test, from its source's file, which is read first."""
        is_named = self.files and self.first and self.files[0].name == self.first[0] != "-"
        return stem(self.files[0].path) if is_named else "test"


def seeds_among(runs: Iterable[str]) -> dict[str, list[str]]:
    """The runs of each system that has several, in order: any `mine`, and then `mine-seed2`."""
    numbered: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for run in runs:
        match = _SEED.fullmatch(run)
        numbered[match[1] if match else run].append((int(match[2]) if match else -1, run))
    seeds = {system: [run for _, run in sorted(n)] for system, n in numbered.items() if len(n) > 1}
    if not seeds:
        raise InputError("seeds: no outputs are named as seeds, such as mine-seed1 and mine-seed2.")
    for (first, one), (second, other) in pairwise(seeds.items()):
        if len(one) != len(other):
            raise InputError(
                f"seeds: {first} has {len(one)} but {second} has {len(other)}; give every system "
                "the same number, or one."
            )
    return seeds


def _file(given: File, role: Role) -> FileText:
    try:
        return file_text(given, role)
    except OSError:
        message = f"{str(given)[:200]}: there is no such file"
        if " " in str(given).strip():
            message += "; lines go in a list of their own, as in [lines]"
        raise InputError(f"{message}.") from None


def _keyed(given: Any) -> dict[str, Any]:
    """A dictionary's items, or a DataFrame's columns."""
    return {str(key): text for key, text in given.items()} if hasattr(given, "items") else {}


def _files_in(given: Any) -> list[File]:
    """A folder stands for its files, apart from hidden ones and editors' backups."""
    files: list[File] = []
    for path in [given] if isinstance(given, File) else given:
        if not isinstance(path, File):
            raise InputError("Give the outputs as files, or as a dictionary of lines by system.")
        inside = sorted(Path(path).glob("[!.]*")) if os.path.isdir(path) else []  # noqa: PTH112
        files += [f for f in inside if f.is_file() and f.name[-1] != "~"] if inside else [path]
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
    named = {}
    for system in systems:
        if keyed := _keyed(given):
            matches = [keyed[system]] if system in keyed else []
        else:
            matches = [f for f in _files_in(given) if system in (stem(Path(f)), Path(f).name)]
        if not matches:
            place = given if isinstance(given, File) else f"The {what}s given"
            raise InputError(f"{place}: there is no {what} for {system}, such as {system}.txt.")
        if len(matches) > 1:
            raise InputError(f"{matches[0]} and {matches[1]} are both called {system}; keep one.")
        named[system] = matches[0]
    return named
