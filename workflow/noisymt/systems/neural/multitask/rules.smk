# A multi-task system's denoised source, and its translation when that is another sentence's.

from noisymt.core.layout import DENOISED, SWAPPED


rule write_denoised:
    input:
        manifest=LAYOUT.manifest("{system}"),
        drafts=LAYOUT.drafts("{system}", "{test}"),
    output:
        LAYOUT.translation("{system}", "{test}" + DENOISED),
    log:
        LAYOUT.log("write_denoised", "{system}.{test}"),
    localrule: True
    shell:
        "{STEP} {log:q} systems.pieces.jobs:write_denoised --manifest {input.manifest:q}"
        " --drafts {input.drafts:q} --denoised {output:q}"


rule translate_swapped:
    input:
        manifest=LAYOUT.manifest("{system}"),
        test=LAYOUT.corpus("{test}"),
        normalised=lambda w: PLAN.normalised(w.system, w.test),
    output:
        LAYOUT.translation("{system}", "{test}" + SWAPPED),
    log:
        LAYOUT.log("translate_swapped", "{system}.{test}"),
    threads: 1
    resources:
        mem_mb=memory(2000, per_gb=3000),
        runtime=minutes(30, per_gb=10),
        gpu=lambda w: PLAN.gpus_for(w.system),
    shell:
        "{KEEP_MEMORY} {STEP} {log:q} systems.pieces.jobs:translate_swapped --manifest {input.manifest:q}"
        " --test {input.test:q} --normalised {input.normalised:q} --device {DEVICE}"
        " --translation {output:q}"
