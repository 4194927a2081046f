# What every kind that trains on pieces needs. Each engine's own rules add the `model`.

IN_PIECES, TRAINED = PLAN.using("pieces/training"), PLAN.trained_by("pieces/training")
FINE_TUNED = [name for name in TRAINED if SYSTEMS[name].named("system")]
ALIGNER_FROM = EXPERIMENT.lenders(
    {name: SYSTEMS[name].aligner_recipe() for name in TRAINED if name not in FINE_TUNED}
)
ALIGNER_FROM |= {name: SYSTEMS[name].parent for name in FINE_TUNED}  # Too little data for one.
AUGMENTED = [name for name in TRAINED if getattr(SYSTEMS[name], "augment", None)]
SHIELDED = [name for name in IN_PIECES if "lexicon" in SYSTEMS[name].contents()]


ruleorder: augment_training_data > apply_vocabulary


rule apply_vocabulary:
    input:
        corpus=lambda w: LAYOUT.corpus(getattr(SYSTEMS[w.system], w.split)),
        vocabulary=lambda w: LAYOUT.vocabulary(SYSTEMS[w.system].vocabulary),
    output:
        directory(LAYOUT.work("{system}", "{split,train|dev}")),
    log:
        LAYOUT.log("apply_vocabulary", "{system}.{split}"),
    wildcard_constraints:
        system=one_of(TRAINED),
    resources:
        mem_mb=memory(500),
        runtime=minutes(10, per_gb=40),
    params:
        max_pieces=lambda w: SYSTEMS[w.system].max_pieces,
        sides=lambda w: SYSTEMS[w.system].sides.as_json(),
    shell:
        "{STEP} {log:q} subwords.prepare:prepare --corpus {input.corpus:q} --sides {params.sides:q}"
        " --vocabulary {input.vocabulary:q} --max_pieces {params.max_pieces} --folder {output:q}"


rule augment_training_data:
    input:
        corpus=lambda w: LAYOUT.corpus(SYSTEMS[w.system].train),
        slang=SLANG,
        vocabulary=lambda w: LAYOUT.vocabulary(SYSTEMS[w.system].vocabulary),
        noise=lambda w: PLAN.noise_model(SYSTEMS[w.system].augment.noise),
    output:
        directory(LAYOUT.work("{system}", "train")),
    log:
        LAYOUT.log("apply_vocabulary", "{system}.train"),
    wildcard_constraints:
        system=one_of(AUGMENTED),
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20, per_gb=400),
    params:
        max_pieces=lambda w: SYSTEMS[w.system].max_pieces,
        sides=lambda w: SYSTEMS[w.system].sides.as_json(),
        settings=lambda w: SYSTEMS[w.system].augment.as_json(),
        seed=lambda w: EXPERIMENT.seed_of(w.system),
    shell:
        "{STEP} {log:q} robust.augment:prepare_augmented --corpus {input.corpus:q}"
        " --sides {params.sides:q} --vocabulary {input.vocabulary:q} --seed {params.seed}"
        " --max_pieces {params.max_pieces} --settings {params.settings:q} --slang {input.slang:q}"
        " --noise_model {input.noise:q} --folder {output:q}"


rule learn_lexicon:
    input:
        corpora=lambda w: PLAN.corpora(SYSTEMS[s].train for s in EXPERIMENT.ancestry(w.system)),
        slang=SLANG,
    output:
        directory(LAYOUT.work("{system}", "lexicon")),
    log:
        LAYOUT.log("learn_lexicon", "{system}"),
    wildcard_constraints:
        system=one_of(PLAN.borrowers.get(name, name) for name in SHIELDED),
    resources:
        mem_mb=memory(1000, per_gb=10_000, most=4000),
        runtime=minutes(15, per_gb=10),
    params:
        sides=lambda w: SYSTEMS[w.system].sides.as_json(),
    shell:
        "{STEP} {log:q} robust.lexicon:learn --corpora {input.corpora:q} --sides {params.sides:q}"
        " --slang {input.slang:q} --folder {output:q}"


rule train_aligner:
    input:
        LAYOUT.work("{system}", "train"),
    output:
        directory(LAYOUT.system("{system}", "aligner")),
    log:
        LAYOUT.log("train_aligner", "{system}"),
    wildcard_constraints:
        system=one_of(set(TRAINED).difference(ALIGNER_FROM)),
    threads: min(2, SPARE_THREADS)
    resources:
        mem_mb=memory(1000, per_gb=30_000, most=8000),
        runtime=minutes(15, per_gb=500, most=180),
    params:
        max_pairs=lambda w: SYSTEMS[w.system].aligner_pairs,
        seed=lambda w: EXPERIMENT.seed_of(w.system),
    shell:
        # Thot's own threads would sum in a changing order.
        "OMP_NUM_THREADS=1 {STEP} {log:q} alignment.fast_align:train_aligner --data {input:q}"
        " --seed {params.seed} --max_pairs {params.max_pairs} --processes {threads}"
        " --folder {output:q}"


rule borrow_part:
    """Systems that differ only in their decoding are trained once."""
    input:
        lambda w: LAYOUT.system(PLAN.borrowers[w.system], w.part),
    output:
        directory(LAYOUT.system("{system}", "{part,model|aligner}")),
    log:
        LAYOUT.log("borrow_part", "{system}.{part}"),
    wildcard_constraints:
        system=one_of(PLAN.borrowers),
    localrule: True
    shell:
        "{STEP} {log:q} systems.folder:copy_part --part {input:q} --copy {output:q}"


use rule borrow_part as inherit_aligner with:
    input:
        lambda w: LAYOUT.system(ALIGNER_FROM[w.system], "aligner"),
    output:
        directory(LAYOUT.system("{system}", "{part,aligner}")),
    wildcard_constraints:
        system=one_of(ALIGNER_FROM),
    localrule: True


use rule borrow_part as add_lexicon with:
    input:
        lambda w: LAYOUT.work(PLAN.borrowers.get(w.system, w.system), "lexicon"),
    output:
        directory(LAYOUT.system("{system}", "{part,lexicon}")),
    wildcard_constraints:
        system=one_of(SHIELDED),
    localrule: True


rule package_system:
    """The manifest is written apart from training, because it holds the decoding settings."""
    input:
        made=lambda w: [file for file in PLAN.contents(w.system) if file.name != "vocabulary"],
        vocabulary=lambda w: LAYOUT.vocabulary(SYSTEMS[w.system].vocabulary),
    output:
        manifest=LAYOUT.manifest("{system}"),
        vocabulary=directory(LAYOUT.system("{system}", "vocabulary")),
    log:
        LAYOUT.log("package_system", "{system}"),
    wildcard_constraints:
        system=one_of(IN_PIECES),
    localrule: True
    params:
        system=lambda w: SYSTEMS[w.system].as_json(),
        languages=lambda w: EXPERIMENT.languages.as_json("source", "target"),
    shell:
        "{STEP} {log:q} systems.folder:package --system {params.system:q}"
        " --languages {params.languages:q} --vocabulary {input.vocabulary:q}"
        " --parts {input.made:q} --manifest {output.manifest:q}"
