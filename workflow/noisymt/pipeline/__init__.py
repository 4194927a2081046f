"""What the Snakemake rules ask of the package: the plan, the records, and the report's jobs."""
