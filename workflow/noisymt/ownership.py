"""What keeps a results folder from being used by two runs at once, or from going stale unseen."""

import sys
import uuid
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from noisymt.errors import InputError
from noisymt.plan import Plan
from noisymt.text import fingerprint, read_json, write_json

# Snakemake remembers each job's settings in this checkout, under the results path as it is
# spelt. For results made from anywhere else, it would take a changed setting for no change.
CHECKOUT_ID = Path(".snakemake/checkout-id.json")


class Ownership:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.layout = plan, plan.layout
        self.lock = FileLock(plan.layout.lock, timeout=0)

    def check(self) -> None:
        """Refuses a run that would mix this experiment's results with another's."""
        for name, system in self.plan.experiment.systems.items():
            manifest, engine = self.layout.manifest(name), getattr(system, "engine", None)
            built = engine and manifest.exists() and read_json(manifest)["system"].get("engine")
            if built and built != engine and not self.plan.machine.engine:
                raise InputError(
                    f"{manifest.parent} was built with engine={built}. Add that to --config to "
                    f"keep it, or engine={engine} to train it again."
                )
        rebuilds = _has_flag("-F", "--forceall") and not _has_flag("-t", "--touch")
        if self._differs_in("place") and self._differs_in("experiment") and not rebuilds:
            raise InputError(
                f"{self.layout.root} was made from another checkout or path, so Snakemake cannot "
                "tell what your change to the experiment affects. Undo the change, run once with "
                "--touch --forceall, and make it again; or rebuild everything with --forceall."
            )

    def claim(self) -> None:
        try:
            self.lock.acquire()
        except Timeout:
            raise InputError(f"another run is working in {self.layout.root}.") from None
        if _has_flag("-F", "--forceall") or not self._differs_in("place"):
            write_json(self.layout.origin, self._origin())

    def _differs_in(self, key: str) -> bool:
        file = self.layout.origin
        return file.exists() and read_json(file)[key] != self._origin()[key]

    def _origin(self) -> dict[str, Any]:
        if not CHECKOUT_ID.exists():
            write_json(CHECKOUT_ID, uuid.uuid4().hex)
        experiment = self.plan.experiment
        files = [fingerprint(source.path) for source in experiment.sources.values() if source.path]
        place = [read_json(CHECKOUT_ID), self.layout.root.as_posix()]
        return {"place": place, "experiment": [experiment.settings(), files]}


def _has_flag(*spellings: str) -> bool:
    return any(word in spellings for word in sys.argv)
