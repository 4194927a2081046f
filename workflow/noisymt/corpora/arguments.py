"""A file as a command names it: FILE, FILE:FIELD or FILE:KEY=VALUE,KEY=VALUE."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.validation import validate
from noisymt.corpora.formats.segments import Role, Segment
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import Reading, Source

_EXTENSION = re.compile(r"(?<=.)(\.(?!gz$|bz2$|xz$)[A-Za-z][A-Za-z\d_-]{0,8})?(\.gz|\.bz2|\.xz)?$")


def stem(path: Path) -> str:
    """`Llama-3.1.txt` and `Llama-3.1` are both Llama-3.1."""
    return _EXTENSION.sub("", path.name, count=1)


@dataclass(frozen=True)
class Argument(FileText):
    """Its messages give each key as a command takes it."""

    def __iter__(self) -> Iterator[str]:
        try:
            yield from super().__iter__()
        except InputError as error:
            raise self._reworded(error) from None

    def segments(self) -> Iterator[Segment]:
        try:
            yield from super().segments()
        except InputError as error:
            raise self._reworded(error) from None

    def _reworded(self, error: InputError) -> InputError:
        given = self.reading.model_dump(exclude={"source"}, exclude_defaults=True)

        def as_argument(advice: re.Match[str]) -> str:
            keys = given | {advice[1]: advice[2]}
            return f"{self.path}:" + ",".join(f"{key}={value}" for key, value in keys.items())

        return InputError(re.sub(r"`(\w+): ([^`]+)`", as_argument, str(error)))


def file_text(argument: str | Path, role: Role = "source") -> FileText:
    text = str(argument)
    ends = [len(text), *(at for at, character in enumerate(text) if character == ":")]
    end = next((at for at in ends if os.path.exists(text[:at])), len(text))  # noqa: PTH110
    path, rest = text[:end], text[end + 1 :]
    if path != "-":
        Path(path).stat()  # A missing file is named before any slow work.
    pairs = filter(None, re.split(r",(?=\w+=)", rest))
    given = dict(pair.split("=", 1) if "=" in pair else ["field", pair] for pair in pairs)
    keys = {
        k: int(v) if k == "field" and re.fullmatch(r"\d\d?", v) else v for k, v in given.items()
    }
    source = validate(Source, {"path": path, "encoding": keys.pop("encoding", "utf-8")}, text)
    return Argument(validate(Reading, keys | {"source": "file"}, text), {"file": source}, role)
