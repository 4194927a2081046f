# A normaliser that is learnt here, or copied from a folder that `noisymt learn` wrote.

from noisymt.text.language_names import code_of

LEARNT_NORMALISERS = PLAN.using("normaliser/rules")


rule train_normaliser:
    input:
        corpus=lambda w: LAYOUT.corpus(SYSTEMS[w.system].train),
        text=lambda w: PLAN.corpora(SYSTEMS[w.system].named("clean corpus")),
    output:
        directory(LAYOUT.system("{system}", "model")),
    log:
        LAYOUT.log("train", "{system}"),
    wildcard_constraints:
        system=one_of(name for name in LEARNT_NORMALISERS if SYSTEMS[name].train),
    resources:
        mem_mb=memory(3000, per_gb=30_000, most=16_000),
        runtime=minutes(30, per_gb=500),
    params:
        language=code_of(EXPERIMENT.languages.source) or EXPERIMENT.languages.source,
        seed=lambda w: EXPERIMENT.seed_of(w.system),
    shell:
        "{STEP} {log:q} systems.normaliser.jobs:train --corpus {input.corpus:q}"
        " --text {input.text:q} --language={params.language:q} --seed {params.seed}"
        " --folder {output:q}"


rule copy_normaliser:
    input:
        lambda w: SYSTEMS[w.system].own_files(),
    output:
        directory(LAYOUT.system("{system}", "model")),
    log:
        LAYOUT.log("copy_normaliser", "{system}"),
    wildcard_constraints:
        system=one_of(name for name in LEARNT_NORMALISERS if SYSTEMS[name].folder),
    localrule: True
    params:
        files=lambda w: [file.name for file in SYSTEMS[w.system].own_files()],
    shell:
        "{STEP} {log:q} systems.normaliser.jobs:copy --files {input:q} --folder {output:q}"
