"""A model that others trained, as a kind of system. neural/pretrained runs it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt

from noisymt.core import layout
from noisymt.core.lines import read_lines
from noisymt.core.stages import REVISIONS
from noisymt.systems.lines.prompts import Prompted
from noisymt.systems.lines.settings import LineDecoding
from noisymt.systems.neural.pretrained.settings import REVISION, PretrainedModel


class PretrainedDecoding(LineDecoding):
    beam: PositiveInt | None = None
    """The search's width. By default it is 5, and 1 for a chat model."""
    unknowns: Literal["drop"] = "drop"
    """Unknown tokens are dropped."""
    prefix: str = ""
    """Text to put before each line, such as T5's instruction."""
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    """`auto` is float32, but a chat model's own on a GPU. `bfloat16` halves a Hugging Face model's
    memory. `int8` is for a sequence-to-sequence model on a processor.
    """
    repetition_penalty: PositiveFloat = 1.0
    """Above 1, a Hugging Face model is less likely to write a token that it has written before.
    The model's own penalty is never used.
    """


class Pretrained(Prompted):
    extra, uses_gpu = "pretrained", True
    path_key = ("model", "folder")

    kind: Literal["pretrained"]
    """A model that others trained."""
    model: PretrainedModel
    """Where the model is."""
    max_pieces: int = Field(default=70, ge=10)
    """A line of more words is translated sentence by sentence, as is one that the model has no
    room for.
    """
    decoding: PretrainedDecoding = PretrainedDecoding()
    """How to translate, and the options against noise."""

    def backend(self) -> str:
        if self.model.archive:
            return "neural.pretrained.archive:Archive"
        return "neural.pretrained.huggingface:HuggingFace"

    def fetch(self, folder: Path) -> None:
        from noisymt.systems.neural.pretrained.hub import fetch

        fetch(self.model, self.model.folder, folder / layout.MODEL)

    def adjusted(self, folder: Path, tag: str | None, beam: int | None) -> Self:
        decoding = self.decoding.model_copy(update={"beam": beam or self.decoding.beam})
        return super().adjusted(folder, tag, None).model_copy(update={"decoding": decoding})

    def identity(self, files: dict[str, str]) -> list[object]:
        """All that shapes an answer, apart from the languages. `files` are its manifest's."""
        weights = [checksum for name, checksum in files.items() if name.startswith(layout.MODEL)]
        asking = self.as_json("prompt", "instructions", "examples")
        searching = ["beam", "prefix", "precision"]
        if self.decoding.repetition_penalty != 1:
            searching.append("repetition_penalty")
        return [weights, asking, self.decoding.as_json(*searching), REVISIONS["ask"]]

    def most_words(self) -> int:
        return min(self.max_pieces, self.decoding.cut_at or self.max_pieces)

    def most_threads(self) -> int:
        """Its jobs take turns, so each needs several cores to keep them busy."""
        return 1 if self.model.archive else 8

    def batch_size(self) -> int:
        return 10_000

    def downloads(self) -> list[str]:
        if not self.model.name:
            return []
        return [f"the model {self.model.name}, from the Hugging Face Hub"]

    def revision(self, folder: Path) -> str:
        file = folder / layout.MODEL / REVISION
        return "".join(read_lines(file)) if file.exists() else ""

    def engine_name(self) -> str:
        return "fairseq, pretrained" if self.model.archive else self.model.name or "Hugging Face"

    def rule_files(self) -> list[str]:
        if self.model.archive:
            return [*super().rule_files(), "neural/install", "neural/pretrained/archive"]
        return [*super().rule_files(), "neural/pretrained/huggingface"]

    def contents(self) -> list[str]:
        return [*super().contents(), layout.MODEL]

    def standalone_errors(self, key: str) -> Iterator[str]:
        yield from super().standalone_errors(key)
        if self.model.archive and (self.prompt or self.instructions or self.examples):
            yield f"{key}: a fairseq model takes no prompt; use `decoding.prefix`."
        if self.model.archive and self.decoding.precision == "bfloat16":
            yield f"{key}.decoding.precision: a fairseq model runs in float32, so leave it out."
        if self.model.archive and self.decoding.repetition_penalty != 1:
            yield f"{key}.decoding.repetition_penalty: a fairseq model has none, so leave it out."
        if self.model.folder and not (config := self.model.folder / "config.json").is_file():
            yield f"{key}.model.folder: there is no file {config}."

    def with_paths_from(self, folder: Path | None) -> Self:
        if not (given := self.model.folder):
            return self
        path = folder / given if folder else Path(given.name)
        model = self.model.model_copy(update={"folder": path})
        return self.model_copy(update={"model": model})

    def own_files(self) -> list[Path]:
        folder = self.model.folder
        return sorted(file for file in folder.iterdir() if file.is_file()) if folder else []
