# Other people's translations of a test, or of one of its other texts.


rule import_translation:
    input:
        files=lambda w: PLAN.source_files(*SYSTEMS[w.system].sources_of(w.text, EXPERIMENT)),
        test=LAYOUT.corpus("{text}"),
    output:
        LAYOUT.translation("{system}", "{text}"),
    log:
        LAYOUT.log("import_translation", "{system}.{text}"),
    wildcard_constraints:
        system=one_of(PLAN.using("translations/rules")),
    localrule: True
    params:
        readings=lambda w: SYSTEMS[w.system].readings_as_json(w.text, EXPERIMENT),
        sources=lambda w: PLAN.source_identities(SYSTEMS[w.system].sources_of(w.text, EXPERIMENT)),
    shell:
        "{STEP} {log:q} systems.jobs:import_translation --readings {params.readings:q}"
        " --sources {params.sources:q} --files {input.files:q} --test {input.test:q}"
        " --translation {output:q}"


rule import_scores:
    input:
        file=lambda w: PLAN.source_file(SYSTEMS[w.system].scores_source(w.text, w.metric)),
        translation=LAYOUT.translation("{system}", "{text}"),
    output:
        LAYOUT.imported("{system}", "{text}", "{metric}"),
    log:
        LAYOUT.log("import_scores", "{system}.{text}.{metric}"),
    wildcard_constraints:
        system=one_of(PLAN.using("translations/rules")),
    localrule: True
    shell:
        "{STEP} {log:q} evaluation.score_files:import_scores --metric {wildcards.metric}"
        " --system {wildcards.system} --file {input.file:q} --translation {input.translation:q}"
        " --scores {output:q}"
