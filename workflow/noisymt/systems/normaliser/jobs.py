"""The jobs that put a learnt normaliser in its system's folder."""

import shutil
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.lines import read_in_step, read_lines
from noisymt.corpora.store import column_file
from noisymt.normaliser.learning import learn
from noisymt.text.corrections import aligned


def train(corpus: Path, text: Path | None, language: str, seed: int, folder: Path) -> None:
    pairs = read_in_step(column_file(corpus, "noisy"), column_file(corpus, "clean"))
    # A post with a blank correction was not corrected, and would teach that its words are right.
    posts = [aligned(noisy, clean) for noisy, clean in pairs if noisy.strip() and clean.strip()]
    lines = read_lines(column_file(text, "clean")) if text else []
    try:
        learn(posts, language, lines, folder, seed)
    except InputError as error:
        raise InputError(f"corpora.{corpus.name}: {error}") from None


def copy(files: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)
