# Measurements, and the scores, tables, figures and page of the whole experiment or of one goal.

from noisymt.evaluation import learnt, resampling
from noisymt.evaluation.results import SHEETS
from noisymt.experiment.analyses.jobs import inputs_of, settings_of
from noisymt.experiment.analyses.provenance import software
from noisymt.text.language_names import code_of
from noisymt.core.layout import Reports

REPORTS = Reports(LAYOUT.root, "{view}")
SETTINGS = RUN.digest
RESULTS = shlex.join(["--experiment", str(RUN.saved_for_reports), "--root", OUT])
with stopping_at_an_error():
    RESAMPLING_SEED = resampling.seed()

LEARNT = PLAN.learnt_metrics
METRICS_FETCHED = [LAYOUT.metric_fetched(metric) for metric in LEARNT]
NETWORK_FILES += METRICS_FETCHED
# On a compute node with no network, Hugging Face's client would wait for it before using its cache.
OFFLINE = "" if workflow.is_main_process else "HF_HUB_OFFLINE=1"


ruleorder: run_learnt_metrics > run_analysis


wildcard_constraints:
    view="(?:" + "|".join(PLAN.views) + ")",
    job="[^/]+",
    table=one_of(PLAN.separate_tables),


rule run_analysis:
    input:
        lambda w: inputs_of(PLAN.measurements[w.job]),
    output:
        LAYOUT.measurement("{job}"),
    log:
        LAYOUT.log("measure", "{job}"),
    resources:
        mem_mb=memory(2000, per_gb=500),
        runtime=minutes(10, per_gb=60),
    params:
        settings=lambda w: settings_of(PLAN.measurements[w.job], LAYOUT.root),
        seed=RESAMPLING_SEED,
    shell:
        "{STEP} {log:q} pipeline.reporting:measure {RESULTS} --device {DEVICE} --measurement {output:q}"


rule fetch_metric:
    input:
        lambda w: learnt.files_of(LEARNT[w.metric]),
    output:
        LAYOUT.metric_fetched("{metric}"),
    log:
        LAYOUT.log("download", "metrics/{metric}"),
    wildcard_constraints:
        metric=one_of(LEARNT),
    localrule: True
    params:
        request=lambda w: LEARNT[w.metric],
        language=lambda w: code_of(EXPERIMENT.languages.target),
    shell:
        "{STEP} {log:q} evaluation.learnt:fetch --request {params.request:q}"
        " --language={params.language:q} --fetched {output:q}"


rule run_learnt_metrics:
    """As `run_analysis`, for a job that also runs the model of COMET or of BERTScore."""
    input:
        texts=lambda w: inputs_of(PLAN.measurements[w.job]),
        models=lambda w: [file for request in LEARNT.values() for file in learnt.files_of(request)],
        fetched=ancient(METRICS_FETCHED),
    output:
        LAYOUT.measurement("{job}"),
    log:
        LAYOUT.log("measure", "{job}"),
    wildcard_constraints:
        job=one_of(PLAN.learnt_jobs()),
    resources:
        mem_mb=sizing.learnt_memory(LEARNT),
        runtime=sizing.learnt_minutes(LEARNT, DEVICE == "gpu", limit=MACHINE.max_runtime),
        gpu=int(DEVICE == "gpu"),
    params:
        settings=lambda w: settings_of(PLAN.measurements[w.job], LAYOUT.root),
        seed=RESAMPLING_SEED,
        versions=[learnt.versions_of(request) for request in LEARNT.values()],
    shell:
        "{OFFLINE} {STEP} {log:q} pipeline.reporting:measure {RESULTS} --device {DEVICE}"
        " --measurement {output:q}"


rule collect_scores:
    """Joins the tests' results, and tests the differences that tables and claims declare."""
    input:
        lambda w: list(PLAN.views[w.view].scoring()),
    output:
        results=directory(REPORTS.results),
        sheets=[report(REPORTS.sheet(name), category="Scores") for name in SHEETS],
    log:
        REPORTS.log("report", "scores"),
    resources:
        mem_mb=memory(3000),
        runtime=minutes(30),
    params:
        settings=SETTINGS,
        seed=RESAMPLING_SEED,
    shell:
        "{STEP} {log:q} pipeline.reporting:collect {RESULTS} --view={wildcards.view}"
        " --folder {output.results:q} --sheets {output.sheets:q}"


rule report_table:
    input:
        lambda w: PLAN.table_inputs(w.view, [w.table]),
    output:
        [report(file, category="Tables") for file in REPORTS.tables("{table}")],
    log:
        REPORTS.log("table", "{table}"),
    localrule: True
    params:
        settings=SETTINGS,
    shell:
        "{STEP} {log:q} pipeline.reporting:write_tables {RESULTS} --view={wildcards.view}"
        " --files {input:q} --tables {output:q}"


# One job writes all of a report's other tables. Each report has its own, and so its own rule.
for goal in ["", *EXPERIMENT.targets]:
    prefix = LAYOUT.reports(goal).prefix

    rule:
        name:
            f"report_tables_of_{goal}" if goal else "report_tables"
        input:
            lambda w: PLAN.table_inputs(w.view, PLAN.tables_of_scores(w.view)),
        output:
            [
                report(file, category="Tables")
                for name in PLAN.tables_of_scores(prefix)
                for file in REPORTS.tables(name)
            ],
        log:
            REPORTS.log("report", "tables"),
        wildcard_constraints:
            view=f"(?:{prefix})",
        localrule: True
        params:
            settings=SETTINGS,
        shell:
            "{STEP} {log:q} pipeline.reporting:write_tables {RESULTS} --view={wildcards.view}"
            " --files {input:q} --tables {output:q}"


rule report_page:
    input:
        lambda w: PLAN.page_inputs(w.view),
    output:
        page=report(REPORTS.page, category="Report"),
        figures=report(directory(REPORTS.figures), patterns=["{name}.pdf"], category="Figures"),
    log:
        REPORTS.log("report", "page"),
    resources:
        mem_mb=memory(3000),
        runtime=minutes(20),
    params:
        settings=SETTINGS,
        title=lambda w: LAYOUT.root.name,
        software=lambda w: software(),
    shell:
        "{STEP} {log:q} pipeline.reporting:write_page {RESULTS} --view={wildcards.view}"
        " --files {input:q} --run {RUN.saved:q} --figures {output.figures:q} --page {output.page:q}"
