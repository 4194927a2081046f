# What keeps a results folder from being used by two runs at once, or from going stale unseen.

import uuid

from filelock import FileLock, Timeout

from noisymt.text import read_json, write_json

LOCK = FileLock(f"{OUT}/work/lock", timeout=0)

# Snakemake remembers each job's settings in this checkout, under the results path as it is
# spelt. For results made from anywhere else, it would take a changed setting for no change.
CHECKOUT_ID = Path(".snakemake/checkout-id.json")
ORIGIN = Path(OUT, "work/origin.json")


def origin():
    if not CHECKOUT_ID.exists():
        write_json(CHECKOUT_ID, uuid.uuid4().hex)
    files = [fingerprint(source.path) for source in EXPERIMENT.sources.values() if source.path]
    return {"place": [read_json(CHECKOUT_ID), OUT], "experiment": [EXPERIMENT.settings(), files]}


def has_flag(*spellings):
    return any(word in spellings for word in sys.argv)


def made_elsewhere():
    return ORIGIN.exists() and read_json(ORIGIN)["place"] != origin()["place"]


def claim_results():
    try:
        LOCK.acquire()
    except Timeout:
        sys.exit(f"Error: another run is working in {OUT}.")
    if has_flag("-F", "--forceall") or not made_elsewhere():
        write_json(ORIGIN, origin())


def refuse_a_silent_change_of_engine():
    for name in [*systems_by("thot"), *systems_by("moses")]:
        manifest, engine = (
            Path(OUT, "systems", name, "system.json"),
            EXPERIMENT.systems[name].engine,
        )
        built = manifest.exists() and read_json(manifest)["system"].get("engine")
        if built and built != engine and not MACHINE.engine:
            sys.exit(
                f"Error: {manifest.parent} was built with engine={built}. Add that to --config to "
                f"keep it, or engine={engine} to train it again."
            )


refuse_a_silent_change_of_engine()

if made_elsewhere() and read_json(ORIGIN)["experiment"] != origin()["experiment"]:
    if has_flag("-t", "--touch") or not has_flag("-F", "--forceall"):
        sys.exit(
            f"Error: {OUT} was made from another checkout or path, so Snakemake cannot tell what "
            "your change to the experiment affects. Undo the change, run once with --touch "
            "--forceall, and make it again; or rebuild everything with --forceall."
        )
