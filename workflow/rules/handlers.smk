# What every run does: it times each job, and acts before the first and after the last.

import atexit
import shutil

from noisymt.reporting import write_partial_report

REPORT_RULES = "collect_scores compare_systems report_table report_figures report_page".split()


for logged in workflow.rules:
    if logged.log:
        logged.benchmark_modifier = logged.log_modifier
        logged.benchmark = LAYOUT.benchmark_beside(logged.log[0])


onstart:
    with stopping_at_a_mistake():
        PLAN.require_extras(PLAN.system_in(j.rule.name, j.wildcards) for j in workflow.dag.jobs)
        OWNERSHIP.claim()
        for check in BEFORE_ANY_JOB:
            check(workflow.dag.needrun_jobs())
    # Under Snakemake's default rate limit, each finished job starts one more timer, until the
    # timers take a whole core. No run nears its 100 jobs a second, and a user's lower limit stays.
    limit = workflow.scheduler.job_rate_limiter
    if limit and limit.max_jobs >= 100 * limit.timespan:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    for job in workflow.dag.jobs:
        if job.rule.name == "report_page":
            shutil.rmtree(LAYOUT.partial.page.parent, ignore_errors=True)
            print(f"\nThe report is {job.output[0]}", file=sys.stderr)


onerror:
    # Snakemake's account of a failure buries the user's errors, so they are printed again last.
    logs = [Path(log) for job in workflow.scheduler.failed for log in job.log]
    if errors := sorted({error for log in logs for error in step.errors_in(log)}):
        atexit.register(print, "", *errors, sep="\n", file=sys.stderr)
    dag = workflow.dag
    current = [job for job in dag.jobs if dag.finished(job) or not dag.needrun(job)]
    done = {Path(file) for job in current for file in job.output}
    reported = {
        Path(f) for job in dag.jobs if job.rule.name in REPORT_RULES for f in job.output
    }
    if write_partial_report(PLAN.views[""], done - reported, outdated=reported - done):
        print(f"\nWhat did finish is in {LAYOUT.partial.page}", file=sys.stderr)
