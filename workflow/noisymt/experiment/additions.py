"""The systems that tables declare, such as an ablation's, added before validation."""

from collections.abc import Iterator
from typing import Any

from noisymt.core.errors import InputError
from noisymt.core.settings import mapping
from noisymt.parts import ANALYSES


def _additions(experiment: Any) -> Iterator[tuple[str, str, Any]]:
    """Each system's key, name and settings. A table of the wrong shape is left for validation."""
    systems = mapping(mapping(experiment).get("systems"))
    for table, declared in mapping(mapping(experiment).get("tables")).items():
        if kind := ANALYSES.named_by(declared):
            for key, name, settings in kind.new_systems(declared, systems):
                yield f"tables.{table}.{key}", name, settings


def with_added_systems(experiment: Any, file: str) -> Any:
    systems = mapping(mapping(experiment).get("systems"))
    added: dict[str, Any] = {}
    for key, name, system in _additions(experiment):
        if name in systems or added.setdefault(name, system) != system:
            raise InputError(
                f"{file}: {key}: another system is called '{name}'; give this change another name."
            )
    return experiment | {"systems": systems | added} if added else experiment


def keys_as_written(experiment: Any) -> dict[str, str]:
    """Where the file declares each added system, so that a mistake is blamed on that key."""
    return {f"systems.{name}": key for key, name, _ in _additions(experiment)}
