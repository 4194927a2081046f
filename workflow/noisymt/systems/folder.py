"""A system's folder: all that is needed to translate, and no path to anything outside."""

import shutil
from pathlib import Path
from typing import Annotated

from noisymt.core import extras
from noisymt.core.errors import InputError
from noisymt.core.layout import MANIFEST, MODEL, VOCABULARY
from noisymt.core.lines import checksum, read_json, write_json
from noisymt.core.settings import Settings
from noisymt.core.validation import validate
from noisymt.parts import KINDS
from noisymt.systems.base import Access, Runnable, Runtime, Translator
from noisymt.text.languages import Languages

FORMAT = 1

AnyRunnable = Annotated[Runnable, KINDS]


class Manifest(Settings):
    format: int
    languages: Languages
    system: AnyRunnable
    # Each file's SHA-256. This catches a cut copy, and makes a retrained system's manifest
    # differ, so that it translates again.
    files: dict[str, str]


def package(
    system: AnyRunnable, languages: Languages, vocabulary: Path, parts: list[Path], manifest: Path
) -> None:
    """Adds the vocabulary and the manifest to the system's other `parts`."""
    copy_part(vocabulary, copy := manifest.with_name(VOCABULARY))
    write_manifest(system, languages, [copy, *parts], manifest)


def copy_part(part: Path, copy: Path) -> None:
    shutil.copytree(part, copy, ignore=shutil.ignore_patterns(".*"))


def write_manifest(
    system: AnyRunnable, languages: Languages, parts: list[Path], manifest: Path
) -> None:
    if system.is_reverse():
        languages = Languages(source=languages.target, target=languages.source)
    files = {
        file.relative_to(part.parent).as_posix(): checksum(file)
        for part in parts
        for file in sorted(filter(Path.is_file, part.rglob("[!.]*")))
    }
    described = Manifest(format=FORMAT, languages=languages, system=system, files=files)
    # With every default spelt out, so that the folder does not depend on a release's defaults.
    write_json(manifest, described.model_dump(mode="json"))


def open_system(
    folder: Path, runtime: Runtime, tag: str | None = None, beam: int | None = None
) -> Translator:
    """`tag` and `beam` take the place of the system's own."""
    manifest = read_manifest(folder)
    for call in set(manifest.system.calls()).difference(runtime.access.calls):
        raise InputError(
            f"{folder} would use {call}. If you trust that, add --allow-calls, or in Python "
            "allow_calls=True."
        )
    _check_files(folder, manifest, of_model=True)
    try:
        return manifest.system.adjusted(folder, tag, beam).open(folder, runtime)
    except ModuleNotFoundError:
        extras.require(manifest.system.extra, str(folder))
        raise


def access_to(folder: Path, allow_calls: bool) -> Access:
    return Access(calls=read_manifest(folder).system.calls() if allow_calls else [])


def read_manifest(folder: Path) -> Manifest:
    """The folder is checked against it, apart from the model, which may be very large."""
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a trained system: it has no {MANIFEST}.")
    try:
        stored = read_json(path)
        version = stored["format"]
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{path} is damaged; copy the system's folder again.") from None
    if version != FORMAT:
        raise InputError(f"{path} has format {version}, not {FORMAT}; upgrade noisymt.")
    manifest = validate(Manifest, stored, str(path))
    _check_files(folder, manifest, of_model=False)
    return manifest


def _check_files(folder: Path, manifest: Manifest, of_model: bool) -> None:
    for name, expected in manifest.files.items():
        if name.startswith(MODEL) == of_model and checksum(folder / name) != expected:
            raise InputError(f"{folder / name} is damaged; copy the system's folder again.")
