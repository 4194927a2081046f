# The parts of a system's folder that all kinds share. Each kind's own file adds `model`.

SYSTEM = OUT + "/systems/{system}"
TRAINED = ("phrase-based", *NEURAL)


def from_parent(part):
    return lambda w: [f"{OUT}/systems/{name}/{part}" for name in EXPERIMENT.ancestry(w.system)[1:2]]


def training_settings(wildcards):
    """Of a phrase-based system."""
    return system_of(wildcards).recipe()


def lexicon_if_used(wildcards):
    return (
        SYSTEM.format(**wildcards) + "/lexicon" if system_of(wildcards).decoding.is_shielded else []
    )


FINE_TUNED = [name for name in EXPERIMENT.systems if EXPERIMENT.ancestry(name)[1:]]


rule train_aligner:
    input:
        OUT + "/work/systems/{system}/train",
    output:
        directory(SYSTEM + "/aligner"),
    log:
        OUT + "/logs/train_aligner/{system}.log",
    benchmark:
        OUT + "/benchmarks/train_aligner/{system}.tsv"
    wildcard_constraints:
        system=one_of(name for name in EXPERIMENT.systems if name not in FINE_TUNED),
    resources:
        mem_mb=memory(1000, per_gb=30_000, most=8000),
        runtime=minutes(15, per_gb=500, most=180),
    params:
        max_pairs=lambda w: system_of(w).aligner_pairs,
        seed=training_seed,
    shell:
        "{STEP} {log:q} alignment.fast_align:train_aligner --data {input:q} --seed {params.seed}"
        " --max_pairs {params.max_pairs} --folder {output:q}"


rule inherit_aligner:
    """Fine-tuning data is often too little to train one on."""
    input:
        from_parent("aligner"),
    output:
        directory(SYSTEM + "/aligner"),
    log:
        OUT + "/logs/inherit_aligner/{system}.log",
    benchmark:
        OUT + "/benchmarks/inherit_aligner/{system}.tsv"
    wildcard_constraints:
        system=one_of(FINE_TUNED),
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    shell:
        "{STEP} {log:q} systems.folder:copy_part --part {input:q} --copy {output:q}"


rule borrow_part:
    """Systems that differ only in their decoding are trained once."""
    input:
        lambda w: f"{OUT}/systems/{BORROWERS[w.system]}/{w.part}",
    output:
        directory(SYSTEM + "/{part,model|aligner}"),
    log:
        OUT + "/logs/borrow_part/{system}.{part}.log",
    benchmark:
        OUT + "/benchmarks/borrow_part/{system}.{part}.tsv"
    wildcard_constraints:
        system=one_of(BORROWERS),
    localrule: True
    resources:
        mem_mb=200,
        runtime=30,
    shell:
        "{STEP} {log:q} systems.folder:copy_part --part {input:q} --copy {output:q}"


use rule borrow_part as add_lexicon with:
    input:
        lambda w: f"{OUT}/work/systems/{BORROWERS.get(w.system, w.system)}/lexicon",
    output:
        directory(SYSTEM + "/{part,lexicon}"),
    wildcard_constraints:
        system=systems_of(*TRAINED),


ruleorder: borrow_part > train_aligner > inherit_aligner > train_neural > train_thot > tune_moses


rule package_system:
    """Apart from training, because it holds the decoding settings."""
    input:
        model=SYSTEM + "/model",
        aligner=SYSTEM + "/aligner",
        lexicon=lexicon_if_used,
        vocabulary=vocabulary_folder,
    output:
        manifest=SYSTEM + "/system.json",
        vocabulary=directory(SYSTEM + "/vocabulary"),
    log:
        OUT + "/logs/package_system/{system}.log",
    benchmark:
        OUT + "/benchmarks/package_system/{system}.tsv"
    wildcard_constraints:
        system=systems_of(*TRAINED),
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    params:
        system=lambda w: system_of(w).as_json(),
        languages=lambda w: EXPERIMENT.languages.as_json(),
    shell:
        "{STEP} {log:q} systems.folder:package --system {params.system:q}"
        " --languages {params.languages:q} --vocabulary {input.vocabulary:q}"
        " --manifest {output.manifest:q}"
