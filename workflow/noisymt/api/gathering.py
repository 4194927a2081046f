"""From the files, folders and lists that a user gives, to a test's texts."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from noisymt.api.documents import given_documents
from noisymt.core.errors import InputError
from noisymt.core.lines import as_lines
from noisymt.corpora.arguments import file_text, stem
from noisymt.corpora.formats.norm import looks_like_norm
from noisymt.corpora.formats.segments import Role
from noisymt.corpora.order import require_one_order
from noisymt.corpora.readers import FileText
from noisymt.evaluation.audit import Input, parted, within_limits
from noisymt.evaluation.test_set import Text

if TYPE_CHECKING:
    from noisymt.corpora.named import Slice  # Slow to import.

File = str | Path
Given = File | Iterable[str]  # A file, or its lines.
BySystem = File | Sequence[File] | Mapping[str, Any]  # Files and folders, or a text for each name.

_SEED = re.compile(r"(.+)-seed(\d+)")


@dataclass
class Gatherer:
    """Every text must have as many lines as the first that it is given."""

    first: tuple[str, int] | None = None
    inputs: list[Input] = field(default_factory=list)  # For the audit.
    paths: list[Path] = field(default_factory=list)  # Of every file that was read.
    part: "Slice | None" = None  # Of a named test. A text of the whole test is cut to it.

    @property
    def files(self) -> list[FileText]:
        return [text.file for text in self.inputs if text.file]

    def source(self, given: Given | FileText, name: str, is_clean: bool = False) -> Text:
        self.inputs.append(text := replace(self._read(given, name, "source"), is_clean=is_clean))
        return text.lines

    def references(self, given: Sequence[Given], is_clean: bool = False) -> list[Text]:
        references = []
        for number, reference in enumerate(given, 1):
            name = f"{'clean ' if is_clean else ''}reference {number}"
            text = self._read(reference, name, "reference")
            references += [replace(text, lines=p, is_clean=is_clean) for p in parted(text.lines)]
        self.inputs += references
        return [reference.lines for reference in references]

    def output(self, given: Given | FileText, run: str, is_clean: bool = False) -> Text:
        name = f"the {'clean ' if is_clean else ''}output{f' of {run}' if run else ''}"
        text = replace(self._read(given, name, "output"), run=run, is_clean=is_clean)
        self.inputs.append(text)
        return text.lines

    def outputs(self, given: BySystem) -> dict[str, Text]:
        named = _keyed(given) or _by_name(given)
        if not named:
            raise InputError("There is no output to compare.")
        return {run: self.output(text, run) for run, text in named.items()}

    def clean_outputs(self, given: BySystem, runs: Collection[str]) -> dict[str, Text]:
        named = of_each(given, runs)
        for run in (run for run in runs if run not in named):
            place = place_of(given, "clean output")
            raise InputError(f"{place}: there is no clean output for {run}, such as {run}.txt.")
        return {run: self.output(text, run, is_clean=True) for run, text in named.items()}

    def labels(self, given: Given) -> Text:
        """A file of labels between commas may well be called a CSV file."""
        if isinstance(given, File) and Path(given).suffix.lower() == ".csv":
            given = f"{given}:format=lines" if Path(given).exists() else given
        elif not isinstance(given, File):  # pandas reads a blank cell as NaN.
            given = (cell if cell == cell else "" for cell in given)
        labels = self._read(given, "the labels", "source")
        require_one_order([*self.files[:1], labels.file] if labels.file else [])
        return labels.lines

    def documents(self, given: Given | None) -> Text | None:
        if not (named := given_documents(given, self.files)):
            return None
        name, documents = named[0], self.cut(named[1])
        self.require_size(len(documents), name)
        self.paths += [existing_file(given, "documents").path] if isinstance(given, File) else []
        return documents

    def _read(self, given: Given | FileText, name: str, role: Role) -> Input:
        if isinstance(given, File):
            given = existing_file(given, role)
        file = given if isinstance(given, FileText) else None
        name = file.name if file else name
        lines = self.cut(list(within_limits(file or as_lines(given, name), name)))
        if looks_like_norm(lines):
            raise InputError(
                f"{name}: it has each word beside its form, and is no translation; to score a "
                "normaliser, give `noisymt score` a reference whose name ends in .norm."
            )
        self.require_size(len(lines), name)
        self.paths += [file.path] if file else []
        return Input(name, "given", lines, role, file=file)

    def cut(self, lines: list[Any]) -> list[Any]:
        return self.part.of(lines) if self.part and len(lines) == self.part.whole else lines

    def require_size(self, lines: int, name: str) -> None:
        self.first = first, size = self.first or (name, lines)
        if lines != size:
            raise InputError(
                f"{first} has {size:,} lines but {name} has {lines:,} lines; "
                "they must match line by line."
            )
        if not lines:
            raise InputError(f"{name}: there are no lines to score.")

    def name(self) -> str:
        """A name for the test, from its source's file, or from the folder of a `source.txt`."""
        file = self.inputs[0].file
        if not file or file.is_a_pipe:
            return "test"
        is_generic = stem(file.path).casefold() in ("source", "src", "input")
        return file.path.resolve().parent.name or "test" if is_generic else stem(file.path)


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


def existing_file(given: File, role: Role) -> FileText:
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
    texts = [existing_file(file, "output") for file in _files_in(given)]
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


def place_of(given: BySystem, what: str) -> str:
    return str(given) if isinstance(given, File) else f"The {what}s given"


def names_in(given: BySystem) -> list[str]:
    return list(_keyed(given)) or [stem(Path(file)) for file in _files_in(given)]


def of_each(given: BySystem, systems: Iterable[str]) -> dict[str, Any]:
    """What is given for each system that has anything."""
    if isinstance(given, File) and not Path(given).is_dir():
        raise InputError(f"{given} is not a folder; name one with a file of each system's name.")
    named = {}
    for system in systems:
        if keyed := _keyed(given):
            matches = [keyed[system]] if system in keyed else []
        else:
            matches = [f for f in _files_in(given) if system in (stem(Path(f)), Path(f).name)]
        if len(matches) > 1:
            raise InputError(f"{matches[0]} and {matches[1]} are both called {system}; keep one.")
        if matches:
            named[system] = matches[0]
    return named
