# Systems that fairseq trains.


rule train_neural:
    input:
        data=LAYOUT.work("{system}", "train"),
        dev=LAYOUT.work("{system}", "dev"),
        vocabulary=lambda w: LAYOUT.vocabulary(SYSTEMS[w.system].vocabulary),
        parent=lambda w: PLAN.from_parent(w.system, "model"),
        fairseq=ancient(LAYOUT.fairseq_installed),
    output:
        model=directory(LAYOUT.system("{system}", "model")),
        effort=LAYOUT.effort("{system}"),
    log:
        LAYOUT.log("train", "{system}"),
    wildcard_constraints:
        system=one_of(PLAN.trained_by("neural/rules")),
    threads: MACHINE.gpus
    resources:
        mem_mb=memory(3000 * MACHINE.gpus, per_gb=3000 * MACHINE.gpus),
        runtime=minutes(120, per_gb=3000),
        gpu=MACHINE.gpus if DEVICE == "gpu" else 0,
        nodes=1,  # Or Slurm could spread the GPUs over several.
        precision="mixed",
    params:
        system=lambda w: SYSTEMS[w.system].as_json(
            "kind", "train", "dev", "vocabulary", "model", "training"
        ),
        seed=lambda w: EXPERIMENT.seed_of(w.system),
        unrecorded=lambda w: LAYOUT.checkpoints(w.system),  # They outlast a killed job.
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.neural.train:train --system {params.system:q}"
        " --data {input.data:q} --dev {input.dev:q} --vocabulary {input.vocabulary:q}"
        " --parent {input.parent:q} --seed {params.seed} --device {DEVICE}"
        " --precision {resources.precision} --processes {resources.gpu} --folder {output.model:q}"
        " --effort {output.effort:q} --checkpoints {params.unrecorded:q}"
