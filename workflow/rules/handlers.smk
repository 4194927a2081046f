# What every run does: it times each job, and acts before the first and after the last.

import atexit

import patches
from snakemake_interface_logger_plugins.common import LogEvent

from noisymt.pipeline.reporting import write_partial_report
from noisymt.pipeline.reversals import claims_checked, exit_if_reversed

for logged in workflow.rules:
    if logged.log:
        logged.benchmark_modifier = logged.log_modifier
        logged.benchmark = LAYOUT.benchmark_beside(logged.log[0])

BEFORE_ANY_JOB.insert(
    0, lambda jobs: PLAN.require_extras(PLAN.system_in(j.rule.name, j.wildcards) for j in jobs)
)
SCHEDULING = Scheduling(workflow, RUN, BEFORE_ANY_JOB)


def claims_of_this_run():
    files = {Path(file) for job in workflow.dag.jobs for file in job.output}
    return claims_checked(EXPERIMENT.claims, PLAN.views.values(), files)


def execute_and_check_claims(execute, **arguments):
    """`onsuccess` would not do, as Snakemake skips it when there is nothing to build."""
    execute(**arguments)
    if not workflow.dryrun:
        with stopping_at_an_error():
            exit_if_reversed(claims_of_this_run())


if MACHINE.fail_if_reversed and workflow.is_main_process:
    BEFORE_ANY_JOB.append(lambda jobs: claims_of_this_run())
    patches.around_the_run(workflow, execute_and_check_claims)

TABLES_OF_JOBS = set()


def is_new(record):
    """A dry run would log its table of jobs twice."""
    if getattr(record, "event", None) != LogEvent.RUN_INFO:
        return True
    is_repeated = record.msg in TABLES_OF_JOBS
    TABLES_OF_JOBS.add(record.msg)
    return not is_repeated


logger.addFilter(is_new)


onstart:
    # Under Snakemake's default rate limit, each finished job starts one more timer, until the
    # timers take a whole core. No run nears its 100 jobs a second, and a user's lower limit stays.
    limit = workflow.scheduler.job_rate_limiter
    if limit and limit.max_jobs >= 100 * limit.timespan:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    for job in workflow.dag.jobs:
        if job.rule.name == "report_page":
            print(f"\nThe report is {job.output.page}", file=sys.stderr)


onerror:
    # Snakemake's account of a failure buries the user's errors, so they are printed again last.
    logs = [Path(log) for job in workflow.scheduler.failed for log in job.log]
    if errors := sorted({error for log in logs for error in step.errors_in(log)}):
        atexit.register(print, "", *errors, sep="\n", file=sys.stderr)
    if write_partial_report(RUN.shown.view(LAYOUT), SCHEDULING.sweep().current, RUN.snapshot):
        print(f"\nWhat did finish is in {LAYOUT.partial.page}", file=sys.stderr)
