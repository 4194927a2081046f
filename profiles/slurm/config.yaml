# snakemake --profile profiles/slurm --config experiment=papers
# See docs/machines.md. profiles/default applies as well.
executor: slurm
jobs: 50
local-cores: 2    # Downloads, installs, small jobs and calls to servers run where Snakemake does.
retries: 5        # Each retry gets twice the time, and training resumes from its checkpoint.
latency-wait: 60  # Seconds for a shared file system to show a job's output.
software-deployment-method: apptainer
configfile: machine.yaml

# default-resources: {slurm_account: ACCOUNT}
# slurm-partition-config: partitions.yaml  # Without it, every job goes to the default partition.
