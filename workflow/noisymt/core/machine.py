"""The settings that belong to one machine: config.yaml, and what `--config` changes in it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveInt

from noisymt.core.errors import InputError
from noisymt.core.settings import Name, Settings, UserPath
from noisymt.core.validation import validate

Engine = Literal["thot", "moses"]


class Machine(Settings):
    experiment: str = "demo"
    device: Literal["auto", "cpu", "gpu"] = "auto"
    gpus: PositiveInt = 1
    engine: Engine | None = None
    mirror: UserPath | None = None
    sources: dict[Name, UserPath] = Field(default={})
    results: UserPath = Path("results")
    moses: UserPath | None = None
    moses_image: str = "docker://haukurp/moses-smt:1.1.0"
    moses_in_image: Path = Path("/opt/moses")
    max_runtime: PositiveInt = 1440
    fail_if_reversed: bool = False

    def folder_for(self, experiment: Path) -> Path:
        """Snakemake would read braces as wildcards."""
        return self.results / experiment.stem.replace("{", "(").replace("}", ")")

    def copies(self, source: str, mirrored_as: list[Path]) -> list[Path]:
        """Where this machine may have a download already, in order."""
        mirrored = [self.mirror / path for path in mirrored_as] if self.mirror else []
        return [self.sources[source], *mirrored] if source in self.sources else mirrored


def load_machine(config: dict[str, Any]) -> Machine:
    if "languages" in config:
        raise InputError("--configfile is for a machine's settings; give --config experiment=FILE.")
    machine = validate(Machine, config, "config")
    if machine.gpus > 1 and machine.device != "gpu":
        raise InputError("config: gpus: more than one needs `device=gpu`.")
    if machine.mirror and not machine.mirror.is_dir():
        raise InputError(f"config: mirror: there is no folder {machine.mirror}.")
    for name, file in machine.sources.items():
        if not file.is_file():
            raise InputError(f"config: sources.{name}: there is no file {file}.")
    # Snakemake would read braces as wildcards.
    if any(brace in str(machine.results) for brace in "{}"):
        raise InputError(f"config: results: a path cannot hold braces, as {machine.results} does.")
    return machine
