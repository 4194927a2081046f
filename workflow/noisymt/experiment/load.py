"""Finding and loading an experiment."""

from pathlib import Path

from noisymt.errors import InputError, suggest
from noisymt.experiment.additions import keys_as_written, with_added_systems
from noisymt.experiment.checks import first_mistake
from noisymt.experiment.inheritance import with_engine, with_inherited_keys
from noisymt.experiment.named_tests import with_named_tests
from noisymt.experiment.presets import with_comparison, with_sizes
from noisymt.experiment.schema import Experiment
from noisymt.machine import Engine
from noisymt.paths import shipped
from noisymt.validation import read_yaml, validate


def find_experiment(name_or_path: str) -> Path:
    ours = shipped("experiments")
    path = ours.get(name_or_path, Path(name_or_path).expanduser()).absolute()
    if not path.is_file():
        raise InputError(
            f"config: experiment: '{name_or_path}' is neither a file nor a shipped experiment; "
            + suggest(name_or_path, ours)
        )
    return _as_input(path)


def _as_input(path: Path) -> Path:
    """One spelling, and a relative one where it can be: a moved checkout keeps its input paths."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def load_experiment(path: Path, engine: Engine | None = None) -> Experiment:
    """`engine` takes the place of each phrase-based system's own."""
    declared = read_yaml(path)
    steps = with_named_tests, with_comparison, with_added_systems, with_sizes, with_inherited_keys
    for complete in steps:
        declared = complete(declared, str(path))
    written = keys_as_written(declared)
    experiment = validate(Experiment, with_engine(declared, engine), str(path), written)
    if experiment.slang:
        slang = shipped("slang").get(str(experiment.slang), path.parent / experiment.slang)
        experiment = experiment.model_copy(update={"slang": _as_input(slang)})
    for name, source in experiment.sources.items():
        if source.path:
            experiment.sources[name] = source.model_copy(update={"path": path.parent / source.path})
    for name, system in experiment.systems.items():
        experiment.systems[name] = system.with_paths_from(path.parent)
    if mistake := first_mistake(experiment):
        raise InputError(f"{path}: {mistake}")
    _add_replicas(experiment)
    return experiment


def _add_replicas(experiment: Experiment) -> None:
    """Copies of each scored system for further seeds. The first seed alone fills any corpus."""
    for name, system in list(experiment.systems.items()):
        for index, replica in enumerate([] if system.is_reverse() else experiment.replicas(name)):
            parents = [experiment.replicas(parent)[index] for parent in system.named("system")]
            own = {"parent": parents[0]} if parents else {}
            experiment.systems[replica] = system.model_copy(update=own)
