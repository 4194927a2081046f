# What can be asked for by name.


rule downloads:
    """All that needs the network."""
    input:
        PLAN.source_files(*PLAN.downloads),
        NETWORK_FILES,


for goal in EXPERIMENT.targets:
    if workflow.is_rule(goal) or goal == "all":
        sys.exit(f"Error: {PLAN.file}: targets.{goal}: a rule has this name already.")

    rule:
        name:
            goal
        input:
            PLAN.report_files(LAYOUT.reports(goal).prefix),
