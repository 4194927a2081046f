# Translating test sets, and replacing unknown tokens.

TRANSLATION = OUT + "/translations/{system}/{test}"


rule decode:
    input:
        manifest=SYSTEM + "/system.json",
        test=corpus_folder("{test}"),
    output:
        OUT + "/work/systems/{system}/drafts/{test}.jsonl",
    log:
        OUT + "/logs/decode/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/decode/{system}.{test}.tsv"
    threads: lambda wildcards, input: decoding_threads(wildcards.system, input)
    resources:
        mem_mb=memory(2000, per_gb=3000, most=48_000),
        runtime=minutes(30, per_gb=10),
        gpu=lambda w: gpus_for(w.system),
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.jobs:decode_test --manifest {input.manifest:q}"
        " --test {input.test:q} --device {DEVICE} --moses {MOSES_JSON:q} --drafts {output:q}"


rule replace_unknowns:
    input:
        manifest=SYSTEM + "/system.json",
        drafts=rules.decode.output[0],
    output:
        after=TRANSLATION + ".txt",
        before=TRANSLATION + ".unk.txt",
        counts=TRANSLATION + ".unk.json",
    log:
        OUT + "/logs/replace_unknowns/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/replace_unknowns/{system}.{test}.tsv"
    localrule: True
    resources:
        mem_mb=1000,
        runtime=30,
    shell:
        "{STEP} {log:q} systems.jobs:replace_unknowns --manifest {input.manifest:q}"
        " --drafts {input.drafts:q} --before {output.before:q} --after {output.after:q}"
        " --counts {output.counts:q}"


rule copy_source:
    input:
        corpus_folder("{test}"),
    output:
        TRANSLATION.replace("{system}", COPY_SOURCE) + ".txt",
    log:
        OUT + "/logs/copy_source/{test}.log",
    benchmark:
        OUT + "/benchmarks/copy_source/{test}.tsv"
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    shell:
        "{STEP} {log:q} systems.jobs:copy_source --test {input:q} --translation {output:q}"
