# From corpus download to report tables. See docs/architecture.md.

from pathlib import Path

from snakemake.utils import min_version

min_version("9.26")


configfile: Path(workflow.basedir, "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/systems.smk"
include: "workflow/rules/report.smk"


for rule_file in PLAN.rule_files():  # Those of the kinds of system that the experiment uses.

    include: rule_file


include: "workflow/rules/goals.smk"
include: "workflow/rules/handlers.smk"


rule all:
    default_target: True
    input:
        PLAN.report_files(""),
