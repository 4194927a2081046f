"""The systems that an ablation table declares, added before validation."""

from collections.abc import Iterator
from typing import Any

from noisymt.errors import InputError
from noisymt.experiment.base import mapping, merged


def _ablations(experiment: Any) -> Iterator[tuple[str, str, Any]]:
    """Each one's key, name and settings. A part of the wrong shape is left for validation."""
    systems = mapping(mapping(experiment).get("systems"))
    for name, table in mapping(mapping(experiment).get("tables")).items():
        if (whole := str(mapping(table).get("system"))) in systems:
            for change, settings in mapping(table.get("changes")).items():
                key = f"tables.{name}.changes.{change}"
                yield key, f"{whole}-{change}", merged(systems[whole], settings)


def with_ablations(experiment: Any, file: str) -> Any:
    systems = mapping(mapping(experiment).get("systems"))
    added: dict[str, Any] = {}
    for key, name, system in _ablations(experiment):
        if name in systems or added.setdefault(name, system) != system:
            raise InputError(
                f"{file}: {key}: another system is called '{name}'; give this change another name."
            )
    return experiment | {"systems": systems | added} if added else experiment


def keys_as_written(experiment: Any) -> dict[str, str]:
    """So that a mistake in a change is not blamed on a system that the file does not have."""
    return {f"systems.{name}": key for key, name, _ in _ablations(experiment)}
