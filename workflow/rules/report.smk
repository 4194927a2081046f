# Measurements, and the scores, tables, figures and page of the whole experiment or of one goal.

from noisymt.analyses.provenance import software
from noisymt.layout import Reports

REPORTS = Reports(LAYOUT.root, "{view}")
SETTINGS, TESTS = RUN.digest, EXPERIMENT.tests
RESULTS = shlex.join(["--experiment", str(RUN.saved_for_reports), "--root", OUT])


wildcard_constraints:
    view="(?:" + "|".join(PLAN.views) + ")",
    job="[^/]+",
    table=one_of(PLAN.views[""].tables),


rule import_labels:
    input:
        files=lambda w: PLAN.source_files(*TESTS[w.test].labels.named("source")),
        test=LAYOUT.corpus("{test}"),
    output:
        LAYOUT.labels("{test}"),
    log:
        LAYOUT.log("import_labels", "{test}"),
    localrule: True
    params:
        labels=lambda w: TESTS[w.test].labels.as_json(),
        sources=lambda w: PLAN.source_identities(TESTS[w.test].labels.named("source")),
    shell:
        "{STEP} {log:q} corpora.labels:import_labels --labels {params.labels:q}"
        " --sources {params.sources:q} --files {input.files:q} --test {input.test:q}"
        " --file {output:q}"


rule import_clean_reference:
    input:
        files=lambda w: PLAN.source_files(*TESTS[w.test].clean_reference.named("source")),
        test=LAYOUT.corpus("{test}"),
    output:
        LAYOUT.clean_reference("{test}"),
    log:
        LAYOUT.log("import_clean_reference", "{test}"),
    localrule: True
    params:
        readings=lambda w: f"[{TESTS[w.test].clean_reference.as_json()}]",
        sources=lambda w: PLAN.source_identities(TESTS[w.test].clean_reference.named("source")),
    shell:
        "{STEP} {log:q} systems.jobs:import_translation --readings {params.readings:q}"
        " --sources {params.sources:q} --files {input.files:q} --test {input.test:q}"
        " --translation {output:q}"


rule run_analysis:
    input:
        lambda w: PLAN.measurements[w.job].inputs(),
    output:
        LAYOUT.measurement("{job}"),
    log:
        LAYOUT.log("measure", "{job}"),
    resources:
        mem_mb=memory(2000, per_gb=500),
        runtime=minutes(10, per_gb=60),
    params:
        settings=lambda w: PLAN.measurements[w.job].settings(LAYOUT.root),
    shell:
        "{STEP} {log:q} reporting:measure {RESULTS} --measurement {output:q}"


rule collect_scores:
    input:
        measurements=lambda w: list(PLAN.views[w.view].scoring),
        surveys=lambda w: PLAN.views[w.view].sheet_surveys,
    output:
        report(REPORTS.scores, category="Scores"),
    log:
        REPORTS.log("report", "scores"),
    localrule: True
    shell:
        "{STEP} {log:q} analyses.records:collect --measurements {input.measurements:q}"
        " --surveys {input.surveys:q} --table {output:q}"


rule write_sheet:
    input:
        lambda w: PLAN.views[w.view].sheet_surveys,
    output:
        report(REPORTS.sheet("{sheet,robustness|flags}"), category="Scores"),
    log:
        REPORTS.log("report", "{sheet}"),
    localrule: True
    shell:
        "{STEP} {log:q} analyses.records:write_sheet --surveys {input:q} --table {output:q}"


rule compare_systems:
    input:
        REPORTS.scores,
        lambda w: [*PLAN.views[w.view].scoring, *PLAN.views[w.view].sheet_surveys],
    output:
        report(REPORTS.significance, category="Scores"),
    log:
        REPORTS.log("report", "significance"),
    resources:
        mem_mb=memory(3000),
        runtime=minutes(30),
    params:
        settings=SETTINGS,
    shell:
        "{STEP} {log:q} reporting:compare {RESULTS} --view={wildcards.view}"
        " --files {input:q} --table {output:q}"


rule report_table:
    input:
        lambda w: PLAN.table_inputs(w.view, w.table),
    output:
        [report(file, category="Tables") for file in REPORTS.tables("{table}")],
    log:
        REPORTS.log("table", "{table}"),
    localrule: True
    params:
        settings=SETTINGS,
    shell:
        "{STEP} {log:q} reporting:write_table {RESULTS} --view={wildcards.view}"
        " --files {input:q} --tables {output:q}"


rule report_figures:
    input:
        lambda w: PLAN.page_inputs(w.view),
    output:
        report(directory(REPORTS.figures), patterns=["{name}.pdf"], category="Figures"),
    log:
        REPORTS.log("report", "figures"),
    resources:
        mem_mb=memory(3000),
        runtime=minutes(20),
    params:
        settings=SETTINGS,
    shell:
        "{STEP} {log:q} reporting:write_figures {RESULTS} --view={wildcards.view}"
        " --files {input:q} --folder {output:q}"


rule report_page:
    input:
        REPORTS.figures,
        lambda w: PLAN.page_inputs(w.view),
    output:
        report(REPORTS.page, category="Report"),
    log:
        REPORTS.log("report", "page"),
    localrule: True
    params:
        settings=SETTINGS,
        title=lambda w: LAYOUT.root.name,
        software=lambda w: software(),
    shell:
        "{STEP} {log:q} reporting:write_page {RESULTS} --view={wildcards.view}"
        " --files {input:q} --page {output:q}"
