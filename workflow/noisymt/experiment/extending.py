"""`extends`: a file laid over another file, and a system laid over another system."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from noisymt.core.errors import InputError, suggest
from noisymt.core.paths import shipped
from noisymt.core.safe_yaml import MAX_DEPTH, require_small
from noisymt.core.settings import mapping
from noisymt.core.validation import read_yaml
from noisymt.parts import KINDS, Parts


class Layer(NamedTuple):
    file: Path
    declared: Any


def as_input(path: Path) -> Path:
    """One spelling, and a relative one where it can be: a moved checkout keeps its input paths."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def read_layers(file: Path) -> list[Layer]:
    """The file, the one that it extends, and so on."""
    layers, ours = [Layer(file, read_yaml(file))], shipped("experiments")
    while (name := mapping(layers[-1].declared).get("extends")) is not None:
        key = f"{layers[-1].file}: extends"
        if not isinstance(name, str):
            raise InputError(f"{key}: give one shipped experiment's name, or one file's path.")
        base = as_input(ours.get(name, layers[-1].file.parent / Path(name).expanduser()))
        if not base.is_file():
            raise InputError(
                f"{key}: there is no file {base}, and no shipped experiment '{name}'; "
                + suggest(name, ours)
            )
        if any(base.samefile(layer.file) for layer in layers):
            cycle = " extends ".join([*(str(layer.file) for layer in layers), str(base)])
            raise InputError(f"{key}: a file may not extend itself ({cycle}).")
        require_short_chain(layers, key)
        layers.append(Layer(base, read_yaml(base)))
        require_small([layer.declared for layer in layers], f"{file}, with all that it extends")
    return layers


def require_short_chain(chain: Sized, key: str) -> None:
    if len(chain) >= MAX_DEPTH:
        raise InputError(f"{key}: the chain is longer than the limit of {MAX_DEPTH} steps.")


def file_giving(layers: Iterable[Layer], keys: Sequence[str]) -> Path | None:
    """The file whose value for this nested key prevails."""
    for file, declared in layers:
        for key in keys:
            declared = mapping(declared).get(key)
        if declared is not None:
            return file
    return None


def with_derived_systems(systems: dict[str, Any], file: str) -> dict[str, Any]:
    """A part of the wrong shape is left as it is, for validation to report."""

    def complete(name: str, derived: list[str]) -> Any:
        given, key = mapping(systems[name]), f"{file}: systems.{name}.extends"
        if (base := given.pop("extends", None)) is None:
            return systems[name]
        if isinstance(base, list | dict):
            raise InputError(f"{key}: give the name of one system.")
        if (base := str(base)) not in systems:
            others = [other for other in systems if other != name]
            raise InputError(f"{key}: there is no system '{base}'; {suggest(base, others)}")
        if name in derived:
            cycle = " extends ".join([*derived[derived.index(name) :], name])
            raise InputError(f"{key}: a system may not extend itself ({cycle}).")
        require_short_chain(derived, key)
        return laid_over(complete(base, [*derived, name]), given, KINDS.classes())

    return {name: complete(name, []) for name in systems}


def laid_over(base: Any, given: Any, types: list[Any]) -> Any:
    """Merges keys at every depth. `types` are those that the value may have once validated.

    `null` drops an inherited key. But where it is a valid value it stays, because a size or a
    parent would otherwise fill that key again.
    """
    if not (isinstance(base, dict) and isinstance(given, dict)):
        return given
    whole = mapping(base)
    for key, value in mapping(given).items():
        inner = list(_types_under(key, types))
        if value is None and key in whole and NoneType not in inner and Any not in inner:
            del whole[key]
        else:
            whole[key] = laid_over(whole.get(key), value, inner)
    return whole


def _types_under(key: str, types: list[Any]) -> Iterator[Any]:
    for outer in types:
        if outer is Any:
            yield Any
        elif get_origin(outer) is dict:
            yield from _alternatives(get_args(outer)[1])
        elif isinstance(outer, type) and issubclass(outer, BaseModel) and key in outer.model_fields:
            yield from _alternatives(outer.model_fields[key].annotation)


def _alternatives(annotation: Any) -> list[Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated and isinstance(arguments[1], Parts):
        return arguments[1].classes()
    if origin is Annotated:
        return _alternatives(arguments[0])
    if origin in (Union, UnionType):
        return [one for argument in arguments for one in _alternatives(argument)]
    return [annotation]
