"""The systems that an ablation table declares, added before validation."""

from typing import Any

from noisymt.errors import InputError
from noisymt.experiment.base import mapping, merged


def with_ablations(experiment: Any, file: str) -> Any:
    """Each is named SYSTEM-CHANGE. A part of the wrong shape is left for validation to report."""
    systems = mapping(mapping(experiment).get("systems"))
    added: dict[str, Any] = {}
    for name, table in mapping(mapping(experiment).get("tables")).items():
        if (whole := str(mapping(table).get("system"))) not in systems:
            continue
        for change, settings in mapping(table.get("changes")).items():
            system = merged(systems[whole], settings)
            if (new := f"{whole}-{change}") in systems or added.setdefault(new, system) != system:
                raise InputError(
                    f"{file}: tables.{name}.changes.{change}: another system is called '{new}'; "
                    "give this change another name."
                )
    return experiment | {"systems": systems | added} if added else experiment
