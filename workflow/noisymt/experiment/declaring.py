"""A loaded experiment, written out again as a file that loads to the same."""

import os
from functools import reduce
from pathlib import Path
from typing import Any

from noisymt.core.paths import RESOURCES, shipped
from noisymt.core.settings import mapping, merged
from noisymt.experiment.additions import keys_as_written, with_added_systems
from noisymt.experiment.extending import with_derived_systems
from noisymt.experiment.inheritance import with_inherited_keys
from noisymt.experiment.presets import with_sizes
from noisymt.experiment.schema import Experiment

# The comparison has been written out, and loading sets the others.
_LEFT_OUT: Any = {"comparison": True, "systems": {"__all__": {"seed", "workplace"}}}


def declared(experiment: Experiment, file: Path) -> dict[str, Any]:
    """Without its defaults, and with paths that start from the folder of its own `file`."""
    whole = experiment.model_dump(mode="json", exclude=_LEFT_OUT)
    short = experiment.model_dump(mode="json", exclude=_LEFT_OUT, exclude_defaults=True)
    systems = mapping(short.get("systems"))
    own = {
        name: merged(system, _never_left_out(whole["systems"][name]))
        for name, system in systems.items()
        if experiment.seed_of(name) == experiment.seed
    }
    added = keys_as_written(short | {"systems": own})
    keys = {name: ["systems", name] for name in own if f"systems.{name}" not in added}
    written = short | {"systems": {name: own[name] for name in keys}}
    changes = {name.removeprefix("systems."): key.split(".") for name, key in added.items()}
    for group in (keys, changes):
        loaded = _as_loaded(written)
        for name, key in group.items():
            patch = _missed(loaded[name], own[name], whole["systems"][name])
            written = merged(written, reduce(lambda inner, k: {k: inner}, reversed(key), patch))
    written = _with_paths_from(file.parent, written)
    if file.parent.resolve() != (RESOURCES / "experiments").resolve():
        return written
    for source in written["sources"].values():  # They lie wherever noisymt is installed.
        source.pop("path", None)
    return {"extends": file.stem} | written


def _never_left_out(system: dict[str, Any]) -> dict[str, Any]:
    """A command may have chosen the engine, and fine-tuning has no default for some keys."""
    stated = {"engine": system["engine"]} if "engine" in system else {}
    if system.get("parent"):
        training = system["training"]
        keys = ["rate", "epochs" if training["epochs"] else "updates"]
        keys += ["warmup"] if training["schedule"] in ("linear", "inverse-sqrt") else []
        stated["training"] = {key: training[key] for key in keys}
    return stated


def _as_loaded(experiment: dict[str, Any]) -> dict[str, Any]:
    systems = with_derived_systems(with_added_systems(experiment, "")["systems"], "")
    return with_inherited_keys(with_sizes(systems), "")


def _missed(loaded: dict[str, Any], short: dict[str, Any], whole: dict[str, Any]) -> dict[str, Any]:
    """What loading would get wrong, such as a default that overrides a size or a parent."""
    missed = {}
    for key in (key for key in whole if key in loaded or key in short):
        if isinstance(whole[key], dict) and isinstance(loaded.get(key), dict):
            if inner := _missed(loaded[key], mapping(short.get(key)), whole[key]):
                missed[key] = inner
        elif key not in loaded or loaded[key] != whole[key]:
            missed[key] = whole[key]
    return missed


def _with_paths_from(folder: Path, experiment: dict[str, Any]) -> dict[str, Any]:
    places = [(source, "path") for source in experiment["sources"].values()]
    models = (system.get("model") for system in experiment["systems"].values())
    places += [(model, "folder") for model in models if isinstance(model, dict)]
    places += [(system, "folder") for system in experiment["systems"].values()]
    ours = {str(file.resolve()): name for name, file in shipped("slang").items()}
    for settings, key in [*places, (experiment, "slang")]:
        if path := settings.get(key):
            settings[key] = ours.get(os.path.realpath(path)) or os.path.relpath(path, folder)
    return experiment
