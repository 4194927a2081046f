"""The jobs of a system that is only lines in and lines out."""

from pathlib import Path
from typing import cast

from noisymt.core.lines import checksum, write_json, write_lines
from noisymt.corpora import store
from noisymt.systems.base import Access, Runtime
from noisymt.systems.folder import open_without_normaliser
from noisymt.systems.jobs import lines_to_translate
from noisymt.systems.lines.translator import LineTranslator


def ask_test(
    manifest: Path,
    test: Path,
    device: str,
    access: Access,
    translation: Path,
    usage: Path,
    normalised: Path | None = None,
) -> None:
    runtime = Runtime(device, None, access)
    translator = cast(LineTranslator, open_without_normaliser(manifest.parent, runtime))
    lines = lines_to_translate(test, normalised)
    write_lines(translation, translator.translate(lines, store.count_rows(test)))
    translator.answers.usage.write(usage, [*translator.answers.used.values()])


def note_files(files: list[Path], folder: Path) -> None:
    """Makes a program's manifest change whenever one of its files does."""
    write_json(folder / "files.json", [[file.name, checksum(file)] for file in files])
