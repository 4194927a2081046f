"""The seeds of a program or a server that samples its answers."""

from typing import Any, Self

from pydantic import field_validator
from pydantic.json_schema import SkipJsonSchema

from noisymt.systems.base import Seed
from noisymt.systems.lines.settings import LineSystem


class MaySample(LineSystem):
    samples: bool | None = None
    """Says that it answers at random, so that it is asked once for each of the `seeds`."""
    seed: SkipJsonSchema[Seed | None] = None  # Loading an experiment sets it, if it samples.

    @field_validator("seed", mode="before")
    @classmethod
    def _is_not_the_users(cls, given: Any) -> Any:
        if isinstance(given, int | str):
            raise ValueError("give `samples: true` here, and `seed` at the top of an experiment")
        return given

    def has_seeds(self) -> bool:
        return bool(self.samples)

    def with_seed(self, seed: Seed) -> Self:
        return self.model_copy(update={"seed": seed}) if self.samples else self
