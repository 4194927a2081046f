"""A system's folder: all that is needed to translate, and no path to anything outside."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from noisymt.core import extras
from noisymt.core.errors import InputError
from noisymt.core.layout import MANIFEST, MODEL, NORMALISER, VOCABULARY
from noisymt.core.lines import checksum, fitted, read_json, write_json
from noisymt.core.settings import Settings
from noisymt.core.validation import validate
from noisymt.parts import KINDS
from noisymt.systems.base import Access, Runnable, Runtime, Translator
from noisymt.systems.links import link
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


class Cascade(Translator):
    def __init__(self, normaliser: Translator, translator: Translator) -> None:
        self.normaliser, self.translator = normaliser, translator

    def outputs(self, lines: Iterator[str]) -> Iterator[str]:
        return self.translator.outputs(self._normalised(lines))

    def denoise_and_translate(self, lines: Iterable[str]) -> Iterator[tuple[str, str]] | None:
        return self.translator.denoise_and_translate(self._normalised(lines))

    def _normalised(self, lines: Iterable[str]) -> Iterator[str]:
        return map(fitted, self.normaliser.outputs(iter(lines)))


def package(
    system: AnyRunnable, languages: Languages, vocabulary: Path, parts: list[Path], manifest: Path
) -> None:
    """Adds the vocabulary and the manifest to the system's other `parts`."""
    copy_part(vocabulary, copy := manifest.with_name(VOCABULARY))
    write_manifest(system, languages, [copy, *parts], manifest)


def copy_part(part: Path, copy: Path) -> None:
    shutil.copytree(part, copy, ignore=shutil.ignore_patterns(".*"))


def add_normaliser(manifest: Path, folder: Path) -> None:
    link(manifest.parent, folder)


def write_manifest(
    system: AnyRunnable, languages: Languages, parts: list[Path], manifest: Path
) -> None:
    if system.is_reverse():
        languages = Languages(source=languages.target, target=languages.source)
    if system.normalises:
        languages = Languages(source=languages.source, target=languages.source)
    files = {
        file.relative_to(part.parent).as_posix(): checksum(file)
        for part in parts
        for file in _listed_files(part)
    }
    described = Manifest(format=FORMAT, languages=languages, system=system, files=files)
    # With every default spelt out, so that the folder does not depend on a release's defaults.
    write_json(manifest, described.model_dump(mode="json"))


def _listed_files(part: Path) -> list[Path]:
    """A normaliser's own manifest stands for the rest of its files."""
    if part.name == NORMALISER:
        return [part / MANIFEST]
    return sorted(filter(Path.is_file, part.rglob("[!.]*")))


def open_system(
    folder: Path, runtime: Runtime, tag: str | None = None, beam: int | None = None
) -> Translator:
    """With its normaliser, if it has one. `tag` and `beam` take the place of the system's own."""
    manifest = read_manifest(folder)
    _require_allowed(folder, _calls(folder, manifest), runtime.access)
    translator = _open(folder, manifest, runtime, tag, beam)
    if not manifest.system.normaliser:
        return translator
    runtime = runtime._replace(access=runtime.access.normaliser or runtime.access)
    return Cascade(open_system(folder / NORMALISER, runtime), translator)


def open_without_normaliser(folder: Path, runtime: Runtime) -> Translator:
    """For a test, which a normaliser corrects in a job of its own."""
    manifest = read_manifest(folder)
    _require_allowed(folder, manifest.system.calls(), runtime.access)
    return _open(folder, manifest, runtime)


def _calls(folder: Path, manifest: Manifest) -> list[str]:
    inner = folder / NORMALISER
    first = _calls(inner, read_manifest(inner)) if manifest.system.normaliser else []
    return [*first, *manifest.system.calls()]


def _require_allowed(folder: Path, calls: list[str], access: Access) -> None:
    if refused := [call for call in dict.fromkeys(calls) if call not in access.calls]:
        raise InputError(
            f"{folder} would use {', and '.join(refused)}. If you trust that, add --allow-calls, "
            "or in Python allow_calls=True."
        )


def _open(
    folder: Path,
    manifest: Manifest,
    runtime: Runtime,
    tag: str | None = None,
    beam: int | None = None,
) -> Translator:
    _check_files(folder, manifest, of_model=True)
    try:
        return manifest.system.adjusted(folder, tag, beam).open(folder, runtime)
    except ModuleNotFoundError:
        extras.require(manifest.system.extra, str(folder))
        raise


def access_to(folder: Path, allow_calls: bool) -> Access:
    return Access(calls=_calls(folder, read_manifest(folder)) if allow_calls else [])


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
