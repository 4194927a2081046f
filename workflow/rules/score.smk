# Measuring translations and corpora.

SCORED = one_of([*EXPERIMENT.systems, COPY_SOURCE])


def if_it(condition, file):
    return lambda wildcards: file.format(**wildcards) if condition(wildcards.system) else []


def learnt_from(wildcards):
    return EXPERIMENT.seen_by(wildcards.system) if has_model(wildcards.system) else []


def table_of(wildcards):
    return EXPERIMENT.tables[wildcards.table]


rule find_overlap:
    input:
        test=corpus_folder("{test}"),
        corpus=corpus_folder("{corpus}"),
    output:
        OUT + "/work/overlap/{corpus}/{test}.json",
    log:
        OUT + "/logs/find_overlap/{corpus}.{test}.log",
    benchmark:
        OUT + "/benchmarks/find_overlap/{corpus}.{test}.tsv"
    resources:
        mem_mb=memory(500),
        runtime=minutes(10, per_gb=15),
    shell:
        "{STEP} {log:q} metrics.corpus:write_overlap --test {input.test:q}"
        " --corpus {input.corpus:q} --overlap {output:q}"


rule score:
    input:
        translation=TRANSLATION + ".txt",
        before=if_it(has_model, TRANSLATION + ".unk.txt"),
        unknowns=if_it(has_model, TRANSLATION + ".unk.json"),
        denoised=if_it(EXPERIMENT.denoises, TRANSLATION + ".denoised.txt"),
        test=corpus_folder("{test}"),
        overlaps=lambda w: [f"{OUT}/work/overlap/{name}/{w.test}.json" for name in learnt_from(w)],
    output:
        scores=OUT + "/work/scores/{system}/{test}.json",
        counts=OUT + "/work/counts/{system}/{test}.npz",
    log:
        OUT + "/logs/score/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/score/{system}.{test}.tsv"
    wildcard_constraints:
        system=SCORED,
    resources:
        mem_mb=memory(2000),
        runtime=minutes(10),
    params:
        settings=lambda w: EXPERIMENT.tests[w.test].as_json("subsets"),
        known=lambda w: json.dumps(w.system == COPY_SOURCE or bool(learnt_from(w))),
        tokeniser=TOKENISER,
    shell:
        "{STEP} {log:q} metrics.evaluate:evaluate --translation {input.translation:q}"
        " --before {input.before:q} --unknowns {input.unknowns:q} --denoised {input.denoised:q}"
        " --test {input.test:q} --settings {params.settings:q} --overlaps {input.overlaps:q}"
        " --data_is_known {params.known} --scores {output.scores:q} --counts {output.counts:q}"
        " --tokeniser {params.tokeniser}"


rule score_noise_ratio:
    input:
        test=corpus_folder("{test}"),
        noisy=TRANSLATION + ".txt",
        clean=TRANSLATION + CLEAN + ".txt",
    output:
        OUT + "/work/scores-noise-ratio/{system}/{test}.json",
    log:
        OUT + "/logs/score_noise_ratio/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/score_noise_ratio/{system}.{test}.tsv"
    wildcard_constraints:
        system=SCORED,
    localrule: True
    resources:
        mem_mb=500,
        runtime=5,
    params:
        languages=lambda w: EXPERIMENT.languages.as_json(),
    shell:
        "{STEP} {log:q} metrics.robustness:noise_ratio --test {input.test:q}"
        " --languages {params.languages:q}"
        " --of_noisy {input.noisy:q} --of_clean {input.clean:q} --scores {output:q}"


rule score_noise_kinds:
    input:
        variants=rules.write_variants.output[0],
        translation=TRANSLATION + VARIANTS + ".txt",
    output:
        OUT + "/work/scores-noise-kinds/{system}/{test}.json",
    log:
        OUT + "/logs/score_noise_kinds/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/score_noise_kinds/{system}.{test}.tsv"
    wildcard_constraints:
        system=SCORED,
    localrule: True
    resources:
        mem_mb=500,
        runtime=5,
    params:
        tokeniser=TOKENISER,
    shell:
        "{STEP} {log:q} metrics.robustness:noise_costs --variants {input.variants:q}"
        " --translation {input.translation:q} --tokeniser {params.tokeniser} --scores {output:q}"


rule score_noise_rates:
    input:
        noised=rules.write_noised.output[0],
        translation=TRANSLATION + NOISED + ".txt",
    output:
        OUT + "/work/scores-noise-rates/{system}/{test}.json",
    log:
        OUT + "/logs/score_noise_rates/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/score_noise_rates/{system}.{test}.tsv"
    wildcard_constraints:
        system=SCORED,
    resources:
        mem_mb=memory(2000),
        runtime=10,
    params:
        rates=noise_rates,
        tokeniser=TOKENISER,
    shell:
        "{STEP} {log:q} metrics.robustness:score_noised --noised {input.noised:q}"
        " --translation {input.translation:q} --rates {params.rates} --scores {output:q}"
        " --tokeniser {params.tokeniser}"


rule measure_noise:
    input:
        train=lambda w: corpus_folder(table_of(w).train),
        vocabulary=lambda w: f"{OUT}/vocabularies/{table_of(w).vocabulary}",
        corpora=lambda w: [corpus_folder(name) for name in table_of(w).corpora],
    output:
        OUT + "/work/noise/{table}.json",
    log:
        OUT + "/logs/measure_noise/{table}.log",
    benchmark:
        OUT + "/benchmarks/measure_noise/{table}.tsv"
    resources:
        mem_mb=memory(1000, per_gb=500),
        runtime=minutes(10, per_gb=60),
    params:
        tokeniser=EXPERIMENT.languages.source_tokeniser,
    shell:
        "{STEP} {log:q} metrics.noise:write_noise --train {input.train:q} --tokeniser {params.tokeniser}"
        " --vocabulary {input.vocabulary:q} --corpora {input.corpora:q} --measures {output:q}"


rule corpus_statistics:
    input:
        corpus_folder("{corpus}"),
    output:
        OUT + "/work/statistics/{corpus}.json",
    log:
        OUT + "/logs/corpus_statistics/{corpus}.log",
    benchmark:
        OUT + "/benchmarks/corpus_statistics/{corpus}.tsv"
    resources:
        mem_mb=memory(500, per_gb=500),
        runtime=minutes(10, per_gb=10),
    shell:
        "{STEP} {log:q} metrics.corpus:write_statistics --corpus {input:q} --statistics {output:q}"
