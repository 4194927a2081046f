"""One run: the experiment, the user's files and the code, as they were when it began."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from noisymt.core.errors import InputError
from noisymt.core.lines import digest, write_json
from noisymt.core.machine import Machine, load_machine
from noisymt.core.paths import RUN_VARIABLE
from noisymt.core.settings import Settings
from noisymt.core.stages import code_checksum
from noisymt.corpora.seen import first_seen
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.experiment.schema import Experiment
from noisymt.pipeline.freshness.checksums import Checksums
from noisymt.pipeline.plan import Plan


class RunSnapshot(Settings):
    """Jobs may write only while this is saved. The end of the run, or the next run, deletes it."""

    name: str
    machine: Machine
    file: Path
    experiment: Experiment
    given: dict[Path, str]  # The user's files, with their checksums.
    code: str
    forced: set[Path] = set()  # noqa: RUF012


class Run:
    def __init__(self, snapshot: RunSnapshot, checksums: Checksums) -> None:
        self.snapshot, self.checksums = snapshot, checksums
        self.plan = Plan(snapshot.machine, snapshot.file, snapshot.experiment)
        self.layout = self.plan.layout
        self.folder = self.layout.runs / snapshot.name
        self.saved, self.saved_for_reports = self.folder / "run.json", self.folder / "shown.json"

    @cached_property
    def shown(self) -> Experiment:
        """The experiment for reports: with each local source's checksum, and no machine's paths."""
        experiment, given = self.snapshot.experiment, self.snapshot.given
        sources = dict(experiment.sources)
        for name, source in experiment.sources.items():
            if source.path:
                pin = {} if source.checksum else {"sha256": given[source.path]}
                sources[name] = source.model_copy(update={"path": Path(source.path.name), **pin})
        systems = {
            name: system.with_paths_from(None) for name, system in experiment.systems.items()
        }
        slang = experiment.slang and Path(experiment.slang.name)
        return experiment.model_copy(
            update={"sources": sources, "systems": systems, "slang": slang}
        )

    @cached_property
    def digest(self) -> str:
        return digest([self.shown.model_dump(mode="json"), list(self.snapshot.given.values())])

    @contextmanager
    def owning_the_folder(self) -> Iterator[None]:
        """Keeps other runs out, and stops an earlier run's jobs from writing."""
        lock = FileLock(self.layout.lock, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another run is working in {self.layout.root}.") from None
        try:
            self._dismiss_jobs()
            yield
        finally:
            self._dismiss_jobs()
            lock.release()

    def check_copies(self) -> None:
        """Refuses a local copy of a download with no checksum, if it may be the wrong file."""
        sources, machine = self.plan.experiment.sources, self.plan.machine
        copies = {
            name: next(filter(Path.is_file, machine.copies(name, sources[name].mirrored_as)), None)
            for name in self.plan.downloads
        }
        # Jobs read these records too, so a damaged one is refused before any starts.
        firsts = {name: first_seen(self.plan.source_file(name)) for name in copies}
        for name, copy in copies.items():
            if not copy or sources[name].checksum:
                continue
            url = sources[name].url
            others = [
                other for other in copies if copies[other] == copy and sources[other].url != url
            ]
            if others and copy != machine.sources.get(name):
                raise InputError(
                    f"{copy} could be sources.{name} or sources.{others[0]} of {self.plan.file}. "
                    "Keep each under the last folders of its address, or name it in `sources=`."
                )
            if (
                (first := firsts[name])
                and first.url == url
                and first.sha256 != self.checksums.of(copy)
            ):
                raise InputError(
                    f"{copy} is not the file that {self.layout.root} was made from. To use it, "
                    f"give its checksum as sources.{name}.sha256 in {self.plan.file}."
                )

    def open_to_jobs(self, forced: set[Path]) -> None:
        self.snapshot = self.snapshot.model_copy(update={"forced": forced})
        write_json(self.saved_for_reports, self.shown.model_dump(mode="json"))
        write_json(self.saved, self.snapshot.model_dump(mode="json"))
        os.environ[RUN_VARIABLE] = str(self.saved.absolute())

    def _dismiss_jobs(self) -> None:
        for saved in self.layout.runs.glob(f"*/{self.saved.name}"):
            saved.unlink()
        shutil.rmtree(self.layout.runs, ignore_errors=True)


def begin(config: dict[str, Any]) -> Run:
    machine = load_machine(config)
    file = find_experiment(machine.experiment)
    experiment = load_experiment(file, machine.engine)
    checksums = _checksums(machine, file)
    given = {path: checksums.of(path) for path in experiment.own_files()}
    snapshot = RunSnapshot(
        name=uuid.uuid4().hex[:8],
        machine=machine,
        file=file,
        experiment=experiment,
        given=given,
        code=code_checksum(),
    )
    return Run(snapshot, checksums)


def join() -> Run:
    """A cluster's job reads the Snakefile again, but not the experiment, which may be edited."""
    if not (saved := Path(os.environ.get(RUN_VARIABLE, ""))).is_file():
        raise InputError("the run that submitted this job has ended, so the job does nothing.")
    snapshot = RunSnapshot.model_validate_json(saved.read_bytes())
    return Run(snapshot, _checksums(snapshot.machine, snapshot.file))


def _checksums(machine: Machine, file: Path) -> Checksums:
    root = machine.folder_for(file)
    return Checksums(Path(f".snakemake/checksums/{digest(str(root.absolute()))}.json"))
