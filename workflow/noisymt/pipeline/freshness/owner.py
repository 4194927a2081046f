"""Which experiment a results folder belongs to. Two files of one name would otherwise share it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from noisymt.core.errors import DamagedRecord, InputError
from noisymt.core.lines import read_json, write_json
from noisymt.core.settings import mapping
from noisymt.pipeline.freshness.run import Run


def check(run: Run) -> None:
    """Refuses a run that would replace another experiment's results, or another engine's."""
    root, plan = run.layout.root, run.plan
    if (other := _other_owner(run)) and _owner(run)["digest"] != run.digest:
        raise InputError(
            f"{root} holds the results of another experiment, {other}. Rename {plan.file}, or "
            f"add results=FOLDER to --config. To replace those results, delete {run.layout.owner}."
        )
    for name, system in plan.experiment.systems.items():
        manifest, engine = run.layout.manifest(name), getattr(system, "engine", None)
        built = engine and mapping(_stored(manifest, dict).get("system")).get("engine")
        if built and built != engine and not plan.machine.engine:
            raise InputError(
                f"{manifest.parent} was built with engine={built}. Add that to --config to "
                f"keep it, or engine={engine} to train it again."
            )


def claim(run: Run) -> None:
    """An equal experiment may use the folder, and takes it over only if it is a moved copy."""
    file, root = run.plan.file.resolve(), run.layout.root.resolve()
    owner = {"file": str(file), "folder": str(root), "digest": run.digest}
    stored = _owner(run)
    if stored != owner and not (_other_owner(run) and stored["folder"] == owner["folder"]):
        write_json(run.layout.owner, owner)


def _other_owner(run: Run) -> Path | None:
    """The owner's file lies where it did, or has been moved along with the folder."""
    if not (stored := _owner(run)):
        return None
    from_folder = os.path.relpath(stored["file"], stored["folder"])
    places = [(run.layout.root.resolve() / from_folder).resolve(), Path(stored["file"])]
    places = [place for place in places if place.is_file()]
    return None if any(map(run.plan.file.samefile, places)) else next(iter(places), None)


def _owner(run: Run) -> dict[str, str]:
    stored = _stored(run.layout.owner, dict[str, str])
    return stored if stored.keys() >= {"file", "folder", "digest"} else {}


def _stored(file: Path, shape: Any) -> dict[str, Any]:
    """Nothing, if the file is absent or damaged."""
    with suppress(FileNotFoundError, DamagedRecord):
        return dict(read_json(file, shape))
    return {}
