"""The command and the settings that make an experiment's page again."""

import io
import json

from ruamel.yaml import YAML

from noisymt.experiment.declaring import declared
from noisymt.pipeline.freshness.run import RunSnapshot
from noisymt.report.commands import Command, shell_command
from noisymt.report.keys import system_without_keys, without_keys
from noisymt.report.page import Block
from noisymt.report.provenance import command_block


def repeating(run: RunSnapshot, view: str) -> Block:
    """`view` is the prefix of a report's files."""
    return command_block(_command(run, view), settings=_settings(run))


def _command(run: RunSnapshot, view: str) -> Command:
    goals = [goal for goal in run.experiment.targets if view == f"targets/{goal}/"]
    machine = run.machine.model_dump(mode="json", exclude_defaults=True)
    config = [
        f"{key}={value if isinstance(value, str) else json.dumps(value)}"
        for key, value in ({"experiment": run.machine.experiment} | machine).items()
    ]
    return shell_command(["run", *goals, "--config", *config])


def _settings(run: RunSnapshot) -> str:
    settings = declared(run.experiment, run.file)
    for name, source in run.experiment.sources.items():
        if source.url:
            settings["sources"][name]["url"] = without_keys(source.url)
        elif source.path and not source.checksum:
            settings["sources"][name]["sha256"] = run.given[source.path]
    changes = [
        table["changes"] for table in settings.get("tables", {}).values() if "changes" in table
    ]
    for systems in (settings["systems"], *changes):
        systems |= {name: system_without_keys(system) for name, system in systems.items()}
    text, yaml = io.StringIO(), YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(settings, text)
    return text.getvalue()
