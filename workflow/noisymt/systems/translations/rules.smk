# Other people's translations of a test, or of one of its other texts.


rule import_translation:
    input:
        files=lambda w: PLAN.source_files(*SYSTEMS[w.system].files[w.text].named("source")),
        test=LAYOUT.corpus("{text}"),
    output:
        LAYOUT.translation("{system}", "{text}"),
    log:
        LAYOUT.log("import_translation", "{system}.{text}"),
    wildcard_constraints:
        system=one_of(PLAN.using("translations/rules")),
    localrule: True
    params:
        reading=lambda w: SYSTEMS[w.system].files[w.text].as_json(),
        sources=lambda w: PLAN.source_identities(SYSTEMS[w.system].files[w.text].named("source")),
    shell:
        "{STEP} {log:q} systems.jobs:import_translation --reading {params.reading:q}"
        " --sources {params.sources:q} --files {input.files:q} --test {input.test:q}"
        " --translation {output:q}"
