# The phrase table of a Transformer with `decoding.guide`.

GUIDED = PLAN.using("neural/guide/rules")


def phrases_owner(name):
    """A system takes the table of its first ancestor, or of one with equal data."""
    first = EXPERIMENT.ancestry(name)[-1]
    trained = PLAN.borrowers.get(first, first)
    return ALIGNER_FROM.get(trained, trained)


def copies_of_a_pair(wildcards):
    augment = getattr(SYSTEMS[wildcards.system], "augment", None)
    return augment.copies if augment else 1


rule learn_phrases:
    input:
        LAYOUT.work("{system}", "train"),
    output:
        directory(LAYOUT.work("{system}", "phrases")),
    log:
        LAYOUT.log("learn_phrases", "{system}"),
    wildcard_constraints:
        system=one_of(map(phrases_owner, GUIDED)),
    resources:
        mem_mb=memory(1000, per_gb=30_000, most=12_000),
        runtime=minutes(20, per_gb=500, most=240),
    params:
        copies=copies_of_a_pair,
    shell:
        "{STEP} {log:q} systems.neural.guide.learning:learn --data {input:q}"
        " --copies {params.copies} --folder {output:q}"


use rule borrow_part as add_phrases with:
    input:
        lambda w: LAYOUT.work(phrases_owner(w.system), "phrases"),
    output:
        directory(LAYOUT.system("{system}", "{part,phrases}")),
    wildcard_constraints:
        system=one_of(GUIDED),
    localrule: True
