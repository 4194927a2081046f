"""What `noisymt add-noise` does, and the choice of noise that it shares with `stress`."""

import random
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import as_lines
from noisymt.core.progress import progress
from noisymt.noise.copies import OneKind
from noisymt.noise.model import NoiseModel, Noiser, read_noise
from noisymt.noise.settings import NOISES, NoiseName
from noisymt.text.slang import Slang, chosen_slang
from noisymt.text.tokens import line_of, tokens_of

STRONGEST = 1000


def add_noise(
    lines: Iterable[str],
    *,
    model: str | Path | None = None,
    like: Iterable[str] | None = None,
    language: str | None = None,
    misspellings: Iterable[str] | None = None,
    strength: float | None = None,
    kind: str | None = None,
    rate: float | None = None,
    slang: str | Path | None = None,
    seed: int = 1,
    labels: bool = False,
) -> Iterator[Any]:
    """Yields each line with noise, or with `labels`, a pair of that and its kinds of noise.

    The noise is that of `model`, a folder that `noisymt learn` wrote; or it is `like` some raw
    posts in a `language`; or it is one `kind` of the stress test's, at a `rate`.
    """
    if [model, like, kind].count(None) != 2:
        raise InputError("give one of model, like and kind, to say what noise to add.")
    checked, generator = as_lines(lines, "the lines"), random.Random(seed)
    if kind is not None:
        _refuse("kind", misspellings=misspellings, strength=strength)
        name = _kind_named(kind)
        noise: Noiser | OneKind = _one_kind(
            name, rate, chosen_slang(str(slang or ""), language or ""), generator
        )
    else:
        _refuse("learnt noise", rate=rate, slang=slang)
        if strength is not None and not 0 <= strength <= STRONGEST:
            raise InputError(f"strength: give a number from 0 to {STRONGEST}.")
        learnt = chosen_model(model, like, language, misspellings)
        noise = Noiser(learnt, generator, 1 if strength is None else strength)
    composed = map(_composed, progress(checked, "Adding noise"))
    return map(noise.labelled, composed) if labels else map(noise.add, composed)


def chosen_model(
    folder: str | Path | None,
    posts: Iterable[str] | None,
    language: str | None,
    misspellings: Iterable[str] | None,
) -> NoiseModel:
    """The model in `folder`, or else an estimate from `posts`."""
    if folder is not None:
        _refuse("a model", misspellings=misspellings)
        return read_noise(Path(folder), language)
    if not language:
        raise InputError("language: say which one the posts are in, as a name or a code.")
    from noisymt.noise.learning import estimate_noise  # Both are slow to import.
    from noisymt.text.language_names import error_in

    if error := error_in(language):
        raise InputError(f"language: {error}")
    wrong = as_lines(misspellings or (), "the misspellings")
    return estimate_noise(as_lines(posts or (), "the posts"), language, wrong)


def _refuse(noise: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name}: this does not apply to {noise}, so leave it out.")


def _kind_named(kind: str) -> NoiseName:
    for name in NOISES:
        if name == kind:
            return name
    raise InputError(f"kind: there is no '{kind}'; {suggest(kind, NOISES)}")


def _one_kind(
    kind: NoiseName, rate: float | None, slang: Slang, generator: random.Random
) -> OneKind:
    if rate is None or not 0 <= rate <= 1:
        raise InputError("rate: give the share of words to change, from 0 to 1.")
    needed = {"phonetic": slang.sounds} | dict.fromkeys(
        ("abbreviations", "acronyms"), slang.abbreviations
    )
    if not needed.get(kind, True):
        raise InputError(
            f"kind: '{kind}' comes from a slang file; give one, or the language English or French."
        )
    return OneKind(kind, rate, slang, generator)


def _composed(line: str) -> str:
    """An accent that was saved apart joins its letter, except in a span."""
    if unicodedata.is_normalized("NFC", line):
        return line
    return line_of(
        token if token.is_span else token._replace(text=unicodedata.normalize("NFC", token.text))
        for token in tokens_of(line)
    )
