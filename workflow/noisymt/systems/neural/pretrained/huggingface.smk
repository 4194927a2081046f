# A Hugging Face model, copied into a system's folder.

from noisymt.systems.neural.pretrained.sharing import first_copies

FROM_HUGGING_FACE = PLAN.using("neural/pretrained/huggingface")
FETCHED = first_copies({name: SYSTEMS[name].model for name in FROM_HUGGING_FACE}, LAYOUT)
NETWORK_FILES += [LAYOUT.system(s, "model") for s in FROM_HUGGING_FACE if SYSTEMS[s].model.name]


rule fetch_huggingface:
    input:
        saved=lambda w: ancient(SYSTEMS[w.system].model.folder or []),
        files=lambda w: SYSTEMS[w.system].own_files(),
        fetched=lambda w: ancient(FETCHED.get(w.system, [])),
    output:
        directory(LAYOUT.system("{system}", "model")),
    log:
        LAYOUT.log("fetch_pretrained", "{system}"),
    wildcard_constraints:
        system=one_of(FROM_HUGGING_FACE),
    localrule: True
    params:
        model=lambda w: SYSTEMS[w.system].with_paths_from(None).model.as_json(),
        files=lambda w: [file.name for file in SYSTEMS[w.system].own_files()],
    shell:
        "{STEP} {log:q} systems.neural.pretrained.hub:fetch --model {params.model:q}"
        " --saved {input.saved:q} --copy {input.fetched:q} --folder {output:q}"
