"""Makes Snakemake schedule by the results folder's records, and not by times or by `.snakemake`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import patches
from choosing import Choice
from snakemake.exceptions import InputFunctionException, WorkflowError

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

TRAINING, ASKING = "train_neural", "ask"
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
            patches.around_each_job(rule, self._run_elsewhere)
        patches.keep_existing_outputs()
        patches.ignore_file_times()
        patches.take_literally([*run.snapshot.given, *run.plan.source_files(*run.plan.downloads)])
        patches.take_as_given(run.snapshot.given)
        if workflow.is_main_process:
            for rule in self.rules:
                rule.priority = partial(self._priority, rule)
            patches.choose_jobs(self._choose_jobs)
            patches.around_the_run(workflow, self._sweep_and_execute)
            patches.around_own_report(workflow, self._report_if_current)
            patches.around_deleting(workflow, self._delete_if_temporary)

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
                key: settings_in(value)
                for key, value in params.items()
                if key != "unrecorded" and (key != "revision" or value is not None)
            }
            shaping = [Path(file) for file in inputs if not file.is_ancient]
            log = Path(rule.expand_log(wildcards)[0])
            made = list(map(Path, outputs))
            yield Job(work_of(rule.name), wildcards, settings, shaping, made, log)

    def _run_elsewhere(
        self, run_rule: Callable[..., None], inputs: Any, outputs: Any, *rest: Any
    ) -> None:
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

    # Which jobs run, and in which order

    def _choose_jobs(self, dag: Any) -> set[Any]:
        self.first_sweep = Sweep(self.run, self.recipes, is_first=True)
        choice = Choice(dag, self.first_sweep)
        choice.give_reasons()
        self.forced = {Path(file) for job in choice.forced for file in job.output}
        self.priorities = priorities(self.run.plan, self._waiting(choice.jobs))
        return choice.jobs

    def _waiting(self, jobs: set[Any]) -> dict[str, list[str]]:
        """Maps the name of each of our jobs to the names of those that need its output."""
        names = {j: self.run.layout.job_name(j.log[0]) for j in jobs if j.rule in self.rules}
        later = self.workflow.dag.depending
        return {name: [names[j] for j in later[job] if j in names] for job, name in names.items()}

    def _priority(self, rule: Any, wildcards: Any) -> int:
        return self.priorities[self.run.layout.job_name(rule.expand_log(dict(wildcards))[0])]

    # A whole run

    def _sweep_and_execute(self, execute: Callable[..., None], **arguments: Any) -> None:
        executor = arguments["executor_plugin"].common_settings
        if executor.touch_exec:
            say("--touch does nothing: results are judged by their contents, and not their times.")
            return
        self.is_on_a_cluster = executor.non_local_exec and not executor.dryrun_exec
        self.workflow.execution_settings.ignore_incomplete = True  # Outputs arrive whole.
        patches.around_planning(self.workflow, partial(self._begin, is_dry=executor.dryrun_exec))
        execute = partial(execute, **arguments)
        with stopping_at_an_error():
            owner.check(self.run)
            own_inputs.check(self.run.plan, self.recipes)
            self.run.check_copies()
            with nullcontext() if executor.dryrun_exec else self.run.owning_the_folder():
                if self._execute_once(execute):
                    say("Some data came out differently, so what was made from it is made again.")
                    if self._execute_once(execute):
                        raise InputError(
                            f"{self.run.layout.root} changed during the run; run again."
                        )

    def _execute_once(self, execute: Callable[[], None]) -> bool:
        """Returns whether the sweep at its end took something that was asked for."""
        self.has_begun = False
        try:
            execute()
        finally:
            taken = self.sweep().outputs if self.has_begun else set()
        return any(Path(file) in taken for job in self.workflow.dag.jobs for file in job.output)

    def _begin(self, build_dag: Callable[[], None], is_dry: bool) -> None:
        build_dag()
        finished = self._systems_to_check()
        # A list, so that every one is checked.
        if not is_dry and [name for name in finished if outside.has_changed(self.run.plan, name)]:
            build_dag()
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

    def _report_if_current(
        self, report: Callable[..., None], *arguments: Any, **options: Any
    ) -> None:
        if outdated := Sweep(self.run, self.recipes, is_first=True).outputs:
            sys.exit(f"Error: {min(outdated)} is outdated; run the workflow before its --report.")
        report(*arguments, **options)

    def _delete_if_temporary(
        self, delete: Callable[..., None], only_temp: bool = False, dryrun: bool = False
    ) -> None:
        if not only_temp:
            root = self.run.layout.root
            sys.exit(f"Error: that would delete trained systems. To start afresh, delete {root}.")
        delete(only_temp, dryrun)
