# A test's other texts, and other people's translations of any of them.


def variants_of(wildcards):
    return EXPERIMENT.tests[wildcards.test].variants


def given_reading(wildcards):
    return system_of(wildcards).files[wildcards.text]


rule write_clean_twin:
    input:
        corpus_folder("{test}"),
    output:
        directory(corpus_folder("{test}" + CLEAN)),
    log:
        OUT + "/logs/build_corpus/{test}.clean.log",
    benchmark:
        OUT + "/benchmarks/build_corpus/{test}.clean.tsv"
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    shell:
        "{STEP} {log:q} corpora.variants:write_clean_twin --test {input:q} --folder {output:q}"


rule write_variants:
    input:
        corpus=lambda w: corpus_folder(variants_of(w).corpus),
        marks=lambda w: source_file(variants_of(w).marks),
    output:
        directory(corpus_folder("{test}" + VARIANTS)),
    log:
        OUT + "/logs/build_corpus/{test}.variants.log",
    benchmark:
        OUT + "/benchmarks/build_corpus/{test}.variants.tsv"
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    params:
        settings=lambda w: variants_of(w).as_json(),
        sources=lambda w: source_identities([variants_of(w).marks]),
    shell:
        "{STEP} {log:q} corpora.variants:write_variants --corpus {input.corpus:q}"
        " --settings {params.settings:q} --sources {params.sources:q} --files {input.marks:q}"
        " --folder {output:q}"


rule import_translation:
    input:
        files=lambda w: [source_file(name) for name in given_reading(w).sources()],
        test=corpus_folder("{text}"),
    output:
        OUT + "/translations/{system}/{text}.txt",
    log:
        OUT + "/logs/import_translation/{system}.{text}.log",
    benchmark:
        OUT + "/benchmarks/import_translation/{system}.{text}.tsv"
    wildcard_constraints:
        system=systems_of("translations"),
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    params:
        reading=lambda w: given_reading(w).as_json(),
        sources=lambda w: source_identities(given_reading(w).sources()),
    shell:
        "{STEP} {log:q} systems.jobs:import_translation --reading {params.reading:q}"
        " --sources {params.sources:q} --files {input.files:q} --test {input.test:q}"
        " --translation {output:q}"
