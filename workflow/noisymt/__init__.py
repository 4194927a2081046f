"""Which translation system survives noisy user text, and why.

`compare`, `load` and `score` are the Python interface. They import late, for a quick command.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from noisymt.core.errors import InputError

if TYPE_CHECKING:
    from noisymt.api.compare import compare
    from noisymt.evaluation.significance import Score
    from noisymt.systems.base import Translator
    from noisymt.text.languages import Tokeniser

__all__ = ["InputError", "compare", "load", "score"]


def __getattr__(name: str) -> object:
    if name != "compare":
        raise AttributeError(f"module 'noisymt' has no attribute '{name}'")
    from noisymt.api.compare import compare

    return compare


def load(
    folder: str | Path,
    device: str = "auto",
    moses: str | Path | None = None,
    allow_calls: bool = False,
) -> Translator:
    """Opens a system's folder. Its `translate(lines)` yields one line for each.

    `device` is auto, cpu or gpu. A Moses system needs `moses`, the folder of an install. A system
    that runs a program or calls an address needs `allow_calls`.
    """
    from noisymt.systems.base import Runtime
    from noisymt.systems.folder import access_to, open_system
    from noisymt.systems.moses.install import Moses

    if device not in ("auto", "cpu", "gpu"):
        raise InputError(f"device: there is no '{device}'; choose from: auto, cpu, gpu.")
    install, access = (
        Moses(folder=Path(moses)) if moses else None,
        access_to(Path(folder), allow_calls),
    )
    return open_system(Path(folder), Runtime(device, install, access))


def score(
    outputs: Iterable[str],
    *references: Iterable[str],
    language: str | None = None,
    tokeniser: Tokeniser | None = None,
    documents: Iterable[str] | None = None,
    as_is: bool = False,
) -> dict[str, Score]:
    """Returns a score for each metric. Each of `references` has a line for every output.

    BLEU's `tokeniser` is by default the one for the target `language`. `documents` names each
    line's document, which intervals then resample whole. `as_is` scores faulty texts too.
    """
    from noisymt.api.score import score_texts
    from noisymt.core.lines import as_lines
    from noisymt.text.languages import chosen_tokeniser

    if not references:
        raise InputError("score: give the references after the outputs.")
    tokeniser = chosen_tokeniser(language, tokeniser)
    texts = {"the output": outputs} | {f"reference {n}": r for n, r in enumerate(references, 1)}
    output, *wanted = (as_lines(lines, name) for name, lines in texts.items())
    [scored] = score_texts([output], wanted, tokeniser, documents, as_is)
    return scored.scores
