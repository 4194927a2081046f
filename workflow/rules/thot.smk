# Phrase-based systems that Thot decodes.


rule train_thot:
    input:
        data=OUT + "/work/systems/{system}/train",
        aligner=SYSTEM + "/aligner",
        dev=lambda w: corpus_folder(system_of(w).dev),
        vocabulary=vocabulary_folder,
    output:
        directory(SYSTEM + "/model"),
    log:
        OUT + "/logs/train/{system}.log",
    benchmark:
        OUT + "/benchmarks/train/{system}.tsv"
    wildcard_constraints:
        system=one_of(systems_by("thot")),
    resources:
        mem_mb=memory(1000, per_gb=40_000),
        runtime=minutes(30, per_gb=1000),
    params:
        system=training_settings,
        seed=training_seed,
    shell:
        "{STEP} {log:q} systems.thot.train:train --system {params.system:q}"
        " --data {input.data:q} --aligner {input.aligner:q} --dev {input.dev:q}"
        " --vocabulary {input.vocabulary:q} --seed {params.seed} --folder {output:q}"
