# A multi-task system's denoised source, and its score when that is another sentence's.


rule write_denoised:
    input:
        manifest=SYSTEM + "/system.json",
        drafts=OUT + "/work/systems/{system}/drafts/{test}.jsonl",
    output:
        TRANSLATION + ".denoised.txt",
    log:
        OUT + "/logs/write_denoised/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/write_denoised/{system}.{test}.tsv"
    wildcard_constraints:
        system=systems_of("multitask"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=30,
    shell:
        "{STEP} {log:q} systems.jobs:write_denoised --manifest {input.manifest:q}"
        " --drafts {input.drafts:q} --denoised {output:q}"


rule translate_swapped:
    input:
        manifest=SYSTEM + "/system.json",
        test=corpus_folder("{test}"),
    output:
        TRANSLATION + ".swapped.txt",
    log:
        OUT + "/logs/translate_swapped/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/translate_swapped/{system}.{test}.tsv"
    wildcard_constraints:
        system=systems_of("multitask"),
    threads: 1
    resources:
        mem_mb=memory(2000, per_gb=3000),
        runtime=minutes(30, per_gb=10),
        gpu=GPUS,
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.jobs:translate_swapped --manifest {input.manifest:q}"
        " --test {input.test:q} --device {DEVICE} --translation {output:q}"


rule score_swapped:
    input:
        translation=rules.translate_swapped.output[0],
        test=corpus_folder("{test}"),
    output:
        OUT + "/work/scores-swapped/{system}/{test}.json",
    log:
        OUT + "/logs/score_swapped/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/score_swapped/{system}.{test}.tsv"
    localrule: True
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        tokeniser=TOKENISER,
    shell:
        "{STEP} {log:q} metrics.evaluate:evaluate_swapped --translation {input.translation:q}"
        " --test {input.test:q} --tokeniser {params.tokeniser} --scores {output:q}"
