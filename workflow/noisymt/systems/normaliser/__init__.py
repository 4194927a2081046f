"""A learnt normaliser, as a kind of system."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import model_validator

from noisymt.core.layout import MODEL, Layout
from noisymt.core.lines import read_json
from noisymt.core.settings import Name, Names, UserPath, mapping
from noisymt.systems.base import Runnable, Runtime, Translator
from noisymt.systems.effort import seconds_taken
from noisymt.text.language_names import code_of

if TYPE_CHECKING:
    from noisymt.experiment.study import Study

DESCRIPTION = "normaliser.json"  # Not imported, as LightGBM would slow every run's start.


class Normalising(Translator):
    def __init__(self, folder: Path) -> None:
        from noisymt.normaliser.model import Normaliser

        self.normaliser = Normaliser(folder)

    def outputs(self, lines: Iterator[str]) -> Iterator[str]:
        return self.normaliser.normalise(lines)


class LearntNormaliser(Runnable):
    extra, path_key = "learning", ("folder",)

    kind: Literal["normaliser"]
    """A normaliser that is learnt from corrected posts. It writes the source language."""
    direction: Literal["forward"] = "forward"
    """A normaliser cannot be reversed."""
    train: Annotated[Name | None, Names("corpus")] = None
    """The corpus to learn from, which has a `noisy` and a `clean` column."""
    text: Annotated[Name | None, Names("clean corpus")] = None
    """With `train`: a corpus whose `clean` column has further text in the source language."""
    folder: UserPath | None = None
    """In place of `train`: a folder that `noisymt learn` wrote, relative to the experiment file."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.train is None) == (self.folder is None):
            raise ValueError("give either `train` or `folder`")
        if self.text and self.folder:
            raise ValueError("a `folder` has been learnt already, so leave out `text`")
        return self

    @property
    def normalises(self) -> bool:
        return True

    def open(self, folder: Path, runtime: Runtime) -> Translator:
        return Normalising(folder / MODEL)

    def rule_files(self) -> list[str]:
        return ["normaliser/rules"]

    def contents(self) -> list[str]:
        return [MODEL]

    def learns_from(self) -> list[str]:
        return [corpus for corpus in (self.train, self.text) if corpus]

    def data_is_known(self) -> bool:
        return not self.folder

    def has_seeds(self) -> bool:
        return not self.folder

    def effort(self, name: str, layout: Layout) -> tuple[str, float] | None:
        return ("CPU", seconds) if (seconds := seconds_taken(layout, [("train", name)])) else None

    def with_paths_from(self, folder: Path | None) -> Self:
        if not self.folder:
            return self
        path = folder / self.folder if folder else Path(self.folder.name)
        return self.model_copy(update={"folder": path})

    def own_files(self) -> list[Path]:
        return sorted(filter(Path.is_file, self.folder.glob("[!.]*"))) if self.folder else []

    def validation_errors(self, key: str, study: "Study") -> Iterator[str]:
        if self.train:
            for column in sorted({"clean", "noisy"} - study.columns(self.train)):
                yield f"{key}.train: '{self.train}' has no `{column}` column."
        if self.text and "clean" not in study.columns(self.text):
            yield f"{key}.text: '{self.text}' has no `clean` column."
        if self.folder:
            yield from _folder_errors(f"{key}.folder", self.folder, study.languages.source)


def _folder_errors(key: str, folder: Path, source: str) -> Iterator[str]:
    if not (file := folder / DESCRIPTION).is_file():
        yield f"{key}: there is no file {file}; name a folder that `noisymt learn` wrote."
        return
    language = str(mapping(read_json(file)).get("language"))
    if len({code_of(language), code_of(source)} - {""}) > 1:
        yield f"{key}: {folder} normalises {language}, but the source is {source}."
