"""Which translation system survives noisy user text, and why.

`load` and `score` are the Python interface. They import late, so that the command starts quickly.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from noisymt.errors import InputError

if TYPE_CHECKING:
    from noisymt.experiment.languages import Tokeniser
    from noisymt.metrics.scores import Score
    from noisymt.systems.translate import Translator

__all__ = ["InputError", "load", "score"]


def load(folder: str | Path, device: str = "auto", moses: str | Path | None = None) -> Translator:
    """A trained system. Its `translate(lines)` yields one line for each.

    `device` is auto, cpu or gpu. A Moses system needs `moses`, the folder of an install.
    """
    from noisymt.systems.moses.install import Moses
    from noisymt.systems.translate import Translator

    if device not in ("auto", "cpu", "gpu"):
        raise InputError(f"device: there is no '{device}'; choose from: auto, cpu, gpu.")
    return Translator(Path(folder), device, moses=Moses(folder=Path(moses)) if moses else None)


def score(
    outputs: Iterable[str],
    *references: Iterable[str],
    language: str = "",
    tokeniser: Tokeniser | None = None,
) -> dict[str, Score]:
    """By metric. Each of `references` has a line for every output.

    BLEU's `tokeniser` is by default the one for the target `language`.
    """
    from noisymt.experiment.languages import chosen_tokeniser
    from noisymt.metrics.scores import count_texts, summarise
    from noisymt.text import as_lines

    if not references:
        raise InputError("score: give the references after the outputs.")
    tokeniser = chosen_tokeniser(language, tokeniser)
    texts = {"the output": outputs} | {f"reference {n}": r for n, r in enumerate(references, 1)}
    output, *named = ((name, as_lines(lines, name)) for name, lines in texts.items())
    [counts] = count_texts([output], named, tokeniser)
    return {m: summarise(m, rows, len(references), tokeniser) for m, rows in counts.items()}
