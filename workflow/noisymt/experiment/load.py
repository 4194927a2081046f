"""Finding and loading an experiment."""

from pathlib import Path
from typing import Any

from noisymt.core.errors import InputError, suggest
from noisymt.core.machine import Engine
from noisymt.core.paths import shipped
from noisymt.core.safe_yaml import require_small
from noisymt.core.settings import mapping
from noisymt.core.validation import validate
from noisymt.experiment.additions import keys_as_written, with_added_systems
from noisymt.experiment.checks import first_error
from noisymt.experiment.extending import (
    Layer,
    as_input,
    file_giving,
    laid_over,
    read_layers,
    with_derived_systems,
)
from noisymt.experiment.inheritance import with_engine, with_inherited_keys
from noisymt.experiment.merge_keys import check_merge_keys
from noisymt.experiment.named_tests import with_named_tests
from noisymt.experiment.presets import standard_names, with_comparison, with_sizes
from noisymt.experiment.schema import Experiment
from noisymt.noise.model import FILE as NOISE_FILE
from noisymt.systems.base import Seed

MAX_ENTRIES = 1000
_NAMED_ENTRIES = (
    "sources",
    "corpora",
    "tests",
    "vocabularies",
    "systems",
    "tables",
    "claims",
    "targets",
)


def find_experiment(name_or_path: str) -> Path:
    ours = shipped("experiments")
    path = ours.get(name_or_path, Path(name_or_path).expanduser()).absolute()
    if not path.is_file():
        raise InputError(
            f"config: experiment: '{name_or_path}' is neither a file nor a shipped experiment; "
            + suggest(name_or_path, ours)
        )
    return as_input(path)


def load_experiment(path: Path, engine: Engine | None = None) -> Experiment:
    """`engine` takes the place of each phrase-based system's own."""
    layers = read_layers(path)
    name = ", which extends ".join(str(layer.file) for layer in layers)
    declared = _merged_files(layers)
    for complete in with_named_tests, with_comparison, with_added_systems:
        declared = complete(declared, name)
    for section in _NAMED_ENTRIES:
        if len(mapping(mapping(declared).get(section))) > MAX_ENTRIES:
            raise InputError(f"{name}: {section}: more than the limit of {MAX_ENTRIES:,} entries.")
    underived, written = declared, keys_as_written(declared)
    if systems := mapping(mapping(declared).get("systems")):
        systems = with_derived_systems(systems, name)
        check_merge_keys(layers, systems)
        systems = with_inherited_keys(with_sizes(systems), name)
        require_small(systems, f"{name}: systems, with all that they inherit")
        declared = declared | {"systems": with_engine(systems, engine)}
    experiment = validate(Experiment, declared, name, written)
    experiment = _with_paths(experiment, layers, underived)
    if error := first_error(experiment):
        raise InputError(f"{name}: {error}")
    _add_replicas(experiment)
    _inherit_annotations(experiment)
    return experiment


def _merged_files(layers: list[Layer]) -> Any:
    *extending, (root, whole) = layers
    if extending and not isinstance(whole, dict):
        raise InputError(f"{extending[-1].file}: extends: {root} is not an experiment file.")
    for file, declared in reversed(extending):
        base, whole = whole, laid_over(whole, declared, [Experiment])
        standard = standard_names() if whole.get("comparison") else {}
        for section, entries in declared.items():
            if section not in _NAMED_ENTRIES:
                continue
            known = [*mapping(base.get(section)), *standard.get(section, [])]
            for name in (name for name, entry in mapping(entries).items() if entry is None):
                if name not in known:
                    raise InputError(
                        f"{file}: {section}.{name}: it is empty, which drops an entry, but none "
                        f"of this name is inherited; {suggest(name, known)}"
                    )
                if name in standard.get(section, []):
                    whole[section][name] = None  # Or the comparison would declare it again.
    return whole


def _with_paths(experiment: Experiment, layers: list[Layer], underived: Any) -> Experiment:
    """Each path is relative to the file that gives it."""
    written = keys_as_written(underived)

    def folder(*keys: str) -> Path:
        return (file_giving(layers, keys) or layers[0].file).parent

    def system_folder(name: str, path_key: tuple[str, ...]) -> Path:
        added_by = written.get(f"systems.{name}")
        keys = [*(added_by.split(".") if added_by else ["systems", name]), *path_key]
        base = mapping(underived["systems"])[name].get("extends")
        if base is None or file_giving(layers, keys):
            return folder(*keys)
        return system_folder(str(base), path_key)

    if experiment.slang:
        slang = shipped("slang").get(str(experiment.slang), folder("slang") / experiment.slang)
        experiment = experiment.model_copy(update={"slang": as_input(slang)})
    noise_models = {noise.model for noise in experiment.learnt_noises().values()}
    for name, source in experiment.sources.items():
        if source.path:
            path = folder("sources", name, "path") / source.path
            if name in noise_models and path.is_dir():
                path /= NOISE_FILE
            experiment.sources[name] = source.model_copy(update={"path": path})
    for name, system in experiment.systems.items():
        experiment.systems[name] = system.with_paths_from(system_folder(name, system.path_key))
    return experiment


def _inherit_annotations(experiment: Experiment) -> None:
    """A test that is another with an estimated clean source has that one's documents and labels."""
    for name, test in experiment.tests.items():
        unfilled = experiment.tests.get(experiment.unfilled(name), test)
        keys = {
            "documents": test.documents or unfilled.documents,
            "labels": test.labels or unfilled.labels,
        }
        experiment.tests[name] = test.model_copy(update=keys)


def _add_replicas(experiment: Experiment) -> None:
    """Copies of each scored system for further seeds. The first seed alone fills any corpus."""
    for name, system in list(experiment.systems.items()):
        for index, replica in enumerate(experiment.replicas(name)):
            seeded = system.with_seed(Seed(number=experiment.seed + index, index=index))
            if parents := system.named("system"):
                parent = experiment.replicas(parents[0])[index]
                seeded = seeded.model_copy(update={"parent": parent})
            if (normaliser := experiment.normaliser_of(name)) and experiment.has_seeds(normaliser):
                normaliser = experiment.replicas(normaliser)[index]
                seeded = seeded.model_copy(update={"normaliser": normaliser})
            experiment.systems[replica] = seeded
