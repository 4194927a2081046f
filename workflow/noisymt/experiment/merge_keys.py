"""YAML's `<<` replaces a nested mapping whole, so a system can lose keys that it seems to keep."""

from collections.abc import Iterator
from typing import Any

from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.core.safe_yaml import Merged
from noisymt.core.settings import mapping
from noisymt.experiment.extending import Layer

_TASK = "decoding.prefix"  # Without it, a model such as T5 is not asked to translate.


def check_merge_keys(layers: list[Layer], systems: dict[str, Any]) -> None:
    """`systems` have been derived. `<<` keeps its meaning, so a loss is told and never undone."""
    for file, declared in layers:
        for name, written in mapping(mapping(declared).get("systems")).items():
            if not (isinstance(written, Merged) and name in systems):
                continue
            lost = list(_lost_keys(written, mapping(systems[name])))
            place = f"{file}: systems.{name}: `<<` does not merge nested keys"
            advice = "write `extends: SYSTEM` in place of `<<`"
            if _TASK in lost and written.get("model") == written.inherited.get("model"):
                raise InputError(
                    f"{place}, so the model would lose its {_TASK}; {advice}, or give "
                    '`prefix: ""` if it should have none.'
                )
            if lost:
                logger.warning(
                    "%s, so it lacks %s; to keep that, %s.", place, ", ".join(lost), advice
                )


def _lost_keys(written: Merged, system: dict[str, Any]) -> Iterator[str]:
    """An empty mapping is plainly meant to clear its keys, and loses none."""
    for outer, inherited in mapping(written.inherited).items():
        if mapping(written.get(outer)):
            kept = mapping(system.get(outer))
            yield from (f"{outer}.{key}" for key in mapping(inherited) if key not in kept)
