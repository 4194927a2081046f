"""How this experiment and this code would make each file."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from noisymt.core.layout import Layout
from noisymt.core.lines import digest
from noisymt.core.stages import REVISIONS

_FREE_FORM = ("request",)  # Under these keys, a null is the user's own, and leaves a field out.


@dataclass(frozen=True)
class Job:
    rule: str
    wildcards: Mapping[str, str]
    settings: dict[str, Any]
    inputs: list[Path]
    outputs: list[Path]
    log: Path


def settings_in(value: Any) -> Any:
    """A rule's params as plain data. Keys set to null go, so a new optional key changes nothing."""
    if isinstance(value, str) and value.startswith("{"):
        value = json.loads(value)
    if isinstance(value, dict):
        return {
            key: item if key in _FREE_FORM else _without_nulls(item)
            for key, item in value.items()
            if item is not None
        }
    return value


def _without_nulls(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    return settings_in(value) if isinstance(value, dict) else value


class Recipes:
    """`jobs_for` gives the jobs that could write a file, the preferred first.

    `given` maps each of the user's own files to its checksum, and `code` is noisymt's.
    """

    def __init__(
        self,
        layout: Layout,
        jobs_for: Callable[[Path], Iterable[Job]],
        given: Mapping[Path, str],
        code: str,
    ) -> None:
        self.layout, self.jobs_for, self.given, self.code = layout, jobs_for, given, code
        self.job_of, self.lineage = cache(self._job_of), cache(self._lineage)

    def _job_of(self, output: Path) -> Job | None:
        """None if the experiment declares no such file."""
        jobs = self.jobs_for(output) if output.is_relative_to(self.layout.root) else []
        return next((job for job in jobs if all(map(self.job_of, self.made_inputs(job)))), None)

    def _lineage(self, output: Path) -> str:
        """A checksum of all that shapes a file, back to the user's files. No result is read."""
        if not (job := self.job_of(output)):
            return ""
        inputs = [self.given.get(file) or self.lineage(file) for file in job.inputs]
        return digest([self.layout.name(output), job.rule, self.code_of(job), job.settings, inputs])

    def made_inputs(self, job: Job) -> list[Path]:
        return [file for file in job.inputs if file not in self.given]

    def code_of(self, job: Job) -> str:
        return f"revision {REVISIONS[job.rule]}" if job.rule in REVISIONS else self.code
