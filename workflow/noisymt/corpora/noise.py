"""The noise of an experiment: the jobs that write a noise model, and adding noise to lines.

`files` are the local copies of `sources`.
"""

import random
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.lines import read_lines
from noisymt.corpora import store
from noisymt.corpora.download import located
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import LearntNoise, Reading, Source
from noisymt.noise.learning import estimate_noise, learn_noise
from noisymt.noise.misspellings import Noise
from noisymt.noise.model import Noiser, read_noise, write_noise
from noisymt.text.corrections import aligned
from noisymt.text.language_names import code_of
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
    [name], [file] = located(sources, files), files
    model = read_noise(file.parent)
    if len({code_of(model.language), code_of(language)} - {""}) > 1:
        raise InputError(
            f"sources.{name}: its noise is for {model.language}, but the source is {language}."
        )
    write_noise(model, folder)


def noise_adder(
    noise: float | LearntNoise, model: Path | None, slang: Slang, generator: random.Random
) -> Callable[[str], str]:
    """Learnt noise has the folder `model`, and noise by rules uses `slang`."""
    if isinstance(noise, LearntNoise):
        assert model
        learnt = read_noise(model)
        errors = {habit: e for habit, e in learnt.errors.items() if habit not in noise.without}
        return Noiser(learnt.model_copy(update={"errors": errors}), generator, noise.strength).add
    return partial(Noise(slang, generator).add, rate=noise)
