# A system writes a corpus's missing column, in shards that `build_corpus` then joins.


def fill_of(wildcards):
    return EXPERIMENT.corpora[wildcards.corpus].fill


rule fill_shard:
    input:
        manifest=lambda w: f"{OUT}/systems/{fill_of(w).system}/system.json",
        corpus=lambda w: corpus_folder(fill_of(w).corpus),
    output:
        OUT + "/work/fill/{corpus}/{shard,[0-9]+}.txt",
    log:
        OUT + "/logs/fill/{corpus}.{shard}.log",
    benchmark:
        OUT + "/benchmarks/fill/{corpus}.{shard}.tsv"
    threads: lambda wildcards, input: decoding_threads(fill_of(wildcards).system, input)
    resources:
        mem_mb=memory(2000, per_gb=3000, most=48_000),
        runtime=minutes(30, per_gb=300),
        gpu=lambda w: gpus_for(fill_of(w).system),
    params:
        fill=lambda w: fill_of(w).as_json(),
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.jobs:fill_shard --manifest {input.manifest:q}"
        " --corpus {input.corpus:q} --fill {params.fill:q} --shard {wildcards.shard}"
        " --device {DEVICE} --moses {MOSES_JSON:q} --written {output:q}"
