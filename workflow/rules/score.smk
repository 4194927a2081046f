# Measuring translations and corpora.


rule score:
    input:
        **rules.replace_unknowns.output,
        test=corpus_folder("{test}"),
        denoised=lambda w: rules.write_denoised.output if EXPERIMENT.denoises(w.system) else [],
        seen=lambda w: [corpus_folder(name) for name in EXPERIMENT.seen_by(w.system)],
    output:
        OUT + "/work/scores/{system}/{test}.json",
    log:
        OUT + "/logs/score/{system}.{test}.log",
    benchmark:
        OUT + "/benchmarks/score/{system}.{test}.tsv"
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10, per_gb=15),
    shell:
        "{STEP} {log:q} metrics.evaluate:evaluate_system --after {input.after:q}"
        " --before {input.before:q} --counts {input.counts:q} --test {input.test:q}"
        " --denoised {input.denoised:q} --seen {input.seen:q} --scores {output:q}"


rule score_copy:
    input:
        translation=rules.copy_source.output[0],
        test=corpus_folder("{test}"),
    output:
        OUT + "/work/scores/" + COPY_SOURCE + "/{test}.json",
    log:
        OUT + "/logs/score/" + COPY_SOURCE + ".{test}.log",
    benchmark:
        OUT + "/benchmarks/score/" + COPY_SOURCE + ".{test}.tsv"
    localrule: True
    resources:
        mem_mb=1000,
        runtime=30,
    shell:
        "{STEP} {log:q} metrics.evaluate:evaluate --translation {input.translation:q}"
        " --test {input.test:q} --scores {output:q}"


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
