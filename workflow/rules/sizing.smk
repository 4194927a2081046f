# What a job asks of a scheduler. Snakemake works it out again once the job's inputs exist.

GPUS = int(DEVICE == "gpu")
COMPRESSION = 3  # About how much smaller these files are than their text.
COMPRESSED = (".gz", ".tgz", ".bz2", ".xz", ".zip")


def gigabytes(inputs):
    """Uncompressed. A manifest stands for its system's whole folder."""
    paths = [path.parent if path.name == "system.json" else path for path in map(Path, inputs)]
    files = [file for path in paths for file in [path, *path.rglob("*")] if file.is_file()]
    return (
        sum(f.stat().st_size * (COMPRESSION if f.suffix in COMPRESSED else 1) for f in files) / 1e9
    )


def grown(inputs, least, per_gb, most):
    return int(min(least + per_gb * gigabytes(inputs), most))


def memory(least, per_gb=0, most=float("inf")):
    """In MB. A retry gets twice as much."""
    return lambda wildcards, input, attempt: grown(input, least, per_gb, most) * min(attempt, 2)


def minutes(least, per_gb=0, most=float("inf")):
    """Doubled at each retry, up to the cluster's limit."""

    def runtime(wildcards, input, attempt):
        return min(grown(input, least, per_gb, most) * 2 ** (attempt - 1), MACHINE.max_runtime)

    return runtime


def moses_threads(wildcards, input):
    return grown(input, 1, per_gb=20, most=8)


def decoding_threads(system, inputs):
    return moses_threads(None, inputs) if system in systems_by("moses") else 1


def gpus_for(system):
    return GPUS if EXPERIMENT.systems[system].kind in (*NEURAL, "pretrained") else 0


def drop_the_default_rate_limit():
    """For it, each finished job starts one more timer that wakes Snakemake every second, until
    they take a whole core. No run nears its 100 jobs a second, and a user's lower limit stays.
    """
    limit = workflow.scheduler.job_rate_limiter
    if limit and limit.max_jobs >= 100 * limit.timespan:
        workflow.scheduler.job_rate_limiter = None
