# Translating test sets, and replacing unknown tokens.

TRANSLATION = OUT + "/translations/{system}/{test}"
OF_ANY_TEXT = OUT + "/translations/{system}/{text}"


rule decode:
    input:
        manifest=SYSTEM + "/system.json",
        test=corpus_folder("{text}"),
    output:
        OUT + "/work/systems/{system}/drafts/{text}.jsonl",
    log:
        OUT + "/logs/decode/{system}.{text}.log",
    benchmark:
        OUT + "/benchmarks/decode/{system}.{text}.tsv"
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
        after=OF_ANY_TEXT + ".txt",
        before=OF_ANY_TEXT + ".unk.txt",
        counts=OF_ANY_TEXT + ".unk.json",
    log:
        OUT + "/logs/replace_unknowns/{system}.{text}.log",
    benchmark:
        OUT + "/benchmarks/replace_unknowns/{system}.{text}.tsv"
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
        corpus_folder("{text}"),
    output:
        OF_ANY_TEXT.replace("{system}", COPY_SOURCE) + ".txt",
    log:
        OUT + "/logs/copy_source/{text}.log",
    benchmark:
        OUT + "/benchmarks/copy_source/{text}.tsv"
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    shell:
        "{STEP} {log:q} systems.jobs:copy_source --test {input:q} --translation {output:q}"
