# From corpus download to report tables. See docs/architecture.md.

from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")


configfile: Path(workflow.basedir, "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/guards.smk"
include: "workflow/rules/sizing.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/subwords.smk"
include: "workflow/rules/robust.smk"
include: "workflow/rules/systems.smk"
include: "workflow/rules/thot.smk"
include: "workflow/rules/moses_install.smk"
include: "workflow/rules/moses.smk"
include: "workflow/rules/neural.smk"
include: "workflow/rules/pretrained.smk"
include: "workflow/rules/fill.smk"
include: "workflow/rules/texts.smk"
include: "workflow/rules/translate.smk"
include: "workflow/rules/denoiser.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/report_inputs.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        report_files(),


rule downloads:
    """All that needs the network."""
    input:
        [source_file(name) for name, source in EXPERIMENT.sources.items() if source.url],
        [f"{OUT}/systems/{name}/model" for name in FROM_THE_HUB],
        rules.install_fairseq.output,
        PULLED_IMAGE if systems_by("moses") else [],


for target in EXPERIMENT.targets:
    if workflow.is_rule(target):
        sys.exit(f"Error: {EXPERIMENT_FILE}: targets.{target}: a rule has this name already.")

    rule:
        name:
            target
        input:
            report_files(target),


onstart:
    claim_results()
    require_moses_if_needed()
    drop_the_default_rate_limit()


onsuccess:
    announce_reports()


onerror:
    end_with_the_users_errors()
    write_partial_report()
