# Learning SentencePiece BPE, and applying it to each system's data.


def vocabulary_folder(wildcards):
    return f"{OUT}/vocabularies/{system_of(wildcards).vocabulary}"


rule learn_vocabulary:
    input:
        lambda w: corpus_folder(EXPERIMENT.vocabularies[w.vocabulary].corpus),
    output:
        directory(OUT + "/vocabularies/{vocabulary}"),
    log:
        OUT + "/logs/learn_vocabulary/{vocabulary}.log",
    benchmark:
        OUT + "/benchmarks/learn_vocabulary/{vocabulary}.tsv"
    resources:
        mem_mb=memory(1000, per_gb=10_000, most=3000),
        runtime=minutes(15, per_gb=30),
    params:
        settings=lambda w: EXPERIMENT.vocabularies[w.vocabulary].as_json(),
        seed=EXPERIMENT.seed,
    shell:
        "{STEP} {log:q} subwords.vocabulary:learn --corpus {input:q} --settings {params.settings:q}"
        " --seed {params.seed} --folder {output:q}"


rule apply_vocabulary:
    input:
        corpus=lambda w: corpus_folder(getattr(system_of(w), w.split)),
        vocabulary=vocabulary_folder,
    output:
        directory(OUT + "/work/systems/{system}/{split,train|dev}"),
    log:
        OUT + "/logs/apply_vocabulary/{system}.{split}.log",
    benchmark:
        OUT + "/benchmarks/apply_vocabulary/{system}.{split}.tsv"
    resources:
        mem_mb=memory(500),
        runtime=minutes(10, per_gb=40),
    params:
        max_pieces=lambda w: system_of(w).max_pieces,
        sides=lambda w: system_of(w).sides.as_json(),
    shell:
        "{STEP} {log:q} subwords.prepare:prepare --corpus {input.corpus:q} --sides {params.sides:q}"
        " --vocabulary {input.vocabulary:q} --max_pieces {params.max_pieces} --folder {output:q}"
