# fairseq, which pip cannot install as an ordinary dependency.

NETWORK_FILES.append(LAYOUT.fairseq_installed)


rule install_fairseq:
    output:
        LAYOUT.fairseq_installed,
    log:
        LAYOUT.log("install", "fairseq"),
    localrule: True
    shell:
        "{STEP} {log:q} systems.neural.install:install && touch {output:q}"
