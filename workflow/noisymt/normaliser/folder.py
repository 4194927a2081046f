"""A normaliser's folder. Its files are JSON and LightGBM's text, so opening one runs no code."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm

from noisymt.core.errors import InputError
from noisymt.core.lines import checksum, read_json, write_json, write_lines
from noisymt.core.settings import Settings
from noisymt.normaliser.dictionary import Words
from noisymt.normaliser.step import Counts

FORMAT = 1  # The trees read features by their place, so any change to those is a new format.
MANIFEST, WORDS = "normaliser.json", "words.json"


class Learnt(NamedTuple):
    language: str
    words: Words
    counts: dict[str, Counts]  # For each step.
    trees: dict[str, Any]  # For each step whose kind of edit the correctors made.


class Manifest(Settings):
    format: int
    language: str
    files: dict[str, str]  # Each with its checksum.


def write(learnt: Learnt, folder: Path) -> None:
    texts = {WORDS: json.dumps(learnt.words, ensure_ascii=False)}
    for step, counts in learnt.counts.items():
        texts[f"{step}.json"] = json.dumps(counts, ensure_ascii=False)
    for step, trees in learnt.trees.items():
        texts[f"{step}.trees"] = trees.model_to_string()
    for name, text in texts.items():
        write_lines(folder / name, [text])
    files = {name: checksum(folder / name) for name in texts}
    manifest = Manifest(format=FORMAT, language=learnt.language, files=files)
    write_json(folder / MANIFEST, manifest.model_dump())


def read(folder: Path) -> Learnt:
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{folder}: it has no {MANIFEST}; give a folder from `noisymt learn`, or the `model` "
            "folder of an experiment's normaliser."
        )
    if read_json(folder / MANIFEST, dict).get("format") != FORMAT:
        raise InputError(f"{folder}: a later release of noisymt made it; upgrade to open it.")
    manifest = read_json(folder / MANIFEST, Manifest)
    counts, trees = {}, {}
    for name, expected in manifest.files.items():
        file = folder / Path(name).name
        if checksum(file) != expected:
            raise InputError(f"{file}: it has changed since it was learnt; copy or learn it again.")
        if file.suffix == ".trees":
            trees[file.stem] = lightgbm.Booster(model_str=file.read_text())
        elif name != WORDS:
            counts[file.stem] = Counts(*read_json(file))
    return Learnt(manifest.language, Words(*read_json(folder / WORDS)), counts, trees)
