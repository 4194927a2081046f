"""Taking files out of a results folder. Only what is cheap and surely noisymt's is deleted."""

import os
import shutil
import time
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from noisymt.core.layout import MODEL, Layout
from noisymt.pipeline.freshness.checksums import Checksums
from noisymt.pipeline.freshness.records import Record


class Removal:
    """Add to it, look at `deleted` and `moved`, and then carry it out."""

    def __init__(
        self, layout: Layout, checksums: Checksums, records: Mapping[Path, list[Record]]
    ) -> None:
        self.layout, self.root = layout, layout.root
        self.checksums, self.records = checksums, records
        self.aside = layout.aside / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
        self.deleted: list[Path] = []
        self.moved: list[Path] = []
        self.edited: list[Path] = []  # These are moved too.
        self.models: list[Path] = []  # These are moved, with a copy of the rest of their systems.
        self.staying: set[Path] = set()  # The user's inputs. One that is moved is only copied.

    def add(self, output: Path, spared: Record | None = None) -> None:
        """Takes all that the output's records list, apart from what `spared` does."""
        gone = [record for record in self.records[output] if record != spared]
        staying = spared.paths(self.root) if spared else []
        going = [file for record in gone for file in record.paths(self.root) if file not in staying]
        ours = {pair for record in gone for pair in record.files.items()}
        present = sorted(
            {n for n, _ in ours if self.root / n in going and (self.root / n).exists()}
        )
        if present and not spared and self.layout.is_expensive(output):
            self.moved += going
            if output.name == MODEL:
                self.models.append(output)
        else:
            self.deleted += going
            edited = [n for n in present if (n, self.checksums.of(self.root / n)) not in ours]
            self.edited += [self.root / name for name in edited]

    def carry_out(self) -> None:
        systems = {model.parent for model in self.models}
        parts = [r for file in self.records if file.parent in systems for r in self.records[file]]
        rest = {file for record in parts for file in record.paths(self.root)}.difference(self.moved)
        moved = {*self.moved, *self.edited}
        # Nothing goes until all is in its new place, so that a kill cannot split a model.
        for file in filter(is_there, rest | moved):
            copy = make_room(self.aside / file.relative_to(self.root))
            if file in moved and file not in self.staying:
                _link_or_copy(file, copy)
            else:
                shutil.copy2(file, copy)
        delete(file for file in [*self.moved, *self.deleted] if file not in self.staying)


def _link_or_copy(file: Path, copy: Path) -> None:
    try:
        os.link(file, copy, follow_symlinks=False)
    except OSError:  # It is on another disk.
        shutil.copy2(file, copy, follow_symlinks=False)


def is_there(file: Path) -> bool:
    return file.is_file() or file.is_symlink()


def make_room(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def delete(files: Iterable[Path]) -> None:
    for file in filter(is_there, files):
        file.unlink()


def prune(files: Iterable[Path], root: Path) -> None:
    """Removes the folders under `root` that these files left empty. No job may be writing there."""
    folders = {folder for file in files for folder in file.parents if root in folder.parents}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
