"""The project's own shape: its imports, its generated files and its rules."""

import ast
import json
import re
import shutil
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter

import jsonschema
import pytest

import stage_code
import write_reference as reference
import write_results
from helpers import save
from noisymt import parts
from noisymt.core import extras
from noisymt.core.paths import RESOURCES, ROOT
from noisymt.core.stages import STAGES
from noisymt.core.validation import read_yaml

PACKAGE = ROOT / "workflow/noisymt"
# Each may import those before it.
LAYERS = """parts core text noise corpora subwords alignment robust normaliser systems metrics
    evaluation report api experiment pipeline step cli __init__""".split()  # noqa: SIM905
TRANSLATING = {"decoding", "asking"}  # These stages run every kind of system.


def modules():
    for file in PACKAGE.rglob("*.py"):
        yield file.relative_to(PACKAGE).with_suffix("").parts, ast.parse(file.read_text())


def nodes_that_run(node):
    """All but those under `if TYPE_CHECKING`, which only annotations need."""
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from nodes_that_run(child)


def imports():
    """Those inside functions too."""
    for place, module in modules():
        for node in nodes_that_run(module):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((place, (prefix + alias.name).split(".")) for alias in node.names)


def own_imports():
    """Each module, with a module of the package that it imports."""
    known = {place for place, _ in modules()}
    for place, (package, *name) in imports():
        if package == "noisymt":
            choices = [name, [*name, "__init__"], name[:-1], [*name[:-1], "__init__"]]
            yield place, next(filter(known.__contains__, map(tuple, choices)))


def test_imports_point_one_way_between_packages():
    upward = [(a, b) for a, b in own_imports() if LAYERS.index(b[0]) > LAYERS.index(a[0])]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    graph = defaultdict(set)
    for place, imported in own_imports():
        graph[place].add(imported)
    assert len(list(TopologicalSorter(graph).static_order())) > 200


def test_the_top_level_has_few_modules():
    assert len(list(PACKAGE.glob("*.py"))) <= 5


def test_no_module_outside_a_kind_or_an_analysis_asks_which_one_it_has():
    names = {part.__name__ for table in (parts.KINDS, parts.ANALYSES) for part in table.classes()}
    names |= {
        "Neural",
        "LineSystem",
        "PieceSystem",
        *parts.KINDS.by_kind(),
        *parts.ANALYSES.by_kind(),
    }
    texts = [
        file.read_text() for file in ROOT.glob("workflow/**/*") if file.suffix in (".py", ".smk")
    ]
    tests = re.findall(r"isinstance\(.*|.*(?<!span)(?<!dtype)\.kind\b.*", "\n".join(texts))
    assert len(tests) > 10
    assert [
        test for test in tests if ".kind" in test or names & set(re.findall(r"\w+", test))
    ] == []


def test_somebody_has_said_what_each_change_to_a_costly_stage_does():
    changed = [name for name, stage in STAGES.items() if stage["code"] != stage_code.checksum(name)]
    assert not changed, (
        f"The code of these stages has changed: {' '.join(changed)}. Say whether their outputs "
        "have: python tests/stage_code.py --same STAGE... --changed STAGE..."
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "stages"),
    [
        ("systems/thot/mert.py", "\nimport", "\n# A comment\nimport", set()),
        ("systems/thot/mert.py", '"""', '"""Other words. ', set()),
        ("systems/thot/mert.py", "\nimport", "\nimport os\nimport", {"thot", *TRANSLATING}),
        ("systems/neural/trainer.py", "return", "return -", {"neural", *TRANSLATING}),
        ("systems/moses/rules.smk", "limit 400", "limit 40", {"moses"}),
        ("systems/moses/rules.smk", "minutes(60,", "minutes(90,", set()),
        ("evaluation/flags.py", "= 0.4", "= 0.5", set()),
    ],
)
def test_a_change_of_code_shows_in_the_stages_that_run_it(file, old, new, stages, tmp_path):
    for folder in ("workflow", "envs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    package = tmp_path / "workflow/noisymt"
    text = (package / file).read_text()
    assert old in text
    (package / file).write_text(text.replace(old, new, 1))
    assert {
        s for s in STAGES if stage_code.checksum(s, package) != stage_code.checksum(s)
    } == stages


def test_the_extras_that_are_checked_are_those_that_are_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    plain, declared = " ".join(project["dependencies"]), project["optional-dependencies"]
    for extra in ("learning", "neural", "pretrained", "bertscore"):
        listed = " ".join(declared["neural"] + declared[extra]).replace("-", "_")
        assert all(module in listed and module not in plain for module in extras.MODULES[extra])


def test_only_neural_systems_import_torch_and_nothing_imports_snakemake():
    heavy = {"torch", "fairseq", "fairseq_cli", "ctranslate2", "transformers", "snakemake"}
    found = {(place[:2], name[0]) for place, name in imports() if name[0] in heavy}
    assert {place for place, _ in found} == {("systems", "neural"), ("evaluation", "learnt")}
    assert "snakemake" not in {name for _, name in found}


def test_a_module_that_imports_fairseq_reaches_its_fixes_whatever_was_imported_before():
    """A second training process starts from a module of its own choosing."""
    graph = defaultdict(set)
    for place, module in modules():
        for node in (node for node in module.body if isinstance(node, ast.ImportFrom)):
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
            graph[".".join(["noisymt", *place])].update(names)

    def reaches_compat(name):
        return name.endswith(".compat") or any(map(reaches_compat, graph.get(name, ())))

    users = {p for p, name in imports() if name[0] == "fairseq" and "multitask" not in p}
    assert len(users) > 5
    assert [place for place in users if not reaches_compat(".".join(["noisymt", *place]))] == []


@pytest.mark.parametrize("page", write_results.PAGES, ids=lambda page: page.name)
def test_a_page_shows_the_numbers_of_the_kept_runs(page):
    """If not, run `make docs`."""
    assert page.read_text() == write_results.with_tables(page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name
)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    broken = []
    for link in re.findall(r"\]\((?!http)([^)]*)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_a_marked_table_is_replaced_by_the_rows_of_its_run(tmp_path):
    save(tmp_path / "run/bleu.md", "**Title**\n\n| a |\n|--:|\n| 1.5 |\n\nA note.\n")
    page = "Text\n<!-- table: run/bleu -->\n{}<!-- end -->\n| typed |\n<!-- end -->\n"
    written = write_results.with_tables(page.format("| 9.9 |\n"), tmp_path)
    assert written == page.format("\n| a |\n|--:|\n| 1.5 |\n\n")
    with pytest.raises(ValueError, match="after its rows"):
        write_results.with_tables(page.format("Prose that must not be lost.\n"), tmp_path)


def test_a_mark_can_leave_out_rows_and_columns_by_their_names(tmp_path):
    rows = [
        "| system | a (masked) | b |",
        "|:--|--:|--:|",
        "| x-2v | 1 | 2 |",
        r"| y | 3 \| 4 | masked |",
    ]
    save(tmp_path / "run/bleu.md", "\n".join(rows))
    page = "<!-- table: run/bleu without masked, -2v -->\n{}<!-- end -->\n"
    expected = "\n| system | b |\n|:--|--:|\n| y | masked |\n\n"
    assert write_results.with_tables(page.format(""), tmp_path) == page.format(expected)
    with pytest.raises(ValueError, match="without system`"):
        write_results.with_tables(page.format("").replace("-2v", "system"), tmp_path)


def test_the_reference_and_the_schema_are_current():
    """If not, run `make docs`."""
    assert reference.PAGE.read_text() == reference.page() + "\n"
    assert reference.SCHEMA.read_text() == reference.json_schema() + "\n"
    assert "|  |\n" not in reference.PAGE.read_text(), "a key or an option has no meaning"


@pytest.mark.parametrize(
    "file", [*RESOURCES.glob("experiments/*.yaml"), RESOURCES / "templates/experiment.yaml"]
)
def test_the_schema_takes_the_shipped_experiments_and_no_misspelt_key(file):
    schema, text = json.loads(reference.SCHEMA.read_text()), json.dumps(read_yaml(file))
    jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            json.loads(re.sub('"(train|read|training)":', '"trian":', text)), schema
        )
