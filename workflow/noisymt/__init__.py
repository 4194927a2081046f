"""Which translation system survives noisy user text, and why.

The names in `__all__` are the Python interface. They import late, for a quick command.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from noisymt.core.errors import InputError

if TYPE_CHECKING:
    from noisymt.api.add_noise import add_noise
    from noisymt.api.compare import compare
    from noisymt.api.score_normalisers import score_normalisers
    from noisymt.evaluation.significance import Score
    from noisymt.systems.base import Translator
    from noisymt.text.languages import Tokeniser

__all__ = ["InputError", "add_noise", "compare", "load", "score", "score_normalisers"]


def __getattr__(name: str) -> object:
    if name not in ("add_noise", "compare", "score_normalisers"):
        raise AttributeError(f"module 'noisymt' has no attribute '{name}'")
    return getattr(import_module(f"noisymt.api.{name}"), name)


def load(
    folder: str | Path | Mapping[str, Any],
    device: str = "auto",
    moses: str | Path | None = None,
    allow_calls: bool = False,
    languages: Sequence[str] | None = None,
) -> Translator:
    """Opens a system's folder, or a normaliser's. Its `translate(lines)` yields one line for each.

    `device` is auto, cpu or gpu. A Moses system needs `moses`, the folder of an install. A system
    that runs a program or calls an address needs `allow_calls`. In place of a folder, give a
    system's keys, with its source and target `languages`.
    """
    from noisymt.api.declared import open_declared
    from noisymt.core.extras import require
    from noisymt.systems.base import Runtime
    from noisymt.systems.folder import access_to, open_system
    from noisymt.systems.moses.install import Moses
    from noisymt.systems.normaliser import DESCRIPTION, Normalising

    if device not in ("auto", "cpu", "gpu"):
        raise InputError(f"device: there is no '{device}'; choose from: auto, cpu, gpu.")
    if isinstance(folder, Mapping):
        return open_declared(folder, languages, device)
    if languages:
        raise InputError(f"languages: {folder} has its own, so leave this out.")
    if Path(folder, DESCRIPTION).is_file():
        require("learning", str(folder))
        return Normalising(Path(folder))
    install = Moses(folder=Path(moses)) if moses else None
    return open_system(Path(folder), Runtime(device, install, access_to(Path(folder), allow_calls)))


def score(
    outputs: Iterable[str],
    *references: Iterable[str],
    language: str | None = None,
    tokeniser: Tokeniser | None = None,
    documents: Iterable[str] | None = None,
    as_is: bool = False,
    metrics: str | Iterable[str] = (),
) -> dict[str, Score]:
    """Returns a score for each metric. Each of `references` has a line for every output.

    BLEU's `tokeniser` is by default the one for the target `language`. `documents` names each
    line's document, which intervals then resample whole. `as_is` scores faulty texts too.
    `metrics` adds `ter` or `chrf++`.
    """
    from noisymt.api.score import score_texts
    from noisymt.core.lines import as_lines
    from noisymt.text.languages import chosen_tokeniser

    if not references:
        raise InputError("score: give the references after the outputs.")
    texts = {"the output": outputs} | {f"reference {n}": r for n, r in enumerate(references, 1)}
    output, *wanted = (as_lines(lines, name) for name, lines in texts.items())
    further = [metrics] if isinstance(metrics, str) else list(metrics)
    [scored] = score_texts([output], wanted, tokeniser, documents, as_is, further, language)
    return scored.scores
