# Scores, tables, figures and the page: for the whole experiment, or for one named target.
#
# The `view` wildcard is empty for the first, and `targets/NAME/` for the second.

import shutil

PARTIAL = Path(OUT, "partial")
TARGETS = {view_of(target): target for target in ["", *EXPERIMENT.targets]}
FINDINGS = shlex.join(["--experiment", str(EXPERIMENT_FILE), "--engine", ENGINE, "--results", OUT])
REPORT_RULES = (
    "collect_scores",
    "compare_systems",
    "report_table",
    "report_figures",
    "report_page",
)


def target_of(wildcards):
    return TARGETS[wildcards.view]


def comparison_settings(wildcards):
    target = target_of(wildcards)
    tables = [table for table in EXPERIMENT.tables_of(target).values() if hasattr(table, "metrics")]
    claims = [
        claim.as_json("metric", "tests", "above") for claim in EXPERIMENT.claims_of(target).values()
    ]
    return (
        EXPERIMENT.cells(target),
        claims,
        [(table.metrics(), EXPERIMENT.layout(table)) for table in tables],
    )


def table_settings(wildcards):
    table = EXPERIMENT.tables.get(wildcards.table)
    if not table:
        return EXPERIMENT.as_json("claims" if wildcards.table == "claims" else "tests")
    layout = EXPERIMENT.layout(table) if hasattr(table, "tests") else None
    return table.as_json(), layout, EXPERIMENT.as_json("tests")


def announce_reports():
    for job in workflow.dag.jobs:
        if job.rule.name == "report_page":
            shutil.rmtree(PARTIAL, ignore_errors=True)
            print(f"\nThe report is {job.output[0]}", file=sys.stderr)


def write_partial_report():
    """After a failure, replace the outdated report with one of the work that is current."""
    from noisymt.metrics.records import collect
    from noisymt.report.findings import Findings
    from noisymt.report.page import write_findings

    dag = workflow.dag
    done = {f for job in dag.jobs if dag.finished(job) or not dag.needrun(job) for f in job.output}
    reported = {f for job in dag.jobs if job.rule.name in REPORT_RULES for f in job.output}
    for outdated in [PARTIAL, *map(Path, reported - done)]:
        shutil.rmtree(outdated) if outdated.is_dir() else outdated.unlink(missing_ok=True)
    if cells := [Path(file) for file in score_files("") if file in done]:
        scores, page = PARTIAL / "scores.tsv", PARTIAL / "report.html"
        collect(cells, scores)
        files = [scores, *(Path(file) for file in page_files("") if file in done - reported)]
        write_findings(Findings(EXPERIMENT, "", Path(OUT), files, "failed or not run"), page)
        print(f"\nWhat did finish is in {page}", file=sys.stderr)


wildcard_constraints:
    view="(?:" + "|".join(TARGETS) + ")",


localrules:
    collect_scores,
    report_table,
    report_page,


rule collect_scores:
    input:
        lambda w: score_files(target_of(w)),
    output:
        report(OUT + "/{view}scores.tsv", category="Scores"),
    log:
        OUT + "/logs/{view}report/scores.log",
    benchmark:
        OUT + "/benchmarks/{view}report/scores.tsv"
    resources:
        mem_mb=200,
        runtime=5,
    shell:
        "{STEP} {log:q} metrics.records:collect --cells {input:q} --table {output:q}"


rule compare_systems:
    input:
        scores=OUT + "/{view}scores.tsv",
        counts=lambda w: count_files(with_replicas(EXPERIMENT.cells(target_of(w)))),
    output:
        report(OUT + "/{view}significance.tsv", category="Scores"),
    log:
        OUT + "/logs/{view}report/significance.log",
    benchmark:
        OUT + "/benchmarks/{view}report/significance.tsv"
    resources:
        mem_mb=memory(3000),
        runtime=minutes(30),
    params:
        settings=comparison_settings,
        target=target_of,
    shell:
        "{STEP} {log:q} metrics.comparisons:compare --experiment {EXPERIMENT_FILE:q}"
        " --target={params.target} --scores {input.scores:q} --counts {input.counts:q}"
        " --table {output:q}"


rule report_table:
    input:
        lambda w: table_files(target_of(w), w.table),
    output:
        [report(OUT + "/{view}tables/{table}" + end, category="Tables") for end in FORMATS],
    log:
        OUT + "/logs/{view}table/{table}.log",
    benchmark:
        OUT + "/benchmarks/{view}table/{table}.tsv"
    resources:
        mem_mb=500,
        runtime=5,
    params:
        settings=table_settings,
        target=target_of,
    shell:
        "{STEP} {log:q} report.tables:write_table {FINDINGS} --target={params.target}"
        " --files {input:q} --tables {output:q}"


rule report_figures:
    input:
        lambda w: figure_files(target_of(w)),
    output:
        report(directory(OUT + "/{view}figures"), patterns=["{name}.pdf"], category="Figures"),
    log:
        OUT + "/logs/{view}report/figures.log",
    benchmark:
        OUT + "/benchmarks/{view}report/figures.tsv"
    resources:
        mem_mb=memory(3000),
        runtime=minutes(20),
    params:
        settings=lambda w: EXPERIMENT.as_json("attention", "tests"),
        target=target_of,
    shell:
        "{STEP} {log:q} report.figures:write_figures {FINDINGS} --target={params.target}"
        " --files {input:q} --folder {output:q}"


rule report_page:
    input:
        lambda w: page_files(target_of(w)),
    output:
        report(OUT + "/{view}report.html", category="Report"),
    log:
        OUT + "/logs/{view}report/page.log",
    benchmark:
        OUT + "/benchmarks/{view}report/page.tsv"
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        settings=lambda w: json.dumps(EXPERIMENT.settings()),
        target=target_of,
    shell:
        "{STEP} {log:q} report.page:write_page {FINDINGS} --target={params.target}"
        " --files {input:q} --page {output:q}"
