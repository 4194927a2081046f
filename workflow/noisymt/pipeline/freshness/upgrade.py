"""Taking over a results folder of a release that kept no records."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from noisymt.core.errors import DamagedRecord, InputError
from noisymt.core.layout import MANIFEST, Layout
from noisymt.core.lines import read_json
from noisymt.core.stages import REVISIONS
from noisymt.pipeline.freshness.names import SNAKEMAKES_MARK, looks_like_ours
from noisymt.pipeline.freshness.recipes import Job, Recipes
from noisymt.pipeline.freshness.records import (
    Record,
    new_record,
    walk,
    with_files,
)
from noisymt.pipeline.freshness.run import Run
from noisymt.systems.effort import seconds_in
from noisymt.systems.folder import read_manifest

ORIGIN = "work/origin.json"  # The settings and sources that the folder's last run began with.
_OLD = "0" * 16  # The lineage of a file that an earlier revision made.


def is_needed(layout: Layout, records: Mapping[Path, list[Record]]) -> bool:
    has_lost_all = (layout.root / "logs").is_dir() and not (records or layout.owner.exists())
    return has_lost_all or (layout.root / ORIGIN).exists()


def adopt(
    run: Run, recipes: Recipes, records: Mapping[Path, list[Record]]
) -> dict[Path, list[Record]]:
    """Records for the systems whose settings and data are as they were, and for their inputs."""
    if not (run.layout.root / ORIGIN).exists():
        return {}
    folder = _OldFolder(run, recipes)
    files = [file for name in run.plan.runnable for file in run.plan.contents(name)]
    files += map(run.layout.manifest, run.plan.runnable)
    files += [shard for name in run.plan.experiment.corpora for shard in run.plan.shards(name)]
    for file in files:
        folder.record(file)
    return {file: [record] for file, record in folder.adopted.items() if file not in records}


def leftovers(layout: Layout, records: Mapping[Path, list[Record]]) -> Iterator[Path]:
    """The release's files that have no record now."""
    known = {f for record in chain(*records.values()) for f in record.paths(layout.root)}
    for file in walk(layout.root):
        if file not in known and looks_like_ours(layout, file):
            yield file


def _as_then(settings: Any) -> Any:
    """The release left these values out, as they were its defaults."""
    if not isinstance(settings, dict):
        return list(map(_as_then, settings)) if isinstance(settings, list) else settings
    defaults = [("format", "lines"), ("quotes", True)]
    return {key: _as_then(value) for key, value in settings.items() if (key, value) not in defaults}


class _OldFolder:
    def __init__(self, run: Run, recipes: Recipes) -> None:
        self.run, self.recipes, self.layout = run, recipes, run.layout
        self.experiment, self.now = run.plan.experiment, run.plan.experiment.settings()
        try:
            self.then, fingerprints = read_json(self.layout.root / ORIGIN)["experiment"]
            local = [name for name, source in self.then["sources"].items() if "url" not in source]
            self.fingerprints = dict(zip(local, fingerprints, strict=True))
        except (LookupError, TypeError, ValueError, AttributeError):
            raise DamagedRecord(self.layout.root / ORIGIN) from None
        self.adopted: dict[Path, Record] = {}
        self.record, self.is_same_source = cache(self._record), cache(self._is_same_source)
        # A plain copy gives all files about the same time, which then says nothing of their order.
        times = [file.stat().st_mtime for file in self.layout.root.glob("logs/*/*.log")]
        seconds = map(seconds_in, self.layout.root.glob("benchmarks/*/*.tsv"))
        self.has_times = bool(times) and max(times) - min(times) > max(seconds, default=0) / 2

    def _record(self, output: Path) -> Record | None:
        """None if the file may not be what this experiment asks for. An absent one has no files."""
        if not (job := self.recipes.job_of(output)) or not self._has_same_settings(job):
            return None
        inputs = {file: self.record(file) for file in self.recipes.made_inputs(job)}
        usable = {file: record for file, record in inputs.items() if record}
        if usable != inputs or any(self._is_later(file, output) for file in inputs):
            return None
        record = new_record(self.recipes, job, output, {f: r.checksum() for f, r in usable.items()})
        # The release's code is revision 1 of every stage.
        if REVISIONS.get(job.rule) != 1 or any(r.lineage == _OLD for r in usable.values()):
            record = record.model_copy(update={"code": "revision 1", "lineage": _OLD})
        for file in job.outputs:
            sibling = record.model_copy(update={"output": self.layout.name(file)})
            if record.lineage != _OLD:
                sibling = sibling.model_copy(update={"lineage": self.recipes.lineage(file)})
            if file.exists():
                self.adopted[file] = with_files(sibling, self.layout.root, self.run.checksums)
        return self.adopted.get(output, record)

    def _is_later(self, file: Path, output: Path) -> bool:
        """Whether a run was cut short between making a file and making what follows from it."""
        first, second = (
            path / SNAKEMAKES_MARK if path.is_dir() else path for path in (file, output)
        )
        if not (self.has_times and first.exists() and second.exists()) or file.is_symlink():
            return False
        return first.stat().st_mtime > second.stat().st_mtime

    def _has_same_settings(self, job: Job) -> bool:
        names, sections = job.wildcards, {"corpus": "corpora", "vocabulary": "vocabularies"}
        if any(self.then.get(key) != self.now.get(key) for key in ("seed", "slang")):
            return False
        if "system" in names:
            return self._is_same_system(names["system"], job.outputs[0].name == MANIFEST)
        declared = [(sections[sort], names[sort]) for sort in sections.keys() & names]
        sources = (
            self.experiment.corpora[names["corpus"]].named("source") if "corpus" in names else []
        )
        is_same = all(self.then.get(k, {}).get(n) == _as_then(self.now[k][n]) for k, n in declared)
        return is_same and all(map(self.is_same_source, sources))

    def _is_same_system(self, name: str, wholly: bool) -> bool:
        system = self.experiment.systems[name].with_paths_from(None)
        folder = self.layout.system(name)
        with suppress(InputError, OSError):
            stored = read_manifest(folder)
            if any(self.run.checksums.of(folder / n) != sha for n, sha in stored.files.items()):
                return False
            if wholly and any(
                self.then["languages"][k] != self.now["languages"][k] for k in ("source", "target")
            ):
                return False
            if wholly or not system.recipe():
                has_same_files = not self.experiment.systems[name].own_files()
                has_same_files &= all(map(self.is_same_source, system.named("source")))
                return stored.system.as_json() == system.as_json() and has_same_files
            return stored.system.recipe() == system.recipe()
        return False

    def _is_same_source(self, name: str) -> bool:
        then, now = (
            study["sources"].get(name, {}) | {"credit": ""} for study in (self.then, self.now)
        )
        if then != now or not (path := self.experiment.sources[name].path):
            return bool(then == now)
        with path.open("rb") as file:
            start = hashlib.sha256(file.read(2**26)).hexdigest()[:16]
        return self.fingerprints.get(name) == f"{path.stat().st_size}-{start}"
