# Sources to corpora, a test's other texts, and vocabularies.


rule download:
    output:
        LAYOUT.download("{source}", "{file}"),
    log:
        LAYOUT.log("download", "{source}.{file}"),
    localrule: True
    params:
        source=lambda w: PLAN.download(w.source, w.file),
        unrecorded=lambda w: EXPERIMENT.sources[w.source].as_json("url", "sha256", "md5"),
    shell:
        "{STEP} {log:q} corpora.download:fetch_source --name {wildcards.source}"
        " --source {params.unrecorded:q} --machine {THIS_MACHINE:q} --root {OUT:q} --link {output:q}"


rule build_corpus:
    input:
        files=lambda w: PLAN.source_files(*CORPORA[w.corpus].named("source")),
        shards=lambda w: PLAN.shards(w.corpus),
        corpora=lambda w: PLAN.corpora(CORPORA[w.corpus].named("corpus")),
        slang=lambda w: SLANG if CORPORA[w.corpus].noise else [],
        noise=lambda w: PLAN.noise_model(CORPORA[w.corpus].noise),
    output:
        directory(LAYOUT.corpus("{corpus}")),
    log:
        LAYOUT.log("build_corpus", "{corpus}"),
    resources:
        mem_mb=memory(1000, per_gb=1000),
        runtime=minutes(10, per_gb=30),
    params:
        corpus=lambda w: CORPORA[w.corpus].as_json(),
        sources=lambda w: PLAN.source_identities(CORPORA[w.corpus].named("source")),
        seed=lambda w: PLAN.seed_for(w.corpus),
    shell:
        "{STEP} {log:q} corpora.build:build --corpus {params.corpus:q} --sources {params.sources:q}"
        " --files {input.files:q} --shards {input.shards:q} --seed {params.seed}"
        " --slang {input.slang:q} --noise_model {input.noise:q} --corpora {OUT:q}/corpora"
        " --folder {output:q}"


rule fit_noise:
    input:
        posts=lambda w: PLAN.corpora(PLAN.noises[w.noise].named("noisy corpus")),
        misspellings=lambda w: PLAN.source_files(*PLAN.noises[w.noise].named("noise source")),
    output:
        directory(LAYOUT.noise("{noise}")),
    log:
        LAYOUT.log("fit_noise", "{noise}"),
    wildcard_constraints:
        noise=one_of(name for name, noise in PLAN.noises.items() if noise.like),
    resources:
        mem_mb=memory(2000),
        runtime=minutes(15),
    params:
        corrected=lambda w: json.dumps(EXPERIMENT.has_corrections(PLAN.noises[w.noise].like)),
        sources=lambda w: PLAN.source_identities(PLAN.noises[w.noise].named("noise source")),
        language=EXPERIMENT.languages.source,
    shell:
        "{STEP} {log:q} corpora.noise:fit_noise --posts {input.posts:q}"
        " --corrected {params.corrected} --sources {params.sources:q}"
        " --files {input.misspellings:q} --language {params.language:q} --folder {output:q}"


rule import_noise:
    input:
        lambda w: PLAN.source_files(PLAN.noises[w.noise].model),
    output:
        directory(LAYOUT.noise("{noise}")),
    log:
        LAYOUT.log("import_noise", "{noise}"),
    wildcard_constraints:
        noise=one_of(name for name, noise in PLAN.noises.items() if noise.model),
    localrule: True
    params:
        sources=lambda w: PLAN.source_identities([PLAN.noises[w.noise].model]),
        language=EXPERIMENT.languages.source,
    shell:
        "{STEP} {log:q} corpora.noise:import_noise --sources {params.sources:q} --files {input:q}"
        " --language {params.language:q} --folder {output:q}"


rule write_clean_twin:
    input:
        LAYOUT.corpus("{test}"),
    output:
        directory(LAYOUT.corpus(f"{{test}}{CLEAN}")),
    log:
        LAYOUT.log("build_corpus", "{test}.clean"),
    localrule: True
    shell:
        "{STEP} {log:q} corpora.variants:write_clean_twin --test {input:q} --folder {output:q}"


rule write_variants:
    input:
        corpus=lambda w: LAYOUT.corpus(TESTS[w.test].variants.corpus),
        marks=lambda w: PLAN.source_files(TESTS[w.test].variants.marks),
    output:
        directory(LAYOUT.corpus(f"{{test}}{VARIANTS}")),
    log:
        LAYOUT.log("build_corpus", "{test}.variants"),
    localrule: True
    params:
        settings=lambda w: TESTS[w.test].variants.as_json(),
        sources=lambda w: PLAN.source_identities([TESTS[w.test].variants.marks]),
    shell:
        "{STEP} {log:q} corpora.variants:write_variants --corpus {input.corpus:q}"
        " --settings {params.settings:q} --sources {params.sources:q} --files {input.marks:q}"
        " --folder {output:q}"


rule write_noised:
    input:
        test=LAYOUT.corpus("{test}"),
        slang=SLANG,
    output:
        directory(LAYOUT.corpus(f"{{test}}{NOISED}")),
    log:
        LAYOUT.log("build_corpus", "{test}.noised"),
    localrule: True
    params:
        rates=lambda w: TESTS[w.test].noise_rates,
        seed=EXPERIMENT.seed,
    shell:
        "{STEP} {log:q} corpora.variants:write_noised --test {input.test:q} --rates {params.rates}"
        " --slang {input.slang:q} --seed {params.seed} --folder {output:q}"


rule write_stressed:
    input:
        test=LAYOUT.corpus("{test}"),
        slang=SLANG,
        noise=lambda w: PLAN.noise_model(TESTS[w.test].stress.noise or 0),
    output:
        directory(LAYOUT.corpus(f"{{test}}{STRESSED}")),
    log:
        LAYOUT.log("build_corpus", "{test}.stressed"),
    localrule: True
    params:
        stress=lambda w: TESTS[w.test].stress.as_json("rates", "lines"),
        seed=EXPERIMENT.seed,
    shell:
        "{STEP} {log:q} corpora.variants:write_stressed --test {input.test:q}"
        " --stress {params.stress:q} --slang {input.slang:q} --noise_model {input.noise:q}"
        " --seed {params.seed} --folder {output:q}"


rule import_labels:
    input:
        files=lambda w: PLAN.source_files(*TESTS[w.test].labels.named("source")),
        test=LAYOUT.corpus("{test}"),
    output:
        LAYOUT.labels("{test}"),
    log:
        LAYOUT.log("import_labels", "{test}"),
    localrule: True
    params:
        labels=lambda w: TESTS[w.test].labels.as_json(),
        sources=lambda w: PLAN.source_identities(TESTS[w.test].labels.named("source")),
    shell:
        "{STEP} {log:q} corpora.jobs:import_labels --labels {params.labels:q}"
        " --sources {params.sources:q} --files {input.files:q} --test {input.test:q}"
        " --file {output:q}"


rule import_documents:
    input:
        files=lambda w: PLAN.source_files(*PLAN.document_sources(w.test)),
        test=LAYOUT.corpus("{test}"),
    output:
        LAYOUT.documents("{test}"),
    log:
        LAYOUT.log("import_documents", "{test}"),
    wildcard_constraints:
        test=one_of(filter(EXPERIMENT.has_documents, TESTS)),
    localrule: True
    params:
        settings=lambda w: TESTS[w.test].as_json("documents"),
        corpus=lambda w: CORPORA[EXPERIMENT.unfilled(w.test)].as_json(),
        sources=lambda w: PLAN.source_identities(PLAN.document_sources(w.test)),
    shell:
        "{STEP} {log:q} corpora.jobs:import_documents --settings {params.settings:q}"
        " --corpus {params.corpus:q} --sources {params.sources:q} --files {input.files:q}"
        " --test {input.test:q} --file {output:q}"


rule import_clean_reference:
    input:
        files=lambda w: PLAN.source_files(*TESTS[w.test].clean_reference.named("source")),
        test=LAYOUT.corpus("{test}"),
    output:
        LAYOUT.clean_reference("{test}"),
    log:
        LAYOUT.log("import_clean_reference", "{test}"),
    localrule: True
    params:
        readings=lambda w: f"[{TESTS[w.test].clean_reference.as_json()}]",
        sources=lambda w: PLAN.source_identities(TESTS[w.test].clean_reference.named("source")),
    shell:
        "{STEP} {log:q} systems.jobs:import_translation --readings {params.readings:q}"
        " --sources {params.sources:q} --files {input.files:q} --test {input.test:q}"
        " --translation {output:q}"


rule find_overlap:
    input:
        test=LAYOUT.corpus("{test}"),
        corpus=LAYOUT.corpus("{corpus}"),
    output:
        LAYOUT.overlap("{corpus}", "{test}"),
    log:
        LAYOUT.log("find_overlap", "{corpus}.{test}"),
    wildcard_constraints:
        corpus=one_of({name for system in SYSTEMS for name in EXPERIMENT.seen_by(system)}),
    resources:
        mem_mb=memory(500),
        runtime=minutes(10, per_gb=15),
    shell:
        "{STEP} {log:q} corpora.overlap:write_overlap --test {input.test:q}"
        " --corpus {input.corpus:q} --overlap {output:q}"


rule learn_vocabulary:
    input:
        lambda w: LAYOUT.corpus(EXPERIMENT.vocabularies[w.vocabulary].corpus),
    output:
        directory(LAYOUT.vocabulary("{vocabulary}")),
    log:
        LAYOUT.log("learn_vocabulary", "{vocabulary}"),
    resources:
        mem_mb=memory(1000, per_gb=10_000, most=3000),
        runtime=minutes(15, per_gb=30),
    params:
        settings=lambda w: EXPERIMENT.vocabularies[w.vocabulary].as_json(),
        seed=EXPERIMENT.seed,
    shell:
        "{STEP} {log:q} subwords.vocabulary:learn --corpus {input:q} --settings {params.settings:q}"
        " --seed {params.seed} --folder {output:q}"
