# Finding Moses, in a local install or in an image, and checking that it is whole.

import os
import re

from snakemake.settings.types import DeploymentMethod

from noisymt.paths import cache_folder
from noisymt.systems.moses.install import Moses, pull

MOSES, PULLED_IMAGE = None, []
if MACHINE.moses:
    MOSES = Moses(folder=MACHINE.moses.absolute())
elif DeploymentMethod.APPTAINER in workflow.deployment_settings.deployment_method:
    if "://" in MACHINE.moses_image:
        digest = hashlib.sha256(MACHINE.moses_image.encode()).hexdigest()[:16]
        PULLED_IMAGE = [str(cache_folder() / "images" / f"moses-{digest}.sif")]
    MOSES = Moses(
        folder=MACHINE.moses_in_image,
        image=PULLED_IMAGE[0] if PULLED_IMAGE else os.path.expanduser(MACHINE.moses_image),
        apptainer_arguments=workflow.deployment_settings.apptainer_args or "",
    )
    # Snakemake binds only the checkout, and the results may lie elsewhere.
    for variable in ("APPTAINER_BIND", "SINGULARITY_BIND"):
        binds = [os.environ.get(variable), os.path.realpath(OUT), os.path.abspath(OUT)]
        os.environ[variable] = ",".join(dict.fromkeys(filter(None, binds)))

MOSES_JSON = MOSES.as_json() if MOSES else "null"
MOSES_FOLDER = str(MOSES.folder) if MOSES else "MOSES"
MOSES_IMAGE = MOSES and MOSES.image


def needs_moses(job):
    if job.rule.name == "fill_shard":
        return fill_of(job.wildcards).system in systems_by("moses")
    if job.rule.name == "decode":
        return job.wildcards.system in systems_by("moses")
    return job.rule.name in ("estimate_moses", "tune_moses")


def require_moses_if_needed():
    """Not a rule: whenever one job needed its output again, all Moses systems would be retrained."""
    if not any(map(needs_moses, workflow.dag.needrun_jobs())):
        return
    if not MOSES:
        sys.exit(
            "Error: this run needs Moses. Add `--sdm apptainer` to use an image, or name your "
            "install with `--config moses=DIR`. `--config engine=thot` uses Thot in its place."
        )
    if MOSES.image and not PULLED_IMAGE and not Path(MOSES.image).exists():
        sys.exit(f"Error: config: moses_image: there is no file {MOSES.image}.")
    for key, path in (("results", os.path.realpath(OUT)), ("moses", MOSES_FOLDER)):
        if unsafe := re.search(r"[^\w/.+@-]", path):
            sys.exit(
                f"Error: config: {key}: Moses's scripts cannot work with the {unsafe[0]!r} in "
                f"{path}; name another folder."
            )
    try:
        if PULLED_IMAGE and not Path(MOSES.image).exists():
            pull(MACHINE.moses_image, Path(MOSES.image))
        MOSES.check()
    except InputError as error:
        sys.exit(f"Error: {error}")


if PULLED_IMAGE:

    rule pull_moses:
        output:
            PULLED_IMAGE,
        log:
            OUT + "/logs/install/moses-image.log",
        benchmark:
            OUT + "/benchmarks/install/moses-image.tsv"
        localrule: True
        resources:
            mem_mb=2000,
            runtime=60,
        shell:
            "{STEP} {log:q} systems.moses.install:pull --address {MACHINE.moses_image:q}"
            " --image {output:q}"
