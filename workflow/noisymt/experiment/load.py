"""Finding and loading an experiment, and this machine's settings."""

from pathlib import Path
from typing import Any

from noisymt.errors import InputError, suggest
from noisymt.experiment.ablations import keys_as_written, with_ablations
from noisymt.experiment.checks import first_mistake
from noisymt.experiment.files import read_yaml, validate
from noisymt.experiment.inheritance import with_engine, with_inherited_keys
from noisymt.experiment.presets import with_comparison, with_sizes
from noisymt.experiment.schema import Experiment, Machine
from noisymt.experiment.seeds import add_replicas
from noisymt.experiment.systems import Engine, Pretrained
from noisymt.paths import RESOURCES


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


def find_experiment(name_or_path: str) -> Path:
    shipped = _shipped("experiments")
    path = shipped.get(name_or_path, Path(name_or_path).expanduser()).absolute()
    if not path.is_file():
        raise InputError(
            f"config: experiment: '{name_or_path}' is neither a file nor a shipped experiment; "
            + suggest(name_or_path, shipped)
        )
    return _as_input(path)


def _shipped(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((RESOURCES / folder).glob("*.yaml"))}


def _as_input(path: Path) -> Path:
    """One spelling, and a relative one where it can be: a moved checkout keeps its input paths."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def load_experiment(path: Path, engine: Engine | None = None) -> Experiment:
    """`engine` takes the place of each phrase-based system's own."""
    declared = read_yaml(path)
    for complete in (with_comparison, with_ablations, with_sizes, with_inherited_keys):
        declared = complete(declared, str(path))
    written = keys_as_written(declared)
    experiment = validate(Experiment, with_engine(declared, engine), str(path), written)
    if experiment.slang:
        slang = _shipped("slang").get(str(experiment.slang), path.parent / experiment.slang)
        experiment = experiment.model_copy(update={"slang": _as_input(slang)})
    for name, source in experiment.sources.items():
        if source.path:
            experiment.sources[name] = source.model_copy(update={"path": path.parent / source.path})
    for name, system in experiment.systems.items():
        if isinstance(system, Pretrained) and system.model.folder:
            experiment.systems[name] = system.in_folder(path.parent / system.model.folder)
    if mistake := first_mistake(experiment):
        raise InputError(f"{path}: {mistake}")
    add_replicas(experiment)
    return experiment
