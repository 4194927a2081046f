# What serves any kind of system. A kind's own rules lie beside its code, under noisymt/systems.


rule write_manifest:
    input:
        lambda w: PLAN.contents(w.system),
    output:
        LAYOUT.manifest("{system}"),
    log:
        LAYOUT.log("package_system", "{system}"),
    wildcard_constraints:
        system=one_of(PLAN.served_by("write_manifest")),
    localrule: True
    params:
        system=lambda w: SYSTEMS[w.system].with_paths_from(None).as_json(),
        languages=lambda w: EXPERIMENT.languages.as_json("source", "target"),
    shell:
        "{STEP} {log:q} systems.folder:write_manifest --system {params.system:q}"
        " --languages {params.languages:q} --parts {input:q} --manifest {output:q}"


rule add_normaliser:
    """A cascade's folder holds its normaliser's, so that it stands alone."""
    input:
        lambda w: LAYOUT.manifest(SYSTEMS[w.system].normaliser),
    output:
        directory(LAYOUT.system("{system}", "normaliser")),
    log:
        LAYOUT.log("add_normaliser", "{system}"),
    wildcard_constraints:
        system=one_of(filter(EXPERIMENT.normaliser_of, SYSTEMS)),
    localrule: True
    shell:
        "{STEP} {log:q} systems.folder:add_normaliser --manifest {input:q} --folder {output:q}"


rule translate_lines:
    input:
        manifest=LAYOUT.manifest("{system}"),
        test=LAYOUT.corpus("{text}"),
        normalised=lambda w: PLAN.normalised(w.system, w.text),
    output:
        LAYOUT.translation("{system}", "{text}"),
    log:
        LAYOUT.log("decode", "{system}.{text}"),
    wildcard_constraints:
        system=one_of(PLAN.served_by("translate_lines")),
    resources:
        mem_mb=memory(2000, per_gb=3000, most=48_000),
        runtime=minutes(30, per_gb=10),
        gpu=lambda w: PLAN.gpus_for(w.system),
    shell:
        "{STEP} {log:q} systems.jobs:translate_test --manifest {input.manifest:q}"
        " --test {input.test:q} --normalised {input.normalised:q} --device {DEVICE}"
        " --translation {output:q}"


rule copy_source:
    input:
        LAYOUT.corpus("{text}"),
    output:
        LAYOUT.translation(COPY_SOURCE, "{text}"),
    log:
        LAYOUT.log("copy_source", "{text}"),
    localrule: True
    shell:
        "{STEP} {log:q} systems.jobs:copy_source --test {input:q} --translation {output:q}"


rule fill_shard:
    """A system writes a corpus's missing column, in shards that `build_corpus` then joins."""
    input:
        manifest=lambda w: LAYOUT.manifest(CORPORA[w.corpus].fill.system),
        corpus=lambda w: LAYOUT.corpus(CORPORA[w.corpus].fill.corpus),
    output:
        LAYOUT.shard("{corpus}", "{shard,[0-9]+}"),
    log:
        LAYOUT.log("fill", "{corpus}.{shard}"),
    wildcard_constraints:
        corpus=one_of(PLAN.filled(locally=False)),
    threads: lambda w, input: sizing.threads(input, SYSTEMS[CORPORA[w.corpus].fill.system].most_threads())
    resources:
        mem_mb=memory(2000, per_gb=3000, most=48_000),
        runtime=minutes(30, per_gb=300),
        gpu=lambda w: max(map(PLAN.gpus_for, EXPERIMENT.cascade(CORPORA[w.corpus].fill.system))),
    params:
        fill=lambda w: CORPORA[w.corpus].fill.as_json(),
        shard=lambda w: int(w.shard),
        revision=lambda w: PLAN.case_revision(CORPORA[w.corpus].fill.system),
        unrecorded=lambda w: PLAN.access(CORPORA[w.corpus].fill.system, f"{w.corpus}.{w.shard}"),
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.jobs:fill_shard --manifest {input.manifest:q}"
        " --corpus {input.corpus:q} --fill {params.fill:q} --shard {params.shard}"
        " --device {DEVICE} --moses {MOSES_JSON:q} --access {params.unrecorded:q}"
        " --written {output:q}"


use rule fill_shard as fill_shard_locally with:
    wildcard_constraints:
        corpus=one_of(PLAN.filled(locally=True)),
    localrule: True
