"""What a result was made from, kept beside it as `.made/NAME.LINEAGE.json`."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue, ValidationError

from noisymt.core.layout import FOLDERS, RECORDS, Layout
from noisymt.core.lines import digest, write_json
from noisymt.core.settings import Settings
from noisymt.pipeline.freshness.checksums import Checksums
from noisymt.pipeline.freshness.names import SNAKEMAKES_MARK
from noisymt.pipeline.freshness.recipes import Job, Recipes

# Settings that only name another thing. An input's checksum stands for that thing.
_NAMING = ("train", "dev", "vocabulary", "parent", "system", "corpus")


def _stays_inside(name: str) -> str:
    if not Path(name).parts or Path(name).is_absolute() or ".." in Path(name).parts:
        raise ValueError("a record names only files of its own results folder")
    return name


Inside = Annotated[str, AfterValidator(_stays_inside)]


class Record(Settings):
    """Of one file or folder that a job wrote. Its paths start at the results folder."""

    format: Literal[1] = 1
    output: Inside
    lineage: str
    rule: str
    code: str
    settings: dict[str, JsonValue]
    inputs: list[tuple[str, str]]  # Each has a name and a checksum.
    files: dict[Inside, str]  # Each has its SHA-256. There are none until the job has finished.
    log: Annotated[Inside, Field(pattern="^logs/.+")]

    def checksum(self) -> str:
        """Of the contents, under whatever name."""
        inside = {name.removeprefix(self.output): sha256 for name, sha256 in self.files.items()}
        return digest(inside) if inside else ""

    def work(self) -> tuple[object, ...]:
        """What shapes the output, without names. Two jobs with equal work write equal files."""
        settings = [
            {k: v for k, v in param.items() if k not in _NAMING}
            if isinstance(param, dict)
            else param
            for param in self.settings.values()
        ]
        return self.rule, self.code, settings, [checksum for _, checksum in self.inputs]

    def is_absent(self, root: Path) -> bool:
        return not any((root / name).exists() for name in self.files)

    def is_whole(self, root: Path, checksums: Checksums) -> bool:
        files = {root / name: sha256 for name, sha256 in self.files.items()}
        return bool(files) and all(f.is_file() and checksums.of(f) == files[f] for f in files)

    def place(self, root: Path) -> Path:
        output = root / self.output
        return output.with_name(RECORDS) / f"{output.name}.{self.lineage}.json"

    def paths(self, root: Path) -> list[Path]:
        """Its files, its job's log and benchmark, and last the record itself."""
        log, mark = root / self.log, root / self.output / SNAKEMAKES_MARK
        about = [mark, log, Layout(root).benchmark_beside(log), self.place(root)]
        return [*(root / name for name in self.files), *about]

    def save(self, root: Path) -> None:
        write_json(self.place(root), self.model_dump(mode="json"))


def new_record(recipes: Recipes, job: Job, output: Path, made: dict[Path, str]) -> Record:
    """A record without files. `made` has the checksums of the inputs that other jobs wrote."""
    name, given = recipes.layout.name, recipes.given
    return Record(
        output=name(output),
        lineage=recipes.lineage(output),
        rule=job.rule,
        code=recipes.code_of(job),
        settings=job.settings,
        inputs=[(f.name, given[f]) if f in given else (name(f), made[f]) for f in job.inputs],
        files={},
        log=name(job.log),
    )


def with_files(record: Record, root: Path, checksums: Checksums) -> Record:
    """The record of what now lies at its output, under `root`."""
    files = {
        f.relative_to(root).as_posix(): checksums.of(f) for f in files_in(root / record.output)
    }
    return record.model_copy(update={"files": files})


def files_in(path: Path) -> list[Path]:
    """A file itself, or all the files of a folder."""
    paths = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [f for f in paths if (f.is_file() or f.is_symlink()) and f.name != SNAKEMAKES_MARK]


def records_of(root: Path, output: Path) -> list[Record]:
    """There are several if one copy of the folder has been laid over another."""
    files = sorted(output.with_name(RECORDS).glob(f"{glob.escape(output.name)}.{'?' * 16}.json"))
    return [record for file in files if (record := _read(root, file))]


def all_records(root: Path) -> dict[Path, list[Record]]:
    records = defaultdict(list)
    for file in walk(root):
        if file.parent.name == RECORDS and (record := _read(root, file)):
            records[root / record.output].append(record)
    return dict(records)


def walk(root: Path) -> Iterator[Path]:
    """The files in noisymt's own folders. Any of those may be a link to another disk."""
    runs = Layout(root).runs
    for folder, inside, names in os.walk(root, followlinks=True):
        here = Path(folder)
        links = [name for name in inside if (here / name).is_symlink()]
        skipped = [name for name in links if here.resolve().is_relative_to((here / name).resolve())]
        skipped += [name for name in inside if here == root and name not in FOLDERS]
        inside[:] = [] if here == runs else sorted(set(inside).difference(skipped))
        yield from (Path(folder, name) for name in sorted(names))


def _read(root: Path, file: Path) -> Record | None:
    """None for a damaged record, and for one in a copy that the user has made of a folder."""
    with suppress(ValidationError, FileNotFoundError):
        record = Record.model_validate_json(file.read_bytes())
        return record if record.place(root) == file else None
    return None
