"""Where a model that others trained is."""

from typing import Annotated, Self

from pydantic import model_validator

from noisymt.core.settings import Name, Names, Settings, UserPath

REVISION = "revision.txt"  # In the model's folder: the Hub's commit.


class PretrainedModel(Settings):
    name: str | None = None
    """A sequence-to-sequence model or a chat model on the Hugging Face Hub."""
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
