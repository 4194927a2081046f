"""What the page of `noisymt stress` says of how it was made."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from noisymt.core.layout import MANIFEST
from noisymt.core.validation import parse_yaml
from noisymt.report.commands import shell_command
from noisymt.report.keys import system_without_keys
from noisymt.report.page import Block
from noisymt.report.provenance import command_block, files_table, versions, versions_table
from noisymt.systems.inline import is_inline


def stress_provenance(arguments: Sequence[str], system: str, files: Iterable[str | Path]) -> Block:
    """`system` is the one among `arguments`: a folder, or keys."""
    if is_inline(system):
        keys = parse_yaml(system, "the system")
        if (shown := system_without_keys(keys)) != keys:
            arguments = [json.dumps(shown) if word == system else word for word in arguments]
    else:
        files = [*files, Path(system, MANIFEST)]
    tables = [files_table(map(Path, files)), versions_table(versions())]
    return command_block(shell_command(arguments), tables)
