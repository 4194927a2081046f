"""Reading an experiment, with one plain message for its first mistake."""

import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from noisymt.errors import InputError, suggest
from noisymt.experiment.ablations import with_ablations
from noisymt.experiment.base import NAME_PATTERN
from noisymt.experiment.checks import first_mistake
from noisymt.experiment.inheritance import with_engine, with_inherited_keys
from noisymt.experiment.schema import Experiment, Machine
from noisymt.experiment.seeds import add_replicas
from noisymt.experiment.systems import Engine, Pretrained
from noisymt.paths import RESOURCES
from noisymt.text import read_lines

Model = TypeVar("Model", bound=BaseModel)


def load_machine(config: dict[str, Any]) -> Machine:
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
    for complete in (with_inherited_keys, with_ablations):
        declared = complete(declared, str(path))
    experiment = validate(Experiment, with_engine(declared, engine), str(path))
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


def read_yaml(path: Path) -> Any:
    try:
        return YAML(typ="safe", pure=True).load("\n".join(read_lines(path)))
    except MarkedYAMLError as error:
        raise InputError(f"{path}, line {error.problem_mark.line + 1}: {error.problem}.") from None
    except (YAMLError, ValueError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}.") from None


def validate(model: type[Model], value: Any, name: str) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        # A misspelt key also makes the right one missing; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    key, siblings = _locate(model, fault["loc"])
    context = fault.get("ctx", {})
    match fault["type"]:
        case "extra_forbidden":
            cause = f"unknown key; {suggest(key[-1], siblings)}"
        case "union_tag_invalid":
            kinds = context["expected_tags"].replace("'", "").split(", ")
            cause = f"there is no kind '{context['tag']}'; {suggest(context['tag'], kinds)}"
        case "union_tag_not_found":
            cause = "`kind` is missing."
        case "string_pattern_mismatch" if NAME_PATTERN in context["pattern"]:
            cause = "a name may hold only letters from A to Z, digits, - and _."
        case "string_pattern_mismatch":
            cause = f"'{fault['input']}' is not a valid {key[-1]}."
        case "missing":
            cause = "this key is missing."
        case "model_type" | "dict_type" | "model_attributes_type":
            cause = "expected keys with values here; write {} for none."
        case _:
            cause = fault["msg"].removeprefix("Value error, ") + "."
    raise InputError(": ".join(filter(None, [name, ".".join(key), cause])))


def _locate(model: type[BaseModel], location: tuple[int | str, ...]) -> tuple[list[str], list[str]]:
    """The key as the user wrote it, and the keys allowed beside it."""
    key: list[str] = []
    siblings: list[str] = []
    models = [model]
    for part in map(str, location):
        tagged = [m for m in models if len(models) > 1 and part in _kinds(m)]
        if tagged:  # pydantic lists a union's tag as though it were a key.
            models = tagged
        elif part != "[key]":
            key.append(part)
            siblings = [field for m in models for field in m.model_fields]
            if len(models) == 1 and part in siblings:
                models = list(_models_in(models[0].model_fields[part].annotation))
    return key, siblings


def _kinds(model: type[BaseModel]) -> tuple[str, ...]:
    return typing.get_args(model.model_fields["kind"].annotation)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)
