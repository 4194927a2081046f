"""The jobs that put a learnt normaliser in its system's folder."""

import shutil
from pathlib import Path

from noisymt.core.lines import read_in_step, read_lines
from noisymt.corpora.store import column_file
from noisymt.normaliser.folder import read
from noisymt.normaliser.learning import learn
from noisymt.normaliser.posts import posts_from


def train(corpus: Path, text: Path | None, language: str, seed: int, folder: Path) -> None:
    pairs = read_in_step(column_file(corpus, "noisy"), column_file(corpus, "clean"))
    lines = read_lines(column_file(text, "clean")) if text else []
    name = f"corpora.{corpus.name}"
    learn(posts_from(pairs, name), language, lines, folder, seed, name)


def copy(files: list[Path], folder: Path) -> None:
    read(files[0].parent)  # A message about damage must name the user's own folder.
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)
