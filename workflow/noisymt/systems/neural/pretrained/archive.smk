# A fairseq model's archive, unpacked into a system's folder.


rule unpack_fairseq:
    input:
        archive=lambda w: PLAN.source_files(SYSTEMS[w.system].model.archive),
        fairseq=ancient(LAYOUT.fairseq_installed),
    output:
        directory(LAYOUT.system("{system}", "model")),
    log:
        LAYOUT.log("fetch_pretrained", "{system}"),
    wildcard_constraints:
        system=one_of(PLAN.using("neural/pretrained/archive")),
    resources:
        mem_mb=memory(2000, per_gb=2000),
        runtime=minutes(10, per_gb=10),
    params:
        source=lambda w: json.dumps(PLAN.source_identity(SYSTEMS[w.system].model.archive)),
    shell:
        "{STEP} {log:q} systems.neural.pretrained.archive:unpack --archive {input.archive:q}"
        " --source {params.source:q} --folder {output:q}"
