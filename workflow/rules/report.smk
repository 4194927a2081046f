# scores.tsv, the tables and the page: for the whole experiment, or for one named target.
#
# The `view` wildcard is empty for the first, and `targets/NAME/` for the second.

import shutil

from noisymt.experiment.tables import CorpusTable, DenoiserTable, OutputTable

FORMATS = (".tsv", ".md", ".tex")
PARTIAL = Path(OUT, "partial")


def view_of(target):
    return f"targets/{target}/" if target else ""


VIEWS = {view_of(target): target for target in [None, *EXPERIMENT.targets]}


def tables_in(view):
    return EXPERIMENT.tables_of(VIEWS[view])


def report_files(target=None):
    view = view_of(target)
    tables = [f"tables/{name}{ending}" for name in tables_in(view) for ending in FORMATS]
    return [f"{OUT}/{view}{file}" for file in ["scores.tsv", "report.html", *tables]]


def cells_shown(view, tables, kind):
    shown = EXPERIMENT.cells_in([table for table in tables if isinstance(table, kind)])
    return [cell for cell in EXPERIMENT.cells(VIEWS[view]) if cell in shown]


def score_files(view):
    swapped = cells_shown(view, tables_in(view).values(), DenoiserTable)
    stages = {"scores": EXPERIMENT.cells(VIEWS[view]), "scores-swapped": swapped}
    return [f"{OUT}/work/{stage}/{s}/{test}.json" for stage in stages for s, test in stages[stage]]


def described_corpora(tables):
    return sorted({name for t in tables if isinstance(t, CorpusTable) for name in t.corpora})


def files_shown(view, tables):
    """What these tables read beside the scores."""
    quoted = cells_shown(view, tables, OutputTable)
    translations = [f"{s}/{test}" for s, test in quoted]
    translations += [f"{s}/{test}.denoised" for s, test in quoted if EXPERIMENT.denoises(s)]
    return {
        "statistics": [f"{OUT}/work/statistics/{name}.json" for name in described_corpora(tables)],
        "translations": [f"{OUT}/translations/{name}.txt" for name in translations],
        "corpora": sorted({corpus_folder(test) for _, test in quoted}),
    }


def table_inputs(wildcards):
    table = EXPERIMENT.tables[wildcards.table]
    scored = not isinstance(table, CorpusTable | OutputTable)
    scores = [f"{OUT}/{wildcards.view}scores.tsv"] if scored else []
    return {"scores": scores, **files_shown(wildcards.view, [table])}


def table_settings(wildcards):
    table = EXPERIMENT.tables[wildcards.table]
    return table.as_json(), None if isinstance(table, CorpusTable) else EXPERIMENT.layout(table)


def page_inputs(view):
    cells, tables = EXPERIMENT.cells(VIEWS[view]), tables_in(view).values()
    keys = [
        ("corpora", name) for name in [*(test for _, test in cells), *described_corpora(tables)]
    ]
    used = EXPERIMENT.lineage(keys + [("systems", s) for s, _ in cells if s != COPY_SOURCE])
    trained = [name for part, name in used if part == "systems" and EXPERIMENT.seen_by(name)]
    return files_shown(view, tables) | {
        "corpora": [corpus_folder(name) for part, name in used if part == "corpora"],
        "prepared": [f"{OUT}/work/systems/{system}/train" for system in trained],
    }


def announce_reports():
    for job in workflow.dag.jobs:
        if job.rule.name == "report_page":
            shutil.rmtree(PARTIAL, ignore_errors=True)
            print(f"\nThe report is {job.output[0]}", file=sys.stderr)


def write_partial_report():
    """After a failure, replace the outdated report with one of the work that is current."""
    from noisymt.metrics.evaluate import collect
    from noisymt.report.page import write_page

    dag = workflow.dag
    done = {f for job in dag.jobs if dag.finished(job) or not dag.needrun(job) for f in job.output}
    for job in dag.jobs:
        if job.rule.name in ("collect_scores", "report_table", "report_page"):
            for outdated in set(job.output) - done:
                Path(outdated).unlink(missing_ok=True)
    inputs = {"cells": score_files(""), **page_inputs("")}
    inputs = {name: [Path(f) for f in files if f in done] for name, files in inputs.items()}
    shutil.rmtree(PARTIAL, ignore_errors=True)
    if cells := inputs.pop("cells"):
        scores, page = PARTIAL / "scores.tsv", PARTIAL / "report.html"
        collect(cells, scores)
        tables, missing = list(EXPERIMENT.tables), "failed or not run"
        declared = EXPERIMENT_FILE, MACHINE.engine, tables
        write_page(*declared, scores, missing=missing, page=page, **inputs)
        print(f"\nWhat did finish is in {page}", file=sys.stderr)


wildcard_constraints:
    view="(?:" + "|".join(VIEWS) + ")",


localrules:
    collect_scores,
    report_table,
    report_page,


rule collect_scores:
    input:
        lambda w: score_files(w.view),
    output:
        OUT + "/{view}scores.tsv",
    log:
        OUT + "/logs/{view}report/scores.log",
    benchmark:
        OUT + "/benchmarks/{view}report/scores.tsv"
    resources:
        mem_mb=200,
        runtime=5,
    shell:
        "{STEP} {log:q} metrics.evaluate:collect --cells {input:q} --table {output:q}"


rule report_table:
    input:
        unpack(table_inputs),
    output:
        multiext(OUT + "/{view}tables/{table}", *FORMATS),
    log:
        OUT + "/logs/{view}table/{table}.log",
    benchmark:
        OUT + "/benchmarks/{view}table/{table}.tsv"
    resources:
        mem_mb=200,
        runtime=5,
    params:
        table_settings,
    shell:
        "{STEP} {log:q} report.formats:write_table --experiment {EXPERIMENT_FILE:q}"
        " --engine {ENGINE:q} --name {wildcards.table} --scores {input.scores:q}"
        " --statistics {input.statistics:q} --corpora {input.corpora:q}"
        " --translations {input.translations:q} --files {output:q}"


rule report_page:
    input:
        unpack(lambda w: page_inputs(w.view)),
        scores=rules.collect_scores.output[0],
    output:
        OUT + "/{view}report.html",
    log:
        OUT + "/logs/{view}report/page.log",
    benchmark:
        OUT + "/benchmarks/{view}report/page.tsv"
    resources:
        mem_mb=200,
        runtime=5,
    params:
        text=lambda w: EXPERIMENT.as_json("description", "languages", "tables"),
        tables=lambda w: list(tables_in(w.view)),
        credits=lambda w: [source.credit for source in EXPERIMENT.sources.values()],
    shell:
        "{STEP} {log:q} report.page:write_page --experiment {EXPERIMENT_FILE:q}"
        " --scores {input.scores:q} --statistics {input.statistics:q} --corpora {input.corpora:q}"
        " --engine {ENGINE:q} --tables {params.tables} --translations {input.translations:q}"
        " --prepared {input.prepared:q} --missing 'not run' --page {output:q}"
