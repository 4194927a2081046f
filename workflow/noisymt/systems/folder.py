"""A trained system's folder: all that is needed to translate, and no path to anything outside."""

import json
import shutil
from pathlib import Path

from noisymt.errors import InputError
from noisymt.experiment.base import Settings
from noisymt.experiment.load import validate
from noisymt.experiment.schema import Languages
from noisymt.experiment.systems import System
from noisymt.text import read_json, write_json

FORMAT = 1
MANIFEST = "system.json"
VOCABULARY = "vocabulary"
ALIGNER = "aligner"
MODEL = "model"


class Manifest(Settings):
    format: int
    languages: Languages
    system: System


def package(system: System, languages: Languages, vocabulary: Path, manifest: Path) -> None:
    """Complete a folder that has its model and its aligner."""
    shutil.copytree(vocabulary, manifest.parent / VOCABULARY, ignore=shutil.ignore_patterns(".*"))
    # With every default spelt out, so that the folder does not depend on a release's defaults.
    write_json(manifest, Manifest(format=FORMAT, languages=languages, system=system).model_dump())


def read_manifest(folder: Path) -> Manifest:
    for part in (MANIFEST, VOCABULARY, ALIGNER, MODEL):
        if not (folder / part).exists():
            raise InputError(f"{folder} is not a whole trained system: it has no {part}.")
    path = folder / MANIFEST
    try:
        stored = read_json(path)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from None
    if stored.get("format") != FORMAT:
        raise InputError(
            f"{path}: it has format {stored.get('format')}, and this noisymt reads {FORMAT}; "
            "upgrade noisymt."
        )
    return validate(Manifest, stored, str(path))
