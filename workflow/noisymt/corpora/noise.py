"""The noise of an experiment: the jobs that write a noise model, and adding noise to lines.

`files` are the local copies of `sources`.
"""

import random
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

from noisymt.core.lines import read_lines
from noisymt.corpora import store
from noisymt.corpora.download import located
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import AddedNoise, Reading, Source, as_learnt
from noisymt.noise.learning import estimate_noise, learn_noise
from noisymt.noise.misspellings import Noise
from noisymt.noise.model import Noiser, read_noise, write_noise
from noisymt.text.corrections import aligned
from noisymt.text.slang import Slang


def fit_noise(
    posts: Path,
    corrected: bool,
    sources: dict[str, Source],
    files: list[Path],
    language: str,
    folder: Path,
) -> None:
    """Any source is a list of misspellings."""
    sources = located(sources, files)
    lists = [FileText(Reading(source=name, format="lines"), sources) for name in sources]
    if corrected:
        corrections = [aligned(row["noisy"], row["clean"]) for row in store.read_rows(posts)]
        model = learn_noise(corrections, language)
    else:
        model = estimate_noise(read_lines(store.source_file(posts)), language, chain(*lists))
    write_noise(model, folder)


def import_noise(
    sources: dict[str, Source], files: list[Path], language: str, folder: Path
) -> None:
    located(sources, files)  # Which verifies any checksum.
    write_noise(read_noise(files[0].parent, language), folder)


def noise_adder(
    noise: AddedNoise, folder: Path | None, slang: Slang, generator: random.Random
) -> Callable[[str], str]:
    """Learnt noise has its model in `folder`, and noise by rules uses `slang`."""
    if not (learnt := as_learnt(noise)):
        return partial(Noise(slang, generator).add, rate=cast(float, noise))
    model = read_noise(cast(Path, folder))
    errors = {habit: made for habit, made in model.errors.items() if habit not in learnt.without}
    return Noiser(model.model_copy(update={"errors": errors}), generator, learnt.strength).add
