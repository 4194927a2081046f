# A fairseq model's archive, unpacked into a system's folder.

from noisymt.systems.neural.pretrained.sharing import first_copies

FROM_ARCHIVES = PLAN.using("neural/pretrained/archive")
UNPACKED = first_copies({name: SYSTEMS[name].model for name in FROM_ARCHIVES}, LAYOUT)


rule unpack_fairseq:
    input:
        archive=lambda w: PLAN.source_files(SYSTEMS[w.system].model.archive),
        fairseq=ancient(LAYOUT.fairseq_installed),
        unpacked=lambda w: ancient(UNPACKED.get(w.system, [])),
    output:
        directory(LAYOUT.system("{system}", "model")),
    log:
        LAYOUT.log("fetch_pretrained", "{system}"),
    wildcard_constraints:
        system=one_of(FROM_ARCHIVES),
    resources:
        mem_mb=memory(2000, per_gb=2000),
        runtime=minutes(10, per_gb=10),
    params:
        source=lambda w: json.dumps(PLAN.source_identity(SYSTEMS[w.system].model.archive)),
    shell:
        "{STEP} {log:q} systems.neural.pretrained.archive:unpack --archive {input.archive:q}"
        " --source {params.source:q} --copy {input.unpacked:q} --folder {output:q}"
