"""The jobs of a system that is only lines in and lines out."""

from pathlib import Path
from typing import cast

from noisymt.core.lines import checksum, read_lines, write_json, write_lines
from noisymt.corpora import store
from noisymt.systems.base import Access, Runtime
from noisymt.systems.folder import open_system
from noisymt.systems.lines.translator import LineTranslator


def ask_test(
    manifest: Path, test: Path, device: str, access: Access, translation: Path, usage: Path
) -> None:
    translator = cast(LineTranslator, open_system(manifest.parent, Runtime(device, None, access)))
    lines = read_lines(store.source_file(test))
    write_lines(translation, translator.translate(lines, store.count_rows(test)))
    translator.answers.usage.write(usage, [*translator.answers.used.values()])


def note_files(files: list[Path], folder: Path) -> None:
    """Makes a program's manifest change whenever one of its files does."""
    write_json(folder / "files.json", [[file.name, checksum(file)] for file in files])
