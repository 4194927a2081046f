"""What all settings share."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

# Names become file names and Snakemake wildcards.
NAME_PATTERN = "[A-Za-z0-9][A-Za-z0-9_-]*"
Name = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]
SystemName = Annotated[str, StringConstraints(pattern=rf"^{NAME_PATTERN}(\.{NAME_PATTERN})*$")]
Share = Annotated[float, Field(ge=0, lt=1)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"this is not a regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


class Names(NamedTuple):
    """Marks a key whose value names other things of the experiment, which must be declared."""

    sort: str  # As a message calls it, such as "corpus" or "test or subset".


Mention = tuple[str, str, str]  # A key, a sort of thing, and the name that the key gives.


class Settings(BaseModel):
    # Validators are built on first use, so a kind of system may import the study that lists it.
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True
    )

    def as_json(self, *only: str) -> str:
        """With its defaults filled in, so that a changed default counts as a change."""
        return self.model_dump_json(include=set(only) or None)

    def mentions(self, key: str = "") -> Iterator[Mention]:
        """Every name that its keys give, at any depth."""
        for name, field in type(self).model_fields.items():
            if not (value := getattr(self, name)):
                continue
            at = f"{key}.{name}".lstrip(".")
            items = value if isinstance(value, list | dict) else [value]
            for sort in (mark.sort for mark in field.metadata if isinstance(mark, Names)):
                yield from ((at, sort, item) for item in items)
            if isinstance(items, dict):
                inner = [(f"{at}.{entry}", item) for entry, item in items.items()]
            else:
                inner = [(at, item) for item in items]
            for inner_key, item in inner:
                if isinstance(item, Settings):
                    yield from item.mentions(inner_key)

    def named(self, sort: str) -> list[str]:
        return sorted({name for _, named_sort, name in self.mentions() if named_sort == sort})


def mapping(value: Any) -> dict[str, Any]:
    """The keys of YAML that has not been validated yet, or none if it has another shape."""
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def merged(defaults: Any, given: Any) -> Any:
    """Lays `given` over `defaults`, key by key, at every depth."""
    if not (isinstance(defaults, dict) and isinstance(given, dict)):
        return given
    return defaults | {key: merged(defaults.get(key), value) for key, value in given.items()}
