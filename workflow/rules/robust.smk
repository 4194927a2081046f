# What the options against noise need: a lexicon, augmented training data, and noised tests.

# Known by its content, and not as an input: reinstalling noisymt must retrain nothing.
SLANG = EXPERIMENT.slang or []
SLANG_CONTENT = fingerprint(SLANG) if SLANG else ""
AUGMENTED = [name for name, s in EXPERIMENT.systems.items() if getattr(s, "augment", None)]


def trained_on(wildcards):
    line = EXPERIMENT.ancestry(wildcards.system)
    return [corpus_folder(EXPERIMENT.systems[name].train) for name in line]


ruleorder: augment_training_data > apply_vocabulary


rule learn_lexicon:
    input:
        corpora=trained_on,
    output:
        directory(OUT + "/work/systems/{system}/lexicon"),
    log:
        OUT + "/logs/learn_lexicon/{system}.log",
    benchmark:
        OUT + "/benchmarks/learn_lexicon/{system}.tsv"
    resources:
        mem_mb=memory(1000, per_gb=10_000, most=4000),
        runtime=minutes(15, per_gb=10),
    params:
        sides=lambda w: system_of(w).sides.as_json(),
        slang=SLANG_CONTENT,
    shell:
        "{STEP} {log:q} robust.lexicon:learn --corpora {input.corpora:q} --sides {params.sides:q}"
        " --slang {SLANG:q} --folder {output:q}"


rule augment_training_data:
    input:
        corpus=lambda w: corpus_folder(system_of(w).train),
        vocabulary=vocabulary_folder,
    output:
        directory(OUT + "/work/systems/{system}/train"),
    log:
        OUT + "/logs/apply_vocabulary/{system}.train.log",
    benchmark:
        OUT + "/benchmarks/apply_vocabulary/{system}.train.tsv"
    wildcard_constraints:
        system=one_of(AUGMENTED),
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20, per_gb=400),
    params:
        max_pieces=lambda w: system_of(w).max_pieces,
        sides=lambda w: system_of(w).sides.as_json(),
        settings=lambda w: system_of(w).augment.as_json(),
        seed=training_seed,
        slang=SLANG_CONTENT,
    shell:
        "{STEP} {log:q} robust.augment:prepare_augmented --corpus {input.corpus:q}"
        " --sides {params.sides:q} --vocabulary {input.vocabulary:q} --seed {params.seed}"
        " --max_pieces {params.max_pieces} --settings {params.settings:q} --slang {SLANG:q}"
        " --folder {output:q}"


rule write_noised:
    input:
        test=corpus_folder("{test}"),
    output:
        directory(corpus_folder("{test}" + NOISED)),
    log:
        OUT + "/logs/build_corpus/{test}.noised.log",
    benchmark:
        OUT + "/benchmarks/build_corpus/{test}.noised.tsv"
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    params:
        rates=noise_rates,
        seed=EXPERIMENT.seed,
        slang=SLANG_CONTENT,
    shell:
        "{STEP} {log:q} robust.noise:write_noised --test {input.test:q} --rates {params.rates}"
        " --slang {SLANG:q} --seed {params.seed} --folder {output:q}"
