"""Makes Snakemake schedule by the results folder's records, and not by times or by `.snakemake`.

Snakemake has no hooks for this, so all that touches its insides is here, and its version is pinned.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.exceptions import InputFunctionException, MissingRuleException, WorkflowError
from snakemake.io import _IOFile
from snakemake.jobs import Job as SnakemakeJob

from noisymt.core.errors import InputError, describe
from noisymt.core.paths import RUN_VARIABLE
from noisymt.core.progress import say
from noisymt.pipeline.estimate import Estimate
from noisymt.pipeline.freshness import inputs as own_inputs
from noisymt.pipeline.freshness import outside, owner
from noisymt.pipeline.freshness.recipes import Job, Recipes, settings_in
from noisymt.pipeline.freshness.run import Run
from noisymt.pipeline.freshness.sweep import Sweep
from noisymt.pipeline.freshness.writing import Writer
from noisymt.pipeline.plan import work_of
from noisymt.pipeline.priority import priorities
from noisymt.pipeline.summary import training_summary
from noisymt.step import log_error

TRAINING, FILLING, ASKING = "train_neural", "fill_shard", "ask"
BENCHMARK_ARGUMENT = 11  # Among the arguments of a rule's function that follow its output.


@contextmanager
def stopping_at_an_error() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {describe(error)}")


class Scheduling:
    """`checks` are called with the jobs that are to run, before anything is changed."""

    def __init__(self, workflow: Any, run: Run, checks: list[Callable[[list[Any]], None]]) -> None:
        self.workflow, self.run, self.checks = workflow, run, checks
        self.rules = [r for r in workflow.rules if r.output and self._is_ours(r.output[0])]
        self.recipes = Recipes(run.layout, self._jobs_for, run.snapshot.given, run.snapshot.code)
        self.has_begun, self.estimate = False, Estimate({}, [], cores=1)
        for rule in self.rules:
            rule.run_func = self._writing(rule, rule.run_func)
        # Outputs arrive whole, so Snakemake need not delete any. It would take users' files too.
        SnakemakeJob.remove_existing_output = SnakemakeJob.cleanup = _nothing
        DAG.check_incomplete = DAG.check_output_mtime = _nothing
        _take_literally([*run.snapshot.given, *run.plan.source_files(*run.plan.downloads)])
        _take_as_given(run.snapshot.given)
        if workflow.is_main_process:
            for rule in self.rules:
                rule.priority = partial(self._priority, rule)
            DAG.update_needrun = self._choose_jobs
            self._execute, workflow.execute = workflow.execute, self._sweep_and_execute
            self._build_dag, self._report = workflow._build_dag, workflow.create_report
            workflow.create_report = self._report_if_current
            self._delete, workflow.delete_output = workflow.delete_output, self._delete_if_temporary

    def sweep(self) -> Sweep:
        """After jobs have run: one may have given a new result that others were made from."""
        sweep = Sweep(self.run, self.recipes, is_first=False)
        say(*sweep.account(is_dry=False))
        sweep.carry_out()
        self.run.checksums.remember()
        return sweep

    # Rules as recipes

    def _is_ours(self, file: str) -> bool:
        return Path(file).is_relative_to(self.run.layout.root)

    def _jobs_for(self, output: Path) -> Iterator[Job]:
        name = output.as_posix()
        rules = [rule for rule in self.rules if any(file.match(name) for file in rule.output)]
        for rule in sorted(rules, reverse=True):
            wildcards = rule.get_wildcards(name)
            try:
                inputs, outputs = rule.expand_input(wildcards)[0], rule.expand_output(wildcards)[0]
                params = rule.expand_params(wildcards, inputs, outputs, None)[0]
            except InputFunctionException:  # The experiment has nothing of that name.
                continue
            settings = {
                key: settings_in(value) for key, value in params.items() if key != "unrecorded"
            }
            shaping = [Path(file) for file in inputs if not file.is_ancient]
            log = Path(rule.expand_log(wildcards)[0])
            made = list(map(Path, outputs))
            yield Job(work_of(rule.name), wildcards, settings, shaping, made, log)

    def _writing(self, rule: Any, run_rule: Callable[..., None]) -> Callable[..., None]:
        def run_elsewhere(inputs: Any, outputs: Any, *rest: Any) -> None:
            def command(places: dict[Path, Path]) -> None:
                def placed(files: Any) -> Any:
                    return type(files)(files, custom_map=lambda f: str(places.get(Path(f), f)))

                run_rule(placed(inputs), placed(outputs), *rest)

            job = self.recipes.job_of(Path(outputs[0]))
            assert job, f"the experiment does not declare {outputs[0]}"
            name, has_worked = self.run.layout.job_name(job.log), False
            self.estimate.start(name)
            try:
                seconds = Writer(self.run, self.recipes, job).write(command)
                has_worked = seconds is None
            except (InputError, OSError) as error:
                if self.run.saved.exists():
                    log_error(job.log, error)
                raise WorkflowError(describe(error)) from None
            finally:
                say(*self.estimate.finish(name, has_worked))
            if seconds is not None:  # The time of the job that really did the work.
                benchmark = rest[BENCHMARK_ARGUMENT]
                benchmark.running_time, benchmark.process_gone = seconds, True

        return run_elsewhere

    # Which jobs run

    async def _choose_jobs(self, create_inventory: bool = False) -> None:
        dag = self.workflow.dag
        self.first_sweep = Sweep(self.run, self.recipes, is_first=True)
        forced = {j for j in dag.jobs if j.rule in dag.forcerules or dag.forcefiles & set(j.output)}
        self.forced = {Path(file) for job in forced for file in job.output}
        chosen = forced | {job for job in dag.jobs if self._is_wanted(job)}
        while new := self._with_neighbours(chosen, forced) - chosen:
            chosen |= new
        for job in chosen:
            reason, before = dag.reason(job), dag.dependencies[job]
            reason.forced = job in forced
            reason.missing_output.update(self._lacking(job.output))
            reason.updated_input_run.update(
                *(before[other] for other in chosen.intersection(before))
            )
            dag._n_until_ready[job] = len(chosen.intersection(before))
        dag._needrun, dag._len = chosen, len(chosen)
        self.priorities = priorities(self.run.plan, self._waiting(chosen))

    def _lacking(self, files: Iterable[str]) -> list[str]:
        current = self.first_sweep.current
        return [
            f for f in files if not (Path(f) in current if self._is_ours(f) else Path(f).exists())
        ]

    def _is_wanted(self, job: Any) -> bool:
        dag = self.workflow.dag
        if job in dag.targetjobs:
            whole = job.rule in dag.targetrules
            asked = [file for file in job.output if whole or file in dag.targetfiles]
            made = [file for files in dag.dependencies[job].values() for file in files]
            if self._lacking(asked if job.output else made):
                return True
        return any(Path(file) in self.first_sweep.outputs for file in job.output)

    def _with_neighbours(self, chosen: set[Any], forced: set[Any]) -> set[Any]:
        """Adds the jobs whose outputs the chosen lack, and those that follow from the chosen.

        Data that is made again comes out as it was, so no training follows from it, and no job
        whose output is absent. All follows from a new training, which may come out differently.
        """
        dag = self.workflow.dag
        trained = {
            j for j in dag.jobs if any(self.run.layout.is_trained(Path(f)) for f in j.output)
        }
        before = {j for job in chosen for j, f in dag.dependencies[job].items() if self._lacking(f)}
        after = {
            later
            for job in chosen
            for later, files in dag.depending[job].items()
            if later not in trained and not self._lacking(later.output)
            if not all(file.is_ancient for file in files)
        }
        models = {job for job in chosen & trained if work_of(job.name) != FILLING}
        return before | after | set(dag.bfs(dag.depending, *forced | models))

    # In which order

    def _waiting(self, jobs: set[Any]) -> dict[str, list[str]]:
        """Maps the name of each of our jobs to the names of those that need its output."""
        names = {j: self.run.layout.job_name(j.log[0]) for j in jobs if j.rule in self.rules}
        later = self.workflow.dag.depending
        return {name: [names[j] for j in later[job] if j in names] for job, name in names.items()}

    def _priority(self, rule: Any, wildcards: Any) -> int:
        return self.priorities[self.run.layout.job_name(rule.expand_log(dict(wildcards))[0])]

    # A whole run

    def _sweep_and_execute(self, **arguments: Any) -> None:
        executor = arguments["executor_plugin"].common_settings
        if executor.touch_exec:
            say("--touch does nothing: results are judged by their contents, and not their times.")
            return
        self.is_on_a_cluster = executor.non_local_exec and not executor.dryrun_exec
        self.workflow._build_dag = lambda: self._begin(executor.dryrun_exec)
        with stopping_at_an_error():
            owner.check(self.run)
            own_inputs.check(self.run.plan, self.recipes)
            self.run.check_copies()
            with nullcontext() if executor.dryrun_exec else self.run.owning_the_folder():
                if self._execute_once(arguments):
                    say("Some data came out differently, so what was made from it is made again.")
                    if self._execute_once(arguments):
                        raise InputError(
                            f"{self.run.layout.root} changed during the run; run again."
                        )

    def _execute_once(self, arguments: dict[str, Any]) -> bool:
        """Returns whether the sweep at its end took something that was asked for."""
        self.has_begun = False
        try:
            self._execute(**arguments)
        finally:
            taken = self.sweep().outputs if self.has_begun else set()
        return any(Path(file) in taken for job in self.workflow.dag.jobs for file in job.output)

    def _begin(self, is_dry: bool) -> None:
        self._build_dag()
        finished = self._systems_to_check()
        # A list, so that every one is checked.
        if not is_dry and [name for name in finished if outside.has_changed(self.run.plan, name)]:
            self._build_dag()
        self.run.checksums.remember()
        jobs = list(self.workflow.dag.needrun_jobs())
        if not is_dry:
            for check in self.checks:
                check(jobs)
        if self.is_on_a_cluster:
            self.run.plan.require_a_device(
                self.run.plan.system_in(j.name, j.wildcards) for j in jobs
            )
        self.run.plan.require_gpu((j.wildcards.system for j in jobs if j.name == TRAINING), is_dry)
        names = [self.run.layout.job_name(log) for job in jobs for log in job.log]
        summary = training_summary(self.run.plan, names)
        if is_dry and not summary:
            summary = ["No system needs training."]
        say(*summary)
        say(*self.first_sweep.account(is_dry))
        if not self.is_on_a_cluster:
            self.estimate = Estimate.of(
                self.run.plan, names, self.workflow.resource_settings.cores or 1
            )
            say(*self.estimate.opening())
        if is_dry:
            checks = [(ASKING, {"system": name}) for name in finished]
            say(*self.run.plan.reached_by([*((job.name, job.wildcards) for job in jobs), *checks]))
        else:
            self.first_sweep.carry_out()
            self.workflow.iocache.deactivate()  # It still lists the files that have gone.
            owner.claim(self.run)
            if jobs:
                self.run.open_to_jobs(self.forced)
                self.workflow.register_envvars(RUN_VARIABLE)
                self.has_begun = True

    def _systems_to_check(self) -> list[str]:
        plan, dag = self.run.plan, self.workflow.dag

        def asked_by(jobs: Iterable[Any]) -> set[str]:
            return {job.wildcards.system for job in jobs if work_of(job.name) == ASKING}

        current, asked = self.first_sweep.current, asked_by(dag.needrun_jobs())
        names = outside.to_check(plan, current, asked_by(dag.jobs), asked)
        # A cluster's login node is no place for a program.
        return [
            n for n in names if not self.is_on_a_cluster or plan.experiment.systems[n].runs_locally
        ]

    def _report_if_current(self, *arguments: Any, **options: Any) -> None:
        if outdated := Sweep(self.run, self.recipes, is_first=True).outputs:
            sys.exit(f"Error: {min(outdated)} is outdated; run the workflow before its --report.")
        self._report(*arguments, **options)

    def _delete_if_temporary(self, only_temp: bool = False, dryrun: bool = False) -> None:
        if not only_temp:
            root = self.run.layout.root
            sys.exit(f"Error: that would delete trained systems. To start afresh, delete {root}.")
        self._delete(only_temp, dryrun)


def _take_literally(files: list[Path]) -> None:
    """Snakemake would read braces in these files' names as wildcards, and has no way to escape."""
    names, apply = {file.as_posix() for file in files}, _IOFile.apply_wildcards
    _IOFile.apply_wildcards = lambda file, given: file if str(file) in names else apply(file, given)


def _take_as_given(files: Iterable[Path]) -> None:
    """No rule makes the user's file, even if it lies among the results and has a result's name."""
    names, find = {file.as_posix() for file in files}, DAG.file2jobs

    async def file2jobs(dag: Any, targetfile: str, **options: Any) -> Any:
        if str(targetfile) in names:
            raise MissingRuleException(targetfile)
        return await find(dag, targetfile, **options)

    DAG.file2jobs = file2jobs


async def _nothing(*arguments: Any, **options: Any) -> None:
    pass
