"""How a job's outputs reach the results folder: written elsewhere, checked, and then moved in."""

import shutil
import tempfile
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.layout import MODEL, Layout
from noisymt.core.progress import say
from noisymt.core.stages import REVISIONS, code_checksum
from noisymt.pipeline.freshness.inputs import inputs_among
from noisymt.pipeline.freshness.recipes import Job, Recipes
from noisymt.pipeline.freshness.records import (
    Record,
    all_records,
    files_in,
    new_record,
    records_of,
    with_files,
)
from noisymt.pipeline.freshness.removal import Removal, delete, is_there, make_room, prune
from noisymt.pipeline.freshness.run import Run
from noisymt.systems.effort import seconds_in


class Writer:
    def __init__(self, run: Run, recipes: Recipes, job: Job) -> None:
        self.run, self.recipes, self.job = run, recipes, job
        self.layout, self.root, self.checksums = run.layout, run.layout.root, run.checksums
        self.inputs = {file: self._record_of(file) for file in recipes.made_inputs(job)}
        made = {file: record.checksum() for file, record in self.inputs.items()}
        self.records = [new_record(recipes, job, output, made) for output in job.outputs]

    def write(self, command: Callable[[dict[Path, Path]], None]) -> float | None:
        """`command` is given the places to use instead of its outputs, and of some inputs.

        If the same work has been done before, it is not done again, and its seconds are returned.
        """
        self._require_live_run()
        is_forced = not self.run.snapshot.forced.isdisjoint(self.job.outputs)
        if not is_forced and all(map(self._is_in_place, self.records)):
            return seconds_in(self.layout.benchmark_beside(self.job.log))
        with tempfile.TemporaryDirectory(dir=self.run.folder, ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            places = {self.root / r.output: make_room(scratch / r.output) for r in self.records}
            earlier = None if is_forced else self._set_aside()
            self._make_way()
            seconds = self._copy_back(*earlier, scratch) if earlier else None
            if not earlier:
                command(places | self._without_users_files(scratch / "inputs"))
            self._check_inputs()
            self._move_in(scratch)
        if earlier:
            self._forget(*earlier)
        return seconds

    def _record_of(self, output: Path) -> Record:
        for record in records_of(self.root, output):
            if record.lineage == self.recipes.lineage(output) and record.files:
                return record
        raise InputError(f"{output} has lost its record during the run; run again.")

    def _without_users_files(self, scratch: Path) -> dict[Path, Path]:
        """Links to an input's own files, if the user has put others in its folder."""
        if self.job.rule not in REVISIONS:
            return {}
        places = {}
        for folder, record in self.inputs.items():
            if len(files_in(folder)) > len(record.files):
                places[folder] = scratch / record.output
                for name in record.files:
                    make_room(scratch / name).symlink_to((self.root / name).absolute())
        return places

    def _is_in_place(self, wanted: Record) -> bool:
        records = records_of(self.root, self.root / wanted.output)
        same = [r for r in records if (r.lineage, r.work()) == (wanted.lineage, wanted.work())]
        return any(record.is_whole(self.root, self.checksums) for record in same)

    def _make_way(self) -> None:
        """Removes the earlier outputs, and saves records without files, which list the log."""
        parts = {
            file for out in self.job.outputs for file in out.parent.glob("*") if out.name == MODEL
        }
        earlier = {file: records_of(self.root, file) for file in {*parts, *self.job.outputs}}
        removal = Removal(self.layout, self.checksums, earlier)
        for output in filter(earlier.get, self.job.outputs):
            removal.add(output)
        removal.carry_out()
        for model in removal.models:
            to = removal.aside / self.layout.name(model.parent)
            say(f"{model.parent} is moved to {to}, because it is trained again.")
        make_room(self.job.log).unlink(missing_ok=True)
        make_room(self.layout.benchmark_beside(self.job.log))
        for record in self.records:
            record.save(self.root)

    def _require_live_run(self) -> None:
        if not self.run.saved.exists():
            raise InputError("the run that started this job has ended, so the job writes nothing.")

    def _check_inputs(self) -> None:
        self._require_live_run()
        for file in self.job.inputs:
            if file in self.inputs:
                is_same = self.inputs[file].is_whole(self.root, self.checksums)
            else:
                is_same = self.checksums.of(file) == self.recipes.given[file]
            if not is_same:
                raise InputError(f"{file} has changed since the run began; run again.")
        if self.job.rule not in REVISIONS and code_checksum() != self.recipes.code:
            raise InputError("noisymt's code has changed since the run began; run again.")

    def _move_in(self, scratch: Path) -> None:
        """The record goes first, so that a kill leaves no file without one."""
        records = [with_files(record, scratch, self.checksums) for record in self.records]
        for record in records:
            if not record.files:
                raise InputError(f"the job wrote nothing for {self.root / record.output}.")
        in_the_way = Removal(self.layout, self.checksums, {})
        in_the_way.moved += [self.root / name for record in records for name in record.files]
        self._require_live_run()
        for file in filter(is_there, in_the_way.moved):
            say(f"{file} is moved to {in_the_way.aside}, because a job writes a file of that name.")
        in_the_way.carry_out()
        for record in records:
            record.save(self.root)
            for name in record.files:
                shutil.move(scratch / name, make_room(self.root / name))
            if (output := self.root / record.output).name == MODEL:
                shutil.rmtree(self.layout.checkpoints(output.parent.name), ignore_errors=True)

    # Work that was set aside

    def _set_aside(self) -> tuple[Path, list[Record]] | None:
        """A folder that holds this job's work, perhaps under another system's name."""
        if not all(map(self.layout.is_expensive, self.job.outputs)):
            return None
        for folder in sorted(self.layout.aside.glob("*"), reverse=True):
            records = chain(*all_records(folder).values())
            same = [r for r in records if r.work() == self.records[0].work()]
            same = [r for r in same if r.is_whole(folder, self.checksums)]
            # A job's outputs lie in different folders at the top, and share their log.
            for log in sorted(
                {r.log for r in same}, key=lambda log: (log != self.records[0].log, log)
            ):
                by_top = {Path(r.output).parts[0]: r for r in same if r.log == log}
                tops = [Path(record.output).parts[0] for record in self.records]
                if by_top.keys() >= set(tops):
                    return folder, [by_top[top] for top in tops]
        return None

    def _copy_back(self, folder: Path, earlier: list[Record], scratch: Path) -> float:
        for old, new in zip(earlier, self.records, strict=True):
            for name in old.files:
                copy = scratch / (new.output + name.removeprefix(old.output))
                shutil.copy2(folder / name, make_room(copy))
        if (log := folder / earlier[0].log).exists():
            shutil.copy2(log, self.job.log)
        say(f"{self.job.outputs[0]} comes back from {folder}: nothing that shapes it has changed.")
        return seconds_in(Layout(folder).benchmark_beside(log))

    def _forget(self, folder: Path, earlier: list[Record]) -> None:
        """What is back under its own name is no longer kept aside, unless it is read there."""
        if (output := self.records[0].output) != earlier[0].output:
            return
        system = (folder / output).parent if Path(output).name == MODEL else None
        records = all_records(folder)
        rest = [record for file in records if file.parent == system for record in records[file]]
        whole = [record for record in [*earlier, *rest] if record.is_whole(folder, self.checksums)]
        files = [file for record in whole for file in record.paths(folder)]
        if not inputs_among(self.run.plan, files, self.layout.aside):
            delete(files)
            prune(files, self.layout.aside)
