"""The command that makes a page again, written so that it is safe to paste."""

import inspect
import os
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints


class Command(NamedTuple):
    text: str
    in_memory: Sequence[str] = ()  # The variables of a call in Python, which stand for its texts.


def shell_command(arguments: Iterable[str]) -> Command:
    """`arguments` follow `noisymt`."""
    seed = os.environ.get("SACREBLEU_SEED")
    variables = [f"SACREBLEU_SEED={_quoted(seed)}"] if seed else []
    return Command(" ".join([*variables, "noisymt", *map(_quoted, arguments)]))


def _quoted(word: str) -> str:
    """A terminal would act on a control character even between quotes, so it is given by number."""
    if word.isprintable():
        return shlex.quote(word)
    characters = (
        c if c.isprintable() and c not in "\\'" else "".join(f"\\x{b:02x}" for b in os.fsencode(c))
        for c in word
    )
    return f"$'{''.join(characters)}'"


def python_call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Command:
    """A text or a function is written as a variable, as a page must not quote a blind test."""
    written, in_memory, kinds = [], [], get_type_hints(function)
    for name, parameter in inspect.signature(function).parameters.items():
        value, default = arguments[name], parameter.default
        if type(value) is type(default) and value == default:
            continue
        takes_lines = {Path, Iterable[str]} <= set(get_args(kinds[name]))
        if (literal := _literal(value, may_be_lines=takes_lines)) is None:
            in_memory.append(name)
        written.append(f"    {name}={literal or name},")
    start = ["import noisymt"]
    if seed := os.environ.get("SACREBLEU_SEED"):
        start = ["import os", *start, f"os.environ['SACREBLEU_SEED'] = {seed!r}"]
    return Command("\n".join([*start, f"noisymt.{function.__name__}(", *written, ")"]), in_memory)


def _literal(value: Any, may_be_lines: bool) -> str | None:
    if isinstance(value, Path | str):
        return repr(str(value))
    if value is None or type(value) in (bool, int, float, range, slice):
        return repr(value)
    if isinstance(value, dict):
        items = {str(key): _literal(item, may_be_lines=True) for key, item in value.items()}
        pairs = ", ".join(f"{key!r}: {item}" for key, item in items.items())
        return f"{{{pairs}}}" if all(items.values()) else None
    if isinstance(value, list | tuple | set):
        if may_be_lines and not all(isinstance(item, Path) for item in value):
            return None
        parts = [_literal(item, may_be_lines=True) or "" for item in value]
        return f"[{', '.join(parts)}]" if all(parts) else None
    return None
