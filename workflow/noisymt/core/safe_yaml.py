"""Parsing YAML within limits, as a few aliases can stand for billions of values."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.nodes import Node
from ruamel.yaml.scanner import Scanner

from noisymt.core.errors import InputError

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 50


class Merged(dict[Any, Any]):
    """A mapping that has YAML's merge key."""

    inherited: dict[Any, Any]  # All that `<<` brings, even where the mapping's own keys replace it.


class _Constructor(SafeConstructor):
    def construct_keys(self, node: Any) -> Iterator[dict[Any, Any]]:
        self.flatten_mapping(node)
        keys: Any = Merged() if node.merge else {}
        yield keys
        keys.update(self.construct_mapping(node))
        if node.merge:
            keys.inherited = {
                self.construct_object(key): self.construct_object(value)
                for key, value in node.merge
            }


_Constructor.add_constructor("tag:yaml.org,2002:map", _Constructor.construct_keys)


class _Scanner(Scanner):
    def fetch_flow_collection_start(self, *arguments: Any, **options: Any) -> None:
        """It looks far ahead, at a cost that grows with the square of the open brackets."""
        if self.flow_level > MAX_DEPTH:
            raise RecursionError
        super().fetch_flow_collection_start(*arguments, **options)


def load(text: str, name: str) -> Any:
    require_short(len(text), name)
    yaml = YAML(typ="safe", pure=True)
    yaml.Scanner, yaml.Constructor = _Scanner, _Constructor
    try:
        root = yaml.compose(text)  # An alias is still a mere reference, and nothing is merged.
    except RecursionError:
        raise _too_deep(name) from None
    require_small(root, f"{name}, with its aliases written out")
    return root and yaml.constructor.construct_document(root)


def require_small(root: Any, name: str) -> None:
    """Takes nodes or plain data. A part that is used in many places counts once for each."""
    level, size = [root], 0
    for _ in range(MAX_DEPTH):
        values = [part.value if isinstance(part, Node) else part for part in level]
        size += sum(len(value) for value in values if isinstance(value, str | list | dict))
        require_short(size, name)
        if not (level := [part for value in values for part in _parts(value)]):
            return
    raise _too_deep(name)


def _parts(value: Any) -> Any:
    if isinstance(value, dict):
        return chain(*value.items())
    if not isinstance(value, list):
        return ()
    # A mapping's node has a list of pairs.
    return chain(*value) if value and isinstance(value[0], tuple) else value


def require_short(characters: int, name: str) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"{name}: longer than the limit of {MAX_CHARACTERS:,} characters.")


def _too_deep(name: str) -> InputError:
    return InputError(f"{name}: nested deeper than the limit of {MAX_DEPTH} levels.")
