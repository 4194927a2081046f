"""A vocabulary as an experiment declares it, and the columns that a system splits into pieces."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from noisymt.core.settings import Name, Names, Settings
from noisymt.corpora.settings import Column, source_column

Direction = Literal["forward", "reverse"]
Side = Literal["source", "target", "denoised"]


class Vocabulary(Settings):
    corpus: Annotated[Name, Names("corpus")]
    """The corpus to learn from. One model is learnt for all its columns, from at most 5 million
    lines.
    """
    size: PositiveInt
    """How many pieces to learn."""
    exact: bool = True
    """With `false`, a corpus too small for `size` gets fewer pieces."""
    character_coverage: float = Field(default=0.9995, ge=0.98, le=1)
    """The rarest characters beyond this share are unknown."""
    min_count: PositiveInt = 1
    """A piece seen fewer times in the corpus is unknown."""


class Sides(Settings):
    """How a system sees a corpus."""

    direction: Direction = "forward"
    column: Literal["clean", "noisy"] | None = None
    tag: Name | None = None
    denoised: bool = False

    def columns(self, available: Collection[Column]) -> dict[Side, Column]:
        """The column for what it reads, and for each thing that it writes."""
        ours = self.column if self.column and self.column in available else source_column(available)
        if self.direction == "reverse":
            return {"source": "target", "target": ours}
        pair: dict[Side, Column] = {"source": ours, "target": "target"}
        return {**pair, "denoised": "clean"} if self.denoised else pair
