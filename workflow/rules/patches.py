"""Every method of Snakemake's that noisymt replaces, each with the reason why it must.

Snakemake has no hook or setting for any of these. docs/pipeline.md has the promises that they keep.
"""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.exceptions import MissingRuleException
from snakemake.io import _IOFile
from snakemake.jobs import Job


def keep_existing_outputs() -> None:
    """Snakemake deletes a job's outputs before it starts and after it fails.

    A trained system would be lost so, as would the user's files in an output's folder.
    """
    Job.remove_existing_output = Job.cleanup = _nothing


def ignore_file_times() -> None:
    """Snakemake fails a job whose input has a time in the future, as a copied file may."""
    DAG.check_output_mtime = _nothing


def take_literally(files: Collection[Path]) -> None:
    """Snakemake reads braces in a file's name as a wildcard, and has no way to escape them."""
    names, apply = {file.as_posix() for file in files}, _IOFile.apply_wildcards
    _IOFile.apply_wildcards = lambda file, given: file if str(file) in names else apply(file, given)


def take_as_given(files: Collection[Path]) -> None:
    """Snakemake would make the user's file again, if it has a result's name and place."""
    names, find = {file.as_posix() for file in files}, DAG.file2jobs

    async def file2jobs(dag: Any, targetfile: str, **options: Any) -> Any:
        if str(targetfile) in names:
            raise MissingRuleException(targetfile)
        return await find(dag, targetfile, **options)

    DAG.file2jobs = file2jobs


def choose_jobs(choose: Callable[[Any], set[Any]]) -> None:
    """Snakemake reruns all that follows a missing file, so a deleted corpus would retrain systems.

    `ancient` inputs do not prevent that. Nor would a dry run plan for outdated files, which stay.
    """

    async def update_needrun(dag: Any, create_inventory: bool = False) -> None:
        chosen = choose(dag)
        dag._needrun, dag._len = chosen, len(chosen)
        for job in chosen:
            dag._n_until_ready[job] = len(chosen.intersection(dag.dependencies[job]))

    DAG.update_needrun = update_needrun


def around_each_job(rule: Any, wrapper: Callable[..., None]) -> None:
    """A job's outputs must arrive whole and recorded, also from plain shell in an image."""
    run = rule.run_func
    # Not a partial, since `--lint` reads the function's code.
    rule.run_func = lambda *arguments, **options: wrapper(run, *arguments, **options)


def around_the_run(workflow: Any, wrapper: Callable[..., None]) -> None:
    """Snakemake calls no handler in a dry run or with nothing to do, and none can plan again."""
    workflow.execute = partial(wrapper, workflow.execute)


def around_planning(workflow: Any, wrapper: Callable[..., None]) -> None:
    """Outdated files may go only once the plan has passed its checks, and before any job starts."""
    workflow._build_dag = partial(wrapper, workflow._build_dag)


def around_own_report(workflow: Any, wrapper: Callable[..., None]) -> None:
    """`--report` would publish outdated tables."""
    workflow.create_report = partial(wrapper, workflow.create_report)


def around_deleting(workflow: Any, wrapper: Callable[..., None]) -> None:
    """`--delete-all-output` would delete trained systems."""
    workflow.delete_output = partial(wrapper, workflow.delete_output)


async def _nothing(*arguments: Any, **options: Any) -> None:
    pass
