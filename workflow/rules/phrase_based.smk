# The phrase-based system, decoded by Thot.


rule train_phrase_based:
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
        system=systems_of("phrase-based"),
    resources:
        mem_mb=6000,
        runtime=240,
    params:
        system=lambda w: system_of(w).model_dump_json(exclude_defaults=True, exclude={"decoding"}),
        seed=EXPERIMENT.seed,
    shell:
        "{STEP} {log:q} systems.phrase_based.train:train --system {params.system:q}"
        " --data {input.data:q} --aligner {input.aligner:q} --dev {input.dev:q}"
        " --vocabulary {input.vocabulary:q} --seed {params.seed} --folder {output:q}"
