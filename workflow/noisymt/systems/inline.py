"""A system that a command line gives by its keys, with no experiment around it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from noisymt.core import extras
from noisymt.core.errors import InputError
from noisymt.core.layout import MANIFEST
from noisymt.core.settings import Settings
from noisymt.core.validation import parse_yaml, validate
from noisymt.parts import KINDS
from noisymt.systems.folder import write_manifest
from noisymt.systems.lines.settings import LineSystem
from noisymt.text.language_names import error_in
from noisymt.text.languages import Languages


class Inline(Settings):
    system: Annotated[LineSystem, KINDS]


def is_inline(argument: str) -> bool:
    return argument.startswith("{") and "kind" in argument and ":" in argument


@contextmanager
def folder_of(argument: str, languages: list[str] | None) -> Iterator[Path]:
    """The folder that `argument` names, or a temporary one for the system that it declares."""
    if not is_inline(argument):
        if languages:
            raise InputError(f"--languages: {argument} has its own, so leave this out.")
        yield Path(argument)
        return
    system = validate(Inline, {"system": parse_yaml(argument, "the system")}, "").system
    for key, sort, _ in system.mentions():
        raise InputError(f"system.{key}: only an experiment can name a {sort}.")
    if system.has_seeds():
        raise InputError("system.samples: only an experiment has seeds, so leave this out.")
    if not languages:
        raise InputError("--languages: give the system's source and target, as in `en de`.")
    for error in filter(None, [*map(error_in, languages), *system.standalone_errors("system")]):
        raise InputError(error)
    extras.require(system.extra, "the system")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, Path(system.engine_name()).name.strip(".") or "system")
        system.fetch(folder)
        pair = Languages(source=languages[0], target=languages[1])
        write_manifest(system, pair, [*folder.glob("*")], folder / MANIFEST)
        yield folder
