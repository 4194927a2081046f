"""What answers a system's lines: a program, a server or a pretrained model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal, NamedTuple

from noisymt.systems.base import Seed


class Answer(NamedTuple):
    text: str
    tokens_read: int = 0
    tokens_written: int = 0
    seconds: float = 0
    model: str = ""  # As the reply names it.
    fault: Literal["", "cut", "empty"] = ""  # With one, it is a blank, and is not kept.


Keep = Callable[[dict[str, Answer]], None]  # Takes answers by their texts. Any thread may call it.


class Backend(ABC):
    """It is made from its system's folder, its manifest, its settings and a Runtime."""

    identity: object  # Plain data: all that is known to shape an answer, apart from the text.
    may_be_away = False  # Whether its kept answers may be used while it cannot be asked.
    may_drift = False  # Whether some answers may change for a while, though it has not.
    seed: Seed | None = None  # Only if the same system could be asked with no seed,
    unseeded: "Backend"  # in which case this would ask it.

    @abstractmethod
    def answer(self, texts: list[str], keep: Keep) -> None:
        """Gives `keep` each answer as soon as it is sure, in any order."""

    def refuse_cut(self, cut: list[str], of: int) -> None:  # noqa: B027
        """Raises, unless the texts whose replies were cut may stand as blanks."""

    def migrated(self, source: str, text: str) -> str | None:
        """What stands of an answer that the first release kept. None has it asked again."""
        return text

    def fits(self, text: str) -> bool:
        return True
