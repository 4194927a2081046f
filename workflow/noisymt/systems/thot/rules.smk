# Phrase-based systems that Thot decodes.


rule train_thot:
    input:
        data=LAYOUT.work("{system}", "train"),
        aligner=LAYOUT.system("{system}", "aligner"),
        dev=lambda w: LAYOUT.corpus(SYSTEMS[w.system].dev),
        vocabulary=lambda w: LAYOUT.vocabulary(SYSTEMS[w.system].vocabulary),
    output:
        directory(LAYOUT.system("{system}", "model")),
    log:
        LAYOUT.log("train", "{system}"),
    wildcard_constraints:
        system=one_of(PLAN.trained_by("thot/rules")),
    threads: SPARE_THREADS  # For tuning alone.
    resources:
        mem_mb=memory(1000, per_gb=40_000),
        runtime=minutes(30, per_gb=1000),
    params:
        system=lambda w: SYSTEMS[w.system].recipe(),
        seed=lambda w: EXPERIMENT.seed_of(w.system),
    shell:
        # NumPy's sums would depend on the number of threads.
        "OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1"
        " {STEP} {log:q} systems.thot.train:train --system {params.system:q}"
        " --data {input.data:q} --aligner {input.aligner:q} --dev {input.dev:q}"
        " --vocabulary {input.vocabulary:q} --seed {params.seed} --folder {output:q}"
