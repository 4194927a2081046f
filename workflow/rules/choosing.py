"""Which jobs of Snakemake's DAG run, by the results folder's records."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from noisymt.pipeline.freshness.sweep import Sweep
from noisymt.pipeline.plan import work_of

FILLING = "fill_shard"


class Choice:
    """`sweep` says which files are current. It need not have been carried out."""

    def __init__(self, dag: Any, sweep: Sweep) -> None:
        self.dag, self.sweep, self.layout = dag, sweep, sweep.layout
        self.forced = {
            job for job in dag.jobs if job.rule in dag.forcerules or dag.forcefiles & {*job.output}
        }
        self.trained = {
            job for job in dag.jobs if any(map(self.layout.is_trained, map(Path, job.output)))
        }
        self.jobs = self.forced | set(filter(self._is_wanted, dag.jobs))
        while new := self._neighbours() - self.jobs:
            self.jobs |= new

    def give_reasons(self) -> None:
        """Snakemake prints these with each job."""
        for job in self.jobs:
            reason, before = self.dag.reason(job), self.dag.dependencies[job]
            reason.forced = job in self.forced
            reason.missing_output.update(self._lacking(job.output))
            for earlier in self.jobs.intersection(before):
                reason.updated_input_run.update(before[earlier])

    def _lacking(self, files: Iterable[str]) -> list[str]:
        return [file for file in files if not self._is_usable(Path(file))]

    def _is_usable(self, file: Path) -> bool:
        is_result = file.is_relative_to(self.layout.root)
        return file in self.sweep.current if is_result else file.exists()

    def _is_wanted(self, job: Any) -> bool:
        dag = self.dag
        if job in dag.targetjobs:
            whole = job.rule in dag.targetrules
            asked = [file for file in job.output if whole or file in dag.targetfiles]
            made = [file for files in dag.dependencies[job].values() for file in files]
            if self._lacking(asked if job.output else made):
                return True
        return any(Path(file) in self.sweep.outputs for file in job.output)

    def _neighbours(self) -> set[Any]:
        """The jobs whose outputs the chosen lack, and those that follow from the chosen.

        Data that is made again comes out as it was, so no training follows from it, and no job
        whose output is absent. All follows from a new training, which may come out differently.
        """
        dag = self.dag
        before = {
            earlier
            for job in self.jobs
            for earlier, files in dag.dependencies[job].items()
            if self._lacking(files)
        }
        after = {
            later
            for job in self.jobs
            for later, files in dag.depending[job].items()
            if later not in self.trained and not self._lacking(later.output)
            if not all(file.is_ancient for file in files)
        }
        models = {job for job in self.jobs & self.trained if work_of(job.name) != FILLING}
        return before | after | set(dag.bfs(dag.depending, *self.forced | models))
