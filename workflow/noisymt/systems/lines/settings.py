"""The settings of every kind that is only lines in and lines out."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from noisymt.core import layout
from noisymt.core.settings import Name, Names
from noisymt.robust.settings import NoiseOptions
from noisymt.subwords.settings import Sides
from noisymt.systems.base import Runnable, Runtime, Seed, Translator

if TYPE_CHECKING:
    from noisymt.experiment.study import Study


class LineDecoding(NoiseOptions):
    cut_at: int | None = Field(default=None, ge=5)
    """A line of more words is translated sentence by sentence, and a longer sentence in parts."""


class LineSystem(Runnable):
    records_usage = True
    replaced_rules: ClassVar[tuple[str, ...]] = ("translate_lines",)

    task: Literal["normalise"] | None = None
    """`normalise` makes it a normaliser, which writes the source language. It is not ranked."""
    lexicon: Annotated[Name | None, Names("clean corpus")] = None
    """Clean text in the language that it reads, for the options against noise to draw on."""
    decoding: LineDecoding = LineDecoding()
    """The options against noise."""

    @property
    def normalises(self) -> bool:
        return self.task == "normalise"

    @abstractmethod
    def backend(self) -> str:
        """Its Backend, as MODULE:CLASS under systems/, which is imported late."""

    def open(self, folder: Path, runtime: Runtime) -> Translator:
        from noisymt.systems.lines.translator import LineTranslator

        return LineTranslator(folder, self, runtime)

    def fetch(self, folder: Path) -> None:
        """Puts in its folder what its rules would, for a system that has no experiment."""

    @property
    def sides(self) -> Sides:
        return Sides(direction=self.direction, column="clean")

    def most_words(self) -> int | None:
        return self.decoding.cut_at

    def batch_size(self) -> int:
        return 1000

    def rule_files(self) -> list[str]:
        return ["lines/rules"]

    def contents(self) -> list[str]:
        return [layout.LEXICON] if self.lexicon else []

    def standalone_errors(self, key: str) -> Iterator[str]:
        """The mistakes that can be seen without an experiment."""
        if self.normalises and self.is_reverse():
            yield f"{key}.direction: a normaliser cannot be reversed, so leave this out."
        for option in ("repair", "copy_rare"):
            if getattr(self.decoding, option) and not self.lexicon:
                yield f"{key}.decoding.{option}: it draws on clean text; name some as `lexicon`."

    def validation_errors(self, key: str, study: "Study") -> Iterator[str]:
        yield from self.standalone_errors(key)
        if not self.lexicon:
            return
        column = "target" if self.is_reverse() else "clean"
        if column not in study.columns(self.lexicon):
            yield f"{key}.lexicon: '{self.lexicon}' has no `{column}` column."
        for test in _whole_parts(self.lexicon, study) & study.tests.keys():
            yield f"{key}.lexicon: it holds the test '{test}', which would flatter the options."


class MaySample(LineSystem):
    """A program or a server, which may sample its answers."""

    may_change_unseen = True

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


def _whole_parts(name: str, study: "Study") -> set[str]:
    """A corpus, and those that it takes in and does not `remove`, at any depth."""
    corpus = study.corpora[name]
    parts = {inner for part in corpus.parts() for inner in _whole_parts(part, study)}
    return {name} | parts.difference(corpus.remove)
