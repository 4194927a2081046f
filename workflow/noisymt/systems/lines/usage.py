"""What a translation's answers took, and where they came from. It lies beside the translation."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from noisymt.core.lines import read_json, write_json
from noisymt.systems.lines.store import is_set_aside


@dataclass
class Usage:
    # Tokens and seconds are those that each answer took when it was new.
    counts: dict[str, float] = field(default_factory=lambda: defaultdict(int))
    models: Counter[str] = field(default_factory=Counter)  # The answers, by the model they name.

    def write(self, file: Path, stores: list[Path]) -> None:
        names = [store.name for store in stores]
        write_json(file, {**self.counts, "models": self.models, "stores": names})

    def add(self, file: Path) -> None:
        counts = read_json(file)
        del counts["stores"]
        self.models.update(counts.pop("models"))
        for name, count in counts.items():
            self.counts[name] += count

    def doubts(self, system: str) -> Iterator[str]:
        """Sentences for a report, if the answers may not all be those of one system."""
        if len(self.models) > 1:
            named = ", ".join(f"{name} ({n:,})" for name, n in self.models.most_common(5))
            yield f"The answers of {system} name more than one model: {named}."
        if unchecked := self.counts["answers_unchecked"]:
            yield (
                f"{system} could not be asked, so {unchecked:,} of its answers were reused "
                "without a check that it is unchanged."
            )


def why_outdated(usage: Path, answers: Path) -> str:
    """Why the translation beside `usage` must be made again, if it must."""
    with suppress(FileNotFoundError, ValueError, AttributeError):  # Its record shows those.
        if (stores := read_json(usage).get("stores")) is None:
            return "the release that made it did not check its answers"
        if any(is_set_aside(answers / name) for name in stores):
            return "its system now answers differently, or its kept answers were deleted"
    return ""
