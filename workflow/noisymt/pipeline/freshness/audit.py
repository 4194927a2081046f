"""Judging each file of a results folder by its record. Nothing is changed here."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from noisymt.core.layout import MANIFEST, MODEL
from noisymt.pipeline.freshness.checksums import Checksums
from noisymt.pipeline.freshness.names import SNAKEMAKES_MARK, looks_like_ours
from noisymt.pipeline.freshness.recipes import Recipes
from noisymt.pipeline.freshness.records import Record, files_in, walk
from noisymt.systems.lines.usage import why_outdated


class Audit:
    def __init__(
        self, recipes: Recipes, checksums: Checksums, records: Mapping[Path, list[Record]]
    ) -> None:
        self.recipes, self.layout, self.records = recipes, recipes.layout, records
        self._has_diverged, self.cause = cache(self._diverged), cache(self._cause)
        root = self.layout.root
        valid = {f: r for f in records if (r := self._matching(f)) and not self._has_diverged(f)}
        # A run may use these as they are.
        self.current = {file for file, record in valid.items() if record.is_whole(root, checksums)}
        self.current -= {file for file in self.current if self._lacks_a_part(file)}
        # An absent file's record stays, to say what the file must be when it is made again.
        self.kept = {
            file: record
            for file, record in valid.items()
            if file in self.current or record.is_absent(root)
        }
        self.outdated = [file for file in records if records[file] != [self.kept.get(file)]]
        # Translations whose answers are in doubt. They may be all that is left of a system.
        self.superseded = [file for file in self.outdated if self._why_superseded(file)]
        # Each output that is there but has no record, with its files.
        self.unrecorded = dict(self._unrecorded())

    def _matching(self, output: Path) -> Record | None:
        records = self.records.get(output, [])
        return next((r for r in records if r.lineage == self.recipes.lineage(output)), None)

    def _diverged(self, output: Path) -> bool:
        """Whether something before it was made again and came out different, as on a GPU."""
        job, record = self.recipes.job_of(output), self._matching(output)
        if not job:
            return False
        if self._why_superseded(output):
            return True
        used = dict(record.inputs) if record else {}
        for file in self.recipes.made_inputs(job):
            then, now = used.get(self.layout.name(file)), self._matching(file)
            if self._has_diverged(file) or (then and now and now.checksum() not in ("", then)):
                return True
        return False

    def _why_superseded(self, output: Path) -> str:
        job = self.recipes.job_of(output)
        if not job or job.rule != "ask":
            return ""
        usage = self.layout.usage(job.wildcards["system"], job.wildcards["text"])
        return why_outdated(usage, self.layout.answers)

    def _lacks_a_part(self, output: Path) -> bool:
        """A manifest stands for its system's whole folder."""
        job = self.recipes.job_of(output) if output.name == MANIFEST else None
        parts = [f for f in [*job.inputs, *job.outputs] if f.parent == output.parent] if job else []
        return not self.current.issuperset(parts)

    def _unrecorded(self) -> Iterator[tuple[Path, list[Path]]]:
        finished = {file for file, records in self.records.items() if any(r.files for r in records)}
        for file in walk(self.layout.root):
            output = file.parent if file.name == SNAKEMAKES_MARK else file
            if finished.isdisjoint((output, file.parent)) and self.recipes.job_of(output):
                ours = [part for part in files_in(output) if looks_like_ours(self.layout, part)]
                yield output, sorted({file, *ours})
        for folder in sorted(self.layout.root.glob(self.layout.name(self.layout.checkpoints("*")))):
            if self.layout.system(folder.parent.name, MODEL) not in self.kept:
                yield folder, files_in(folder)

    def _cause(self, output: Path) -> str:
        """Why a recorded file is not current, from the earliest change that led to it."""
        job, name = self.recipes.job_of(output), self.layout.name(output)
        if not job:
            return f"the experiment no longer declares {name}"
        if output not in self.records:
            return f"nothing shows that {name} was made as the experiment asks"
        record = self._matching(output) or self.records[output][0]
        if record.rule == job.rule and record.code != self.recipes.code_of(job):
            return f"noisymt has changed how {name} is made"
        if (record.rule, record.settings) != (job.rule, job.settings):
            return f"the settings of {name} have changed"
        for file in job.inputs:
            if file in self.records and file not in self.kept and not self._matching(file):
                return self.cause(file)
        if cause := self._why_superseded(output):
            return cause
        if self._matching(output) and not self._has_diverged(output):
            return f"{name} is not as noisymt wrote it"
        return f"an input of {name} has changed"
