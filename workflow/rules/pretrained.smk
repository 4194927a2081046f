# Models that others trained, copied into a system's folder.

FROM_THE_HUB = [n for n, s in EXPERIMENT.systems.items() if s.kind == "pretrained" and s.model.name]


def pretrained_from(archive):
    systems = EXPERIMENT.systems.items()
    return one_of(
        n for n, s in systems if s.kind == "pretrained" and bool(s.model.archive) == archive
    )


def saved_files(wildcards):
    folder = system_of(wildcards).model.folder
    return sorted(file for file in folder.iterdir() if file.is_file()) if folder else []


def without_its_path(system):
    """Only the folder's name, so that a manifest shows no path of this machine."""
    return system.in_folder(Path(system.model.folder.name)) if system.model.folder else system


rule fetch_huggingface:
    input:
        saved=lambda w: ancient(system_of(w).model.folder or []),
        files=saved_files,
    output:
        directory(SYSTEM + "/model"),
    log:
        OUT + "/logs/fetch_pretrained/{system}.log",
    benchmark:
        OUT + "/benchmarks/fetch_pretrained/{system}.tsv"
    wildcard_constraints:
        system=pretrained_from(archive=False),
    localrule: True
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        model=lambda w: without_its_path(system_of(w)).model.as_json(),
        files=lambda w: [fingerprint(file) for file in saved_files(w)],
    shell:
        "{STEP} {log:q} systems.neural.pretrained.huggingface:fetch --model {params.model:q}"
        " --saved {input.saved:q} --folder {output:q}"


rule unpack_fairseq:
    input:
        archive=lambda w: source_file(system_of(w).model.archive),
        fairseq=ancient(rules.install_fairseq.output[0]),
    output:
        directory(SYSTEM + "/model"),
    log:
        OUT + "/logs/fetch_pretrained/{system}.log",
    benchmark:
        OUT + "/benchmarks/fetch_pretrained/{system}.tsv"
    wildcard_constraints:
        system=pretrained_from(archive=True),
    resources:
        mem_mb=memory(2000, per_gb=2000),
        runtime=minutes(10, per_gb=10),
    params:
        source=lambda w: json.dumps(source_identity(system_of(w).model.archive)),
    shell:
        "{STEP} {log:q} systems.neural.pretrained.archive:unpack --archive {input.archive:q}"
        " --source {params.source:q} --folder {output:q}"


rule package_pretrained:
    input:
        SYSTEM + "/model",
    output:
        SYSTEM + "/system.json",
    log:
        OUT + "/logs/package_system/{system}.log",
    benchmark:
        OUT + "/benchmarks/package_system/{system}.tsv"
    wildcard_constraints:
        system=systems_of("pretrained"),
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    params:
        system=lambda w: without_its_path(system_of(w)).as_json(),
        languages=lambda w: EXPERIMENT.languages.as_json(),
    shell:
        "{STEP} {log:q} systems.folder:write_manifest --system {params.system:q}"
        " --languages {params.languages:q} --manifest {output:q}"
