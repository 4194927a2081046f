"""What all settings share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

# Names become file names and Snakemake wildcards.
NAME_PATTERN = "[A-Za-z0-9][A-Za-z0-9_-]*"
Name = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]
Share = Annotated[float, Field(ge=0, lt=1)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    def as_json(self, *only: str) -> str:
        """Leaves out defaults, so that a new optional key does not make finished work stale."""
        return self.model_dump_json(exclude_defaults=True, include=set(only) or None)


class Mention(NamedTuple):
    """A key whose value names other things of the experiment, which must all be declared."""

    key: str
    sort: str  # As a message calls it, such as "corpus" or "test or subset".
    names: Iterable[str]


def mapping(value: Any) -> dict[str, Any]:
    """The keys of YAML that has not been validated yet, or none if it has another shape."""
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def merged(defaults: Any, given: Any) -> Any:
    """Lays `given` over `defaults`, key by key, at every depth."""
    if not (isinstance(defaults, dict) and isinstance(given, dict)):
        return given
    return defaults | {key: merged(defaults.get(key), value) for key, value in given.items()}
