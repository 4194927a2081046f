"""What a system takes from its parent or the command line, filled in before validation."""

from typing import Any

from noisymt.core.errors import InputError, suggest
from noisymt.core.settings import mapping, merged
from noisymt.experiment.extending import require_short_chain
from noisymt.parts import KINDS
from noisymt.systems.neural.settings import FIXED_BY_PARENT

_DEFAULTS = (*FIXED_BY_PARENT, "max_pieces", "tag", "augment", "normaliser")
_TRAINING_DEFAULTS = ("batch_tokens", "label_smoothing", "denoising_weight", "joined", "rivals")


def with_inherited_keys(systems: dict[str, Any], file: str) -> dict[str, Any]:
    """A part of the wrong shape is left as it is, for validation to report."""

    def complete(name: str, children: list[str]) -> Any:
        given = systems[name]
        if mapping(given).get("parent") is None:
            return given
        key, parent_name = f"{file}: systems.{name}", str(given["parent"])
        if parent_name not in systems:
            near = suggest(parent_name, systems)
            raise InputError(f"{key}.parent: there is no system '{parent_name}'; {near}")
        if name in children:
            cycle = " needs ".join([*children[children.index(name) :], name])
            raise InputError(f"{key}: it depends on itself ({cycle}).")
        require_short_chain(children, f"{key}.parent")
        parent = mapping(complete(parent_name, [*children, name]))
        if (kind := KINDS.named_by(parent)) and "parent" not in kind.model_fields:
            raise InputError(f"{key}.parent: a {parent['kind']} system cannot be fine-tuned.")
        defaults = _only(_DEFAULTS, parent) | {
            "training": _only(_TRAINING_DEFAULTS, parent.get("training"))
            | {"schedule": "constant"},
            "decoding": mapping(parent.get("decoding")),
        }
        return merged(defaults, given)

    return {name: complete(name, []) for name in systems}


def with_engine(systems: dict[str, Any], engine: str | None) -> dict[str, Any]:
    switched = {
        name: system | {"engine": engine}
        for name, system in systems.items()
        if engine and (kind := KINDS.named_by(system)) and "engine" in kind.model_fields
    }
    return systems | switched


def _only(keys: tuple[str, ...], settings: Any) -> dict[str, Any]:
    return {key: value for key, value in mapping(settings).items() if key in keys}
