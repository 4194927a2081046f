"""A model that others trained, as a kind of system. neural/pretrained runs it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import field_validator, model_validator

from noisymt import layout
from noisymt.settings import Name, Names, Settings, UserPath
from noisymt.study import Study
from noisymt.systems.pieces.settings import Decoding, PieceSystem


class PretrainedModel(Settings):
    name: str | None = None
    """A sequence-to-sequence model on the Hugging Face Hub."""
    revision: str = "main"
    """The model's branch on the Hub, or a commit to pin it."""
    folder: UserPath | None = None
    """In place of `name`: a model saved by `transformers`, relative to the experiment file."""
    archive: Annotated[Name | None, Names("source")] = None
    """In place of `name`: the source that holds a fairseq model."""
    trusted: bool = False
    """Needed for an archive, as opening its checkpoint can run code."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if sum(map(bool, (self.name, self.folder, self.archive))) != 1:
            raise ValueError("give exactly one of `name`, `folder` and `archive`")
        if self.archive and not self.trusted:
            raise ValueError(
                "opening a fairseq checkpoint can run code; add `trusted: true` if you trust it"
            )
        return self


class PretrainedDecoding(Decoding):
    unknowns: Literal["drop"] = "drop"
    """Unknown tokens are dropped and counted."""
    prefix: str = ""
    """Text to put before each line, such as T5's instruction."""
    copy_rare: Literal[0] = 0
    """Copying rare words needs the training text, which a pretrained system lacks."""
    repair: Literal[False] = False
    """Repair needs the training text, which a pretrained system lacks."""

    @field_validator("copy_rare", "repair", mode="before")
    @classmethod
    def _needs_no_lexicon(cls, given: Any) -> Any:
        if given:
            raise ValueError("it draws on the training text, which a pretrained system lacks")
        return given


class Pretrained(PieceSystem):
    extra, uses_gpu = "pretrained", True

    kind: Literal["pretrained"]
    """A model that others trained. `max_pieces` counts words here."""
    model: PretrainedModel
    """Where the model is."""
    decoding: PretrainedDecoding = PretrainedDecoding()

    def _format(self) -> str:
        return "archive" if self.model.archive else "huggingface"

    def decoder(self) -> str:
        return f"neural.pretrained.{self._format()}:Decoder"

    def engine_name(self) -> str:
        return "fairseq, pretrained" if self.model.archive else self.model.name or "Hugging Face"

    def rule_files(self) -> list[str]:
        fairseq = ["neural/install"] if self.model.archive else []
        return [*super().rule_files(), *fairseq, f"neural/pretrained/{self._format()}"]

    def contents(self) -> list[str]:
        return [layout.MODEL]

    def mistakes(self, key: str, study: Study) -> Iterator[str]:
        if self.model.folder and not (config := self.model.folder / "config.json").is_file():
            yield f"{key}.model.folder: there is no file {config}."

    def with_paths_from(self, folder: Path | None) -> Self:
        if not (own := self.model.folder):
            return self
        model = self.model.model_copy(update={"folder": folder / own if folder else Path(own.name)})
        return self.model_copy(update={"model": model})

    def own_files(self) -> list[Path]:
        folder = self.model.folder
        return sorted(file for file in folder.iterdir() if file.is_file()) if folder else []
