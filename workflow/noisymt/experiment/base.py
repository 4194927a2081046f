"""What all parts of the schema share."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

# Names become file names and Snakemake wildcards.
NAME_PATTERN = "[A-Za-z0-9][A-Za-z0-9_-]*"
Name = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    def as_json(self, *only: str) -> str:
        """Leaves out defaults, so that a new optional key does not make finished work stale."""
        return self.model_dump_json(exclude_defaults=True, include=set(only) or None)
