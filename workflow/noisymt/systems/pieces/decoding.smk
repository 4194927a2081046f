# Translating a text in pieces.

from noisymt.core.layout import WITH_UNKNOWNS


rule decode:
    input:
        manifest=LAYOUT.manifest("{system}"),
        test=LAYOUT.corpus("{text}"),
        normalised=lambda w: PLAN.normalised(w.system, w.text),
    output:
        drafts=LAYOUT.drafts("{system}", "{text}"),
        with_unknowns=LAYOUT.translation("{system}", "{text}" + WITH_UNKNOWNS),
        translation=LAYOUT.translation("{system}", "{text}"),
        counts=LAYOUT.unknown_counts("{system}", "{text}"),
    log:
        LAYOUT.log("decode", "{system}.{text}"),
    wildcard_constraints:
        system=one_of(PLAN.using("pieces/decoding")),
    threads: lambda w, input: sizing.threads(input, SYSTEMS[w.system].most_threads())
    resources:
        mem_mb=memory(2000, per_gb=3000, most=48_000),
        runtime=minutes(30, per_gb=10),
        gpu=lambda w: PLAN.gpus_for(w.system),
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.pieces.jobs:decode_test --manifest {input.manifest:q}"
        " --test {input.test:q} --normalised {input.normalised:q} --device {DEVICE}"
        " --moses {MOSES_JSON:q} --drafts {output.drafts:q} --with_unknowns {output.with_unknowns:q}"
        " --translation {output.translation:q} --counts {output.counts:q}"
