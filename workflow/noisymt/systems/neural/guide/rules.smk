# The phrase table of a Transformer with `decoding.guide`.

GUIDED = PLAN.using("neural/guide/rules")
# As with its aligner, a system takes the table of its first ancestor, or of one with equal data.
PHRASES_FROM = {name: EXPERIMENT.ancestry(name)[-1] for name in GUIDED}
PHRASES_FROM = {name: PLAN.borrowers.get(own, own) for name, own in PHRASES_FROM.items()}
PHRASES_FROM = {name: ALIGNER_FROM.get(own, own) for name, own in PHRASES_FROM.items()}


localrules:
    add_phrases,


rule learn_phrases:
    input:
        LAYOUT.work("{system}", "train"),
    output:
        directory(LAYOUT.work("{system}", "phrases")),
    log:
        LAYOUT.log("learn_phrases", "{system}"),
    wildcard_constraints:
        system=one_of(PHRASES_FROM.values()),
    resources:
        mem_mb=memory(1000, per_gb=30_000, most=12_000),
        runtime=minutes(20, per_gb=500, most=240),
    params:
        copies=lambda w: getattr(getattr(SYSTEMS[w.system], "augment", None), "copies", 1),
    shell:
        "{STEP} {log:q} systems.neural.guide.learning:learn --data {input:q}"
        " --copies {params.copies} --folder {output:q}"


use rule borrow_part as add_phrases with:
    input:
        lambda w: LAYOUT.work(PHRASES_FROM[w.system], "phrases"),
    output:
        directory(LAYOUT.system("{system}", "{part,phrases}")),
    wildcard_constraints:
        system=one_of(GUIDED),
