"""A trained system's folder: all that is needed to translate, and no path to anything outside."""

import shutil
from pathlib import Path

from noisymt.errors import InputError
from noisymt.experiment.base import Settings
from noisymt.experiment.files import validate
from noisymt.experiment.languages import Languages
from noisymt.experiment.systems import System
from noisymt.text import checksum, read_json, read_lines, write_json

FORMAT = 1
MANIFEST = "system.json"
VOCABULARY = "vocabulary"
ALIGNER = "aligner"
MODEL = "model"
LEXICON = "lexicon"
TAGS = "tags.txt"  # In the model's folder, in the order of their embeddings.
CURVE = "dev-loss.json"  # In a neural model's folder.


class Manifest(Settings):
    format: int
    languages: Languages
    system: System
    # Each file's SHA-256. This catches a cut copy, and makes a retrained system's manifest
    # differ: Snakemake would not decode again if it came out the same.
    files: dict[str, str]


def package(system: System, languages: Languages, vocabulary: Path, manifest: Path) -> None:
    """Complete a folder that has its model and its aligner."""
    copy_part(vocabulary, manifest.parent / VOCABULARY)
    write_manifest(system, languages, manifest)


def copy_part(part: Path, copy: Path) -> None:
    shutil.copytree(part, copy, ignore=shutil.ignore_patterns(".*"))


def write_manifest(system: System, languages: Languages, manifest: Path) -> None:
    folder = manifest.parent
    if system.direction == "reverse":
        languages = Languages(source=languages.target, target=languages.source)
    files = {
        file.relative_to(folder).as_posix(): checksum(file)
        for part in (VOCABULARY, ALIGNER, MODEL, *[LEXICON] * system.decoding.is_shielded)
        for file in sorted((folder / part).glob("[!.]*"))
    }
    described = Manifest(format=FORMAT, languages=languages, system=system, files=files)
    # With every default spelt out, so that the folder does not depend on a release's defaults.
    write_json(manifest, described.model_dump(mode="json"))


def read_tags(model: Path) -> list[str]:
    return list(read_lines(model / TAGS)) if (model / TAGS).exists() else []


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
    check_parts(folder, manifest, VOCABULARY, ALIGNER, LEXICON)
    return manifest


def check_parts(folder: Path, manifest: Manifest, *parts: str) -> None:
    for name, expected in manifest.files.items():
        if name.startswith(parts) and checksum(folder / name) != expected:
            raise InputError(f"{folder / name} is damaged; copy the system's folder again.")
