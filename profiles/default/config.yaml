# Read by every local run.
keep-going: true        # One failed system does not stop the others.
rerun-incomplete: true  # After a kill, submit jobs anew, and do not wait for the old ones.
nolock: true            # Snakemake's lock outlives a kill; the Snakefile takes one that does not.
scheduler: greedy
