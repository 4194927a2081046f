# The seq2seq, Transformer and multi-task systems, trained by fairseq.

TRAINING_PROCESSES = MACHINE.gpus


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
        parent=from_parent("model"),
        fairseq=ancient(rules.install_fairseq.output[0]),
    output:
        model=directory(SYSTEM + "/model"),
        # Not in the system's folder, which is the same from one run to the next.
        effort=OUT + "/benchmarks/train/{system}.json",
    log:
        OUT + "/logs/train/{system}.log",
    benchmark:
        OUT + "/benchmarks/train/{system}.tsv"
    wildcard_constraints:
        system=systems_of(*NEURAL),
    priority: 1
    threads: TRAINING_PROCESSES
    resources:
        mem_mb=memory(3000 * TRAINING_PROCESSES, per_gb=3000 * TRAINING_PROCESSES),
        runtime=minutes(120, per_gb=3000),
        gpu=GPUS * TRAINING_PROCESSES,
        nodes=1,  # Or Slurm could spread the GPUs over several.
        precision="mixed",
    params:
        system=lambda w: system_of(w).as_json(
            "kind", "train", "dev", "vocabulary", "model", "training"
        ),
        seed=training_seed,
    # Checkpoints lie outside the outputs, which Snakemake deletes when a job is killed.
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.neural.train:train --system {params.system:q}"
        " --data {input.data:q} --dev {input.dev:q} --vocabulary {input.vocabulary:q}"
        " --parent {input.parent:q} --seed {params.seed} --device {DEVICE}"
        " --precision {resources.precision} --processes {resources.gpu} --folder {output.model:q}"
        " --effort {output.effort:q} --checkpoints {OUT:q}/work/systems/{wildcards.system}/checkpoints"
