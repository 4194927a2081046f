# The seq2seq and Transformer systems, trained by fairseq.

# glibc would otherwise map and unmap every large tensor at every update.
KEEP_MEMORY = "MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=2147483648"


rule install_fairseq:
    output:
        touch(OUT + "/work/fairseq.installed"),
    log:
        OUT + "/logs/install/fairseq.log",
    benchmark:
        OUT + "/benchmarks/install/fairseq.tsv"
    localrule: True
    resources:
        mem_mb=2000,
        runtime=15,
    shell:
        "{STEP} {log:q} systems.neural.install:install"


rule train_neural:
    input:
        data=OUT + "/work/systems/{system}/train",
        dev=OUT + "/work/systems/{system}/dev",
        vocabulary=vocabulary_folder,
        fairseq=ancient(rules.install_fairseq.output[0]),
    output:
        directory(SYSTEM + "/model"),
    log:
        OUT + "/logs/train/{system}.log",
    benchmark:
        OUT + "/benchmarks/train/{system}.tsv"
    wildcard_constraints:
        system=systems_of("seq2seq", "transformer"),
    priority: 1
    threads: 1
    resources:
        mem_mb=3000,
        runtime=240,
        gpu=GPUS,
    params:
        system=lambda w: system_of(w).as_json(
            "kind", "train", "dev", "vocabulary", "model", "training"
        ),
        seed=EXPERIMENT.seed,
    # Checkpoints lie outside the outputs, which Snakemake deletes when a job is killed.
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.neural.train:train --system {params.system:q}"
        " --data {input.data:q} --dev {input.dev:q} --vocabulary {input.vocabulary:q}"
        " --seed {params.seed} --device {DEVICE} --folder {output:q}"
        " --checkpoints {OUT:q}/work/systems/{wildcards.system}/checkpoints"
