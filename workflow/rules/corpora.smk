# Sources to corpora.


def source_file(name):
    source = EXPERIMENT.sources[name]
    # A download is known by its checksum, so its date does not count.
    return source.path or ancient(f"{OUT}/sources/{name}/{source.file_name}")


def source_identity(name):
    """Without the credit, or the address of a file with a checksum, which change no row.

    A fingerprint stands in for a local path: Snakemake alone would miss two swapped files,
    or a file replaced by an older one.
    """
    source = EXPERIMENT.sources[name]
    download = name if source.checksum else source.url
    path = fingerprint(source.path) if source.path else download
    return {"path": path, "sha256": source.sha256, "md5": source.md5, "encoding": source.encoding}


def source_identities(names):
    return json.dumps({name: source_identity(name) for name in names})


def sources_of(wildcards):
    return EXPERIMENT.corpora[wildcards.corpus].sources()


def shard_files(wildcards):
    fill = EXPERIMENT.corpora[wildcards.corpus].fill
    shards = range(1, fill.shards + 1) if fill else []
    return [f"{OUT}/work/fill/{wildcards.corpus}/{shard}.txt" for shard in shards]


def seed_if_random(wildcards):
    corpus = EXPERIMENT.corpora[wildcards.corpus]
    return EXPERIMENT.seed if corpus.generate or corpus.sample else 0


rule download:
    output:
        OUT + "/sources/{source}/{file}",
    log:
        OUT + "/logs/download/{source}.{file}.log",
    benchmark:
        OUT + "/benchmarks/download/{source}.{file}.tsv"
    localrule: True
    resources:
        mem_mb=500,
        runtime=240,
    params:
        source=lambda w: EXPERIMENT.sources[w.source].as_json("url", "sha256", "md5"),
    shell:
        "{STEP} {log:q} corpora.download:fetch_source --name {wildcards.source}"
        " --source {params.source:q} --machine {THIS_MACHINE:q} --link {output:q}"


rule build_corpus:
    input:
        files=lambda w: [source_file(name) for name in sources_of(w)],
        shards=shard_files,
        corpora=lambda w: [corpus_folder(c) for c in EXPERIMENT.corpora[w.corpus].corpora()],
    output:
        directory(corpus_folder("{corpus}")),
    log:
        OUT + "/logs/build_corpus/{corpus}.log",
    benchmark:
        OUT + "/benchmarks/build_corpus/{corpus}.tsv"
    resources:
        mem_mb=memory(1000, per_gb=1000),
        runtime=minutes(10, per_gb=30),
    params:
        corpus=lambda w: EXPERIMENT.corpora[w.corpus].as_json(),
        sources=lambda w: source_identities(sources_of(w)),
        seed=seed_if_random,
    shell:
        "{STEP} {log:q} corpora.build:build --corpus {params.corpus:q} --sources {params.sources:q}"
        " --files {input.files:q} --shards {input.shards:q} --seed {params.seed} --folder {output:q}"
