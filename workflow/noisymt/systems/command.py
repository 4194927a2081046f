"""Any program that reads lines and writes lines, as a kind of system."""

import json
import os
from pathlib import Path
from shutil import which
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator
from pydantic.json_schema import SkipJsonSchema

from noisymt.core import layout
from noisymt.systems.lines.settings import LineSystem


class Command(LineSystem):
    path_key = ("run",)

    kind: Literal["command"]
    """A program that reads lines on its standard input, and writes one line for each."""
    run: list[Annotated[str, Field(pattern=r"^[^\x00]*$")]] = Field(min_length=1)
    """The program and its arguments. It runs in this file's folder, with no shell."""
    version: str = ""
    """Change this when the program changes, but its own file and those in `run` do not."""
    timeout: PositiveFloat = 600
    """The seconds that it may go without writing a line."""
    lines_at_once: PositiveInt = 1000
    """The most lines for one start of the program. They are kept only once it has ended well."""
    workplace: SkipJsonSchema[Path] = Path()  # The folder of the file that gives `run`.

    @field_validator("run", mode="before")
    @classmethod
    def _is_a_list(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise ValueError(f"there is no shell, so give a list: [{', '.join(given.split())}]")
        for word in given if isinstance(given, list) else []:
            if not isinstance(word, str):
                raise ValueError(f"put {word} in quotes, as YAML would make 1.10 into 1.1")
        return given

    def backend(self) -> str:
        return "lines.program:Program"

    def engine_name(self) -> str:
        return Path(self.run[0]).name

    def contents(self) -> list[str]:
        return [*super().contents(), layout.PROGRAM]

    def with_paths_from(self, folder: Path | None) -> Self:
        return self.model_copy(update={"workplace": folder or Path()})

    def own_files(self) -> list[Path]:
        """The program, and each file that is an argument or follows an argument's `=`."""
        words = [*self.run, *(word.partition("=")[2] for word in self.run[1:])]
        words += [found] if "/" not in self.run[0] and (found := which(self.run[0])) else []
        # A word may be too long for a path, which os.path forgives.
        return [*filter(os.path.isfile, (self.workplace / word for word in words))]

    def calls(self) -> list[str]:
        return [f"the program {json.dumps(self.run)}"]

    def revision(self, folder: Path) -> str:
        return self.version

    def batch_size(self) -> int:
        return self.lines_at_once
