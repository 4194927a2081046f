"""What a system takes from its parent or the command line, filled in before validation."""

from typing import Any

from noisymt.errors import InputError, suggest

# The parent's weights have no meaning under other values of these.
FIXED = ("kind", "vocabulary", "model", "direction")
_DEFAULTS = (*FIXED, "max_pieces", "tag")
_TRAINING_DEFAULTS = ("batch_tokens", "label_smoothing", "denoising_weight")


def with_inherited_keys(experiment: Any, file: str) -> Any:
    """A part of the wrong shape is left as it is, for validation to report."""
    systems = _mapping(_mapping(experiment).get("systems"))

    def complete(name: str, children: list[str]) -> Any:
        own = systems[name]
        if _mapping(own).get("parent") is None:
            return own
        key, parent_name = f"{file}: systems.{name}", str(own["parent"])
        if parent_name not in systems:
            near = suggest(parent_name, systems)
            raise InputError(f"{key}.parent: there is no system '{parent_name}'; {near}")
        if name in children:
            cycle = " needs ".join([*children[children.index(name) :], name])
            raise InputError(f"{key}: it depends on itself ({cycle}).")
        parent = _mapping(complete(parent_name, [*children, name]))
        if parent.get("kind") in ("phrase-based", "pretrained", "translations"):
            raise InputError(f"{key}.parent: a {parent['kind']} system cannot be fine-tuned.")
        defaults = {
            "training": _only(_TRAINING_DEFAULTS, parent.get("training"))
            | {"schedule": "constant"},
            "decoding": _mapping(parent.get("decoding")),
        }
        merged = {
            part: inherited | given
            for part, inherited in defaults.items()
            if isinstance(given := own.get(part, {}), dict)
        }
        return _only(_DEFAULTS, parent) | own | merged

    if not systems:
        return experiment
    return experiment | {"systems": {name: complete(name, []) for name in systems}}


def with_engine(experiment: Any, engine: str | None) -> Any:
    systems = _mapping(_mapping(experiment).get("systems"))
    switched = {
        name: system | {"engine": engine}
        for name, system in systems.items()
        if engine and _mapping(system).get("kind") == "phrase-based"
    }
    return experiment | {"systems": systems | switched} if switched else experiment


def _mapping(value: Any) -> dict[str, Any]:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def _only(keys: tuple[str, ...], settings: Any) -> dict[str, Any]:
    return {key: value for key, value in _mapping(settings).items() if key in keys}
