# Systems that are only lines in and lines out.

IN_LINES = PLAN.using("lines/rules")


rule ask:
    input:
        manifest=LAYOUT.manifest("{system}"),
        test=LAYOUT.corpus("{text}"),
        normalised=lambda w: PLAN.normalised(w.system, w.text),
    output:
        translation=LAYOUT.translation("{system}", "{text}"),
        usage=LAYOUT.usage("{system}", "{text}"),
    log:
        LAYOUT.log("decode", "{system}.{text}"),
    wildcard_constraints:
        system=one_of(name for name in IN_LINES if not SYSTEMS[name].runs_locally),
    threads: lambda w: SYSTEMS[w.system].most_threads()
    resources:
        mem_mb=memory(2000, per_gb=3000, most=96_000),
        runtime=minutes(120, per_gb=30),
        gpu=lambda w: PLAN.gpus_for(w.system),
    params:
        revision=lambda w: PLAN.case_revision(w.system),
        unrecorded=lambda w: PLAN.access(w.system),
    shell:
        "{STEP} {log:q} systems.lines.jobs:ask_test --manifest {input.manifest:q}"
        " --test {input.test:q} --normalised {input.normalised:q} --device {DEVICE}"
        " --access {params.unrecorded:q} --translation {output.translation:q}"
        " --usage {output.usage:q}"


use rule ask as ask_locally with:
    wildcard_constraints:
        system=one_of(name for name in IN_LINES if SYSTEMS[name].runs_locally),
    localrule: True


rule learn_named_lexicon:
    input:
        corpora=lambda w: PLAN.corpora(SYSTEMS[w.system].named("clean corpus")),
        slang=SLANG,
    output:
        directory(LAYOUT.system("{system}", "lexicon")),
    log:
        LAYOUT.log("learn_lexicon", "{system}"),
    wildcard_constraints:
        system=one_of(name for name in IN_LINES if SYSTEMS[name].lexicon),
    resources:
        mem_mb=memory(1000, per_gb=10_000, most=4000),
        runtime=minutes(15, per_gb=10),
    params:
        sides=lambda w: SYSTEMS[w.system].sides.as_json(),
    shell:
        "{STEP} {log:q} robust.lexicon:learn --corpora {input.corpora:q} --sides {params.sides:q}"
        " --slang {input.slang:q} --folder {output:q}"


rule note_files:
    input:
        lambda w: SYSTEMS[w.system].own_files(),
    output:
        directory(LAYOUT.system("{system}", "program")),
    log:
        LAYOUT.log("note_files", "{system}"),
    wildcard_constraints:
        system=one_of(IN_LINES),
    localrule: True
    shell:
        "{STEP} {log:q} systems.lines.jobs:note_files --files {input:q} --folder {output:q}"
