"""The texts that an audit is given, and the faults that it finds in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from noisymt.core.errors import InputError
from noisymt.corpora.formats.segments import Role
from noisymt.corpora.readers import FileText
from noisymt.evaluation.audit.sketches import Sketches

MOST_LINES, MOST_CHARACTERS = 500_000, 60_000_000  # Of one text, as all are held in memory.

# The output of a system that is run here cannot be in the wrong role. What noisymt made itself,
# such as a trained system's output, is at worst poor.
Origin = Literal["given", "run here", "made here"]


class Fault(NamedTuple):
    problem: str  # The file, the line and the cause.
    remedy: str
    is_clean: bool  # Whether it bears only on the clean scores, and so on the drops.


@dataclass(frozen=True, eq=False)
class Input:
    name: str  # What a message calls it.
    origin: Origin
    lines: list[str]
    role: Role
    is_clean: bool = False
    run: str = ""  # Of an output.
    file: FileText | None = None

    @cached_property
    def sketches(self) -> Sketches:
        return Sketches(self.lines)

    def fault(self, cause: str, remedy: str, at: int | None = None) -> Fault:
        place = self.name if at is None else f"{self.name}, line {at + 1}"
        return Fault(f"{place}: {cause}", remedy, self.is_clean)


class Side(NamedTuple):
    """The noisy texts or the clean ones."""

    source: Input | None
    references: list[Input]
    outputs: list[Input]

    @classmethod
    def of(cls, inputs: Sequence[Input], is_clean: bool) -> "Side":
        """The noisy source and references stand in for clean ones that are not given."""

        def with_role(role: str, is_clean: bool) -> list[Input]:
            return [text for text in inputs if (text.role, text.is_clean) == (role, is_clean)]

        sources = with_role("source", is_clean) or with_role("source", False)
        references = with_role("reference", is_clean) or with_role("reference", False)
        return cls(next(iter(sources), None), references, with_role("output", is_clean))


def within_limits(lines: Iterable[str], name: str) -> Iterator[str]:
    characters = 0
    for count, line in enumerate(lines, 1):
        characters += len(line)
        if count > MOST_LINES or characters > MOST_CHARACTERS:
            raise InputError(
                f"{name}: it is past the limit of {MOST_LINES:,} lines, or {MOST_CHARACTERS:,} "
                "characters, for a text that is scored; give a part of the test."
            )
        yield line
