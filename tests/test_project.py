"""The project's own shape: its imports, its generated files and its rules."""

import ast
import json
import subprocess
import sys

import jsonschema
import pytest

from noisymt.experiment import reference
from noisymt.validation import read_yaml
from noisymt.paths import RESOURCES, ROOT

PACKAGE = ROOT / "workflow/noisymt"
# Each may import those before it.
LAYERS = """errors paths progress scripts text experiment corpora subwords alignment metrics robust
    systems report launch step cli __init__""".split()  # noqa: SIM905


def imports():
    for file in PACKAGE.rglob("*.py"):
        place = file.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((place, (prefix + alias.name).split(".")) for alias in node.names)


def test_imports_point_one_way():
    ours = [(place, name) for place, name in imports() if name[0] == "noisymt"]
    assert [(p, n) for p, n in ours if LAYERS.index(n[1]) > LAYERS.index(p[0])] == []


def test_only_neural_systems_import_torch_and_nothing_imports_snakemake():
    heavy = {"torch", "fairseq", "fairseq_cli", "ctranslate2", "transformers", "snakemake"}
    found = {(place[:2], name[0]) for place, name in imports() if name[0] in heavy}
    assert {place for place, _ in found} == {("systems", "neural")}
    assert "snakemake" not in {name for _, name in found}


def test_the_reference_and_the_schema_are_current():
    """If not, run `make docs`."""
    assert reference.PAGE.read_text() == reference.page() + "\n"
    assert reference.SCHEMA.read_text() == reference.json_schema() + "\n"
    assert "|  |\n" not in reference.PAGE.read_text(), "a key has no docstring"


@pytest.mark.parametrize(
    "file", [*RESOURCES.glob("experiments/*.yaml"), RESOURCES / "templates/experiment.yaml"]
)
def test_the_schema_takes_the_shipped_experiments_and_no_misspelt_key(file):
    schema, text = json.loads(reference.SCHEMA.read_text()), json.dumps(read_yaml(file))
    jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(text.replace('"train":', '"trian":')), schema)


def test_snakemakes_lint_gives_only_the_advice_that_has_a_reason():
    """Each is in CONTRIBUTING.md."""
    command = [sys.executable, "-m", "snakemake", "--lint"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    advice = {
        " ".join(line.split()[1:3]) for line in said.splitlines() if line.startswith("    * ")
    }
    assert advice == {
        "Path composition",
        "Absolute path",
        "Shell command",
        "Specify a",
        "Mixed rules",
    }
