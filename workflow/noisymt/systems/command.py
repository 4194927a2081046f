"""Any program that reads lines and writes lines, as a kind of system."""

import json
import os
from pathlib import Path
from shutil import which
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator
from pydantic.json_schema import SkipJsonSchema

from noisymt.core import layout
from noisymt.systems.lines.settings import MaySample

SEED = "{seed}"


class Command(MaySample):
    path_key = ("run",)

    kind: Literal["command"]
    """A program that reads lines on its standard input, and writes one line for each."""
    run: list[Annotated[str, Field(pattern=r"^[^\x00]*$")]] = Field(min_length=1)
    """The program and its arguments. It runs in this file's folder, with no shell. With
    `samples`, `{seed}` stands for the seed.
    """
    version: str = ""
    """Change this to have every line asked again, as after a change too slight to be noticed."""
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
        if isinstance(given, list):
            for word in given:
                if word == {"seed": None}:
                    raise ValueError(f"put {SEED} in quotes, as YAML reads braces as a mapping")
                if not isinstance(word, str):
                    raise ValueError(f"put {word} in quotes, as YAML would make 1.10 into 1.1")
        return given

    def command_line(self) -> list[str]:
        if not self.seed:
            return self.run
        return [word.replace(SEED, str(self.seed.number)) for word in self.run]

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
        program, *arguments = self.command_line()
        words = [program, *arguments, *(word.partition("=")[2] for word in arguments)]
        if "/" not in program and (on_the_path := which(program)):
            words.append(on_the_path)
        # A word may be too long for a path, which os.path forgives.
        return [*filter(os.path.isfile, (self.workplace / word for word in words))]

    def calls(self) -> list[str]:
        return [f"the program {json.dumps(self.command_line())}"]

    def revision(self, folder: Path) -> str:
        return self.version

    def batch_size(self) -> int:
        return self.lines_at_once
