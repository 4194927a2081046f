"""The settings of every kind that translates pieces."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, PositiveInt

from noisymt.core import layout
from noisymt.core.settings import Name, Names
from noisymt.robust.settings import NoiseOptions
from noisymt.subwords.settings import Sides
from noisymt.systems.base import Runnable, Runtime, Translator

if TYPE_CHECKING:
    from noisymt.experiment.study import Study


class Decoding(NoiseOptions):
    beam: PositiveInt = 5
    """The search's width."""
    cut_at: int | None = Field(default=None, ge=5)
    """A line of more pieces is translated in parts, as one over `max_pieces` always is."""

    if TYPE_CHECKING:
        unknowns: str  # Each kind has its own choices.


class PieceSystem(Runnable):
    filters_its_data = True
    replaced_rules: ClassVar[tuple[str, ...]] = ("translate_lines", "write_manifest")
    side_texts: ClassVar[tuple[str, ...]] = (layout.WITH_UNKNOWNS,)
    first_batches: ClassVar[tuple[int, ...]] = ()  # Sizes of the batches before full ones.
    aligner_pairs: ClassVar[int] = 50_000  # Enough to place unknowns.

    max_pieces: int = Field(default=70, ge=10, le=190)  # Thot returns nothing above 200 tokens.
    """A longer line is cut in parts. Training keeps rows of 1 to this many in every column."""
    decoding: Decoding
    """How to translate. A change here retrains nothing."""
    train: Annotated[Name, Names("corpus")]
    """The corpus to train on."""
    dev: Annotated[Name, Names("corpus")]
    """The corpus to tune or to stop early on."""
    vocabulary: Annotated[Name, Names("vocabulary")]
    """The vocabulary that splits its text into pieces."""
    column: Literal["clean", "noisy"] | None = None
    """The source column to train on. By default `noisy`, if there is one."""

    @abstractmethod
    def decoder(self) -> str:
        """MODULE:CLASS under systems/, imported late. Its `decode` turns pieces into Segments."""

    def open(self, folder: Path, runtime: Runtime) -> Translator:
        from noisymt.systems.pieces.translator import PieceTranslator

        decoder = resolve_name(f"noisymt.systems.{self.decoder()}")
        return PieceTranslator(folder, self, decoder(folder, self, runtime))

    def adjusted(self, folder: Path, tag: str | None, beam: int | None) -> Self:
        decoding = self.decoding.model_copy(update={"beam": beam or self.decoding.beam})
        return super().adjusted(folder, tag, None).model_copy(update={"decoding": decoding})

    def data_is_known(self) -> bool:
        return True

    def unknowns_way(self) -> str:
        return self.decoding.unknowns

    def piece_limit(self) -> int:
        """The most pieces that are translated as one part."""
        return min(self.max_pieces, self.decoding.cut_at or self.max_pieces)

    def lines_at_once(self) -> int:
        return 10_000

    @property
    def sides(self) -> Sides:
        return Sides(direction=self.direction, column=self.column)

    def rule_files(self) -> list[str]:
        return ["pieces/decoding", "pieces/training"]

    def contents(self) -> list[str]:
        lexicon = [layout.LEXICON] if self.decoding.is_shielded else []
        return [layout.VOCABULARY, layout.ALIGNER, layout.MODEL, *lexicon]

    def validation_errors(self, key: str, study: "Study") -> Iterator[str]:
        if self.column and self.column not in study.columns(self.train):
            yield f"{key}.column: '{self.train}' has no `{self.column}` column."

    def recipe(self) -> str:
        return self.model_dump_json(exclude={"decoding", "normaliser", "shards"})

    def aligner_recipe(self) -> str:
        data = self.as_json("train", "vocabulary", "max_pieces", "augment")
        return f"{data} {self.sides.as_json()} {self.aligner_pairs}"
