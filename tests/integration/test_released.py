"""What users stored with a release opens unchanged."""

import json
import re
import shutil
import subprocess
import tarfile

import pytest
from ruamel.yaml import YAML

import noisymt
from helpers import Checkout, edit, lines, opened, save
from histories import AS_RELEASED, Project, fresh
from noisymt.core.paths import ROOT
from noisymt.core.settings import merged
from noisymt.experiment.load import load_experiment

# How many systems each shipped experiment trains.
RELEASES = {
    "0fe8117": {"demo": 14, "laptop": 26, "papers": 21},
    "9414e20": {"demo": 14, "laptop": 30, "papers": 21},
}

# All that the docs' examples name without declaring it.
AROUND_AN_EXAMPLE = """
languages: {source: French, target: English}
sources: {text: {path: text}, service-output: {path: other}}
corpora:
  pairs: &pairs {read: {noisy: {source: text}, target: {source: service-output}}}
  posts: *pairs
  my-posts: *pairs
  my-dev: *pairs
tests: {posts: {}}
comparison: {train: pairs}
systems:
  mine: {kind: transformer, train: pairs, dev: my-dev, vocabulary: standard}
"""


def released(release, *paths):
    """The text of each file under `paths`, as it was in that release."""

    def git(*words):
        found = subprocess.run(["git", *words], cwd=ROOT, capture_output=True, encoding="utf-8")
        if found.returncode:
            pytest.skip(f"the history of this checkout does not reach {release}")
        return found.stdout

    names = git("ls-tree", "-r", "--name-only", release, *paths).split()
    return {name: git("show", f"{release}:{name}") for name in names if not name.endswith(".png")}


@pytest.mark.parametrize("release", RELEASES)
def test_every_released_system_gives_its_recorded_output(release, shared, tmp_path):
    with tarfile.open(shared / f"released/systems-{release}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    systems = sorted(manifest.parent for manifest in tmp_path.glob("*/system.json"))
    assert {s.name for s in systems} == {file.stem for file in tmp_path.glob("expected/*")} != set()
    for system in systems:
        output = noisymt.load(system, device="cpu").translate(lines(tmp_path / "source.txt"))
        assert list(output) == lines(tmp_path / f"expected/{system.name}.txt"), system.name


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("name", ["demo", "laptop", "papers"])
def test_a_released_experiment_loads_and_is_planned(release, name, tmp_path):
    for path, text in released(release, "resources").items():
        save(tmp_path / "old" / path, text)
    experiment = tmp_path / f"old/resources/experiments/{name}.yaml"
    settings = ("--config", f"experiment={experiment}", "engine=thot")
    planned = Checkout.create(tmp_path / "new").jobs("--dry-run", *settings)
    assert planned["train_thot"] + planned["train_neural"] == RELEASES[release][name]


@pytest.mark.parametrize("release", ["0fe8117"])  # Later pages' examples do not form one file.
def test_the_examples_of_the_released_docs_load(release, tmp_path):
    yaml = YAML(typ="safe")
    pages = released(release, "README.md", "docs", "resources/templates/experiment.yaml")
    template = pages.pop("resources/templates/experiment.yaml")
    examples = [e for page in pages.values() for e in re.findall(r"```yaml\n(.*?)```", page, re.S)]
    assert len(examples) >= 8
    so_far = yaml.load(AROUND_AN_EXAMPLE)
    for example in [*examples, template]:
        whole = given = yaml.load(example)
        if "languages" not in given:
            section = "corpora" if "concat" in example else "systems"
            whole = so_far = merged(so_far, {section: given} if example[0] == " " else given)
        for source in whole["sources"].values():
            save(tmp_path / source["path"], "")
        experiment = load_experiment(save(tmp_path / "example.yaml", json.dumps(whole)))
        assert set(experiment.systems) >= set(whole.get("systems", []))


def released_checkout(folder):
    parts = ("Snakefile", "config.yaml", "envs", "profiles", "resources", "workflow")
    for path, text in released("0fe8117", *parts).items():
        save(folder / path, text)
    return Checkout(Project(folder).folder)


def test_a_released_folder_keeps_its_neural_model_and_sets_its_thot_model_aside(tmp_path):
    old = released_checkout(tmp_path / "old")
    neural = "  tiny: {kind: transformer, size: toy, train: train, dev: train, vocabulary: bpe, "
    edit(
        old.root / "experiment.yaml",
        "systems:\n",
        f"systems:\n{neural}training: {{updates: 5}}}}\n",
    )
    goals = [f"results/experiment/systems/{name}/system.json" for name in ("tiny", "own")]
    old.snakemake(*goals, "--config", "experiment=experiment.yaml")
    thot = list(opened(old.root / "results/experiment/systems/own").translate(["le chien"]))

    Checkout.create(tmp_path / "new")
    for part in ("envs", "profiles", "resources", "workflow"):
        shutil.rmtree(old.root / part)
    shutil.copytree(tmp_path / "new", old.root, dirs_exist_ok=True)
    weights = (old.root / "results/experiment/systems/tiny/model/weights.pt").read_bytes()
    said = old.snakemake(*goals, "--config", "experiment=experiment.yaml")
    assert "Training on the CPU" not in said
    assert (old.root / "results/experiment/systems/tiny/model/weights.pt").read_bytes() == weights
    assert "Estimating the language model" in said
    [aside] = old.root.glob("results/experiment.set-aside/*/systems/own")
    assert list(opened(aside).translate(["le chien"])) == thot


@pytest.fixture(scope="module")
def old_project(tmp_path_factory):
    """A results folder that the first release has built, but with later pruning of Thot's tables.

    Its system can then stand for any whose training has not changed since.
    """
    checkout = released_checkout(tmp_path_factory.mktemp("old"))
    for path in ("alignment/fast_align.py", "systems/thot/phrase_table.py"):
        [text] = released("9414e20", f"workflow/noisymt/{path}").values()
        text = re.sub(r"subwords(?= import SPACE)", "subwords.pieces", text)
        text = re.sub(r"subwords(?= import Pair)", "subwords.prepare", text)
        if "thot" in path:  # The release has `extract` there too.
            text += (ROOT / "workflow/noisymt/alignment/phrases.py").read_text()
        save(checkout.root / "workflow/noisymt" / path, text)
    goals = ("all", "small", "results/experiment/corpora/filled")
    checkout.snakemake(*goals, "--config", "experiment=experiment.yaml")
    return checkout


@pytest.mark.parametrize(
    ("change", "is_kept"),
    [("swap", True), ("decoding", True), ("rename a table", True), ("a reader's revision", True),
     ("training", False), ("edit the training text", False), ("training's revision", False)],
)  # fmt: skip
def test_a_released_folder_keeps_the_systems_that_match(old_project, tmp_path, change, is_kept):
    project = Project(tmp_path / "new", [change, AS_RELEASED])
    shutil.copytree(old_project.root / "results", project.results.parent, copy_function=shutil.copy)
    note, before = save(project.results / "tables/mine.tex", "mine"), project.models()
    code, output, _ = project.run("all", "small", "results/experiment/corpora/filled")
    assert code == 0, output
    assert ("Estimating the language model" not in output) == is_kept
    assert is_kept or "systems/own is moved to" in output
    assert project.models() >= before
    note.unlink()
    assert project.contents() == fresh(tmp_path, project.changes).contents()
    assert "Nothing to be done" in project.run().output


def test_a_released_folder_that_hid_a_change_from_its_system_is_mended(old_project, tmp_path):
    old = Checkout(shutil.copytree(old_project.root, tmp_path / "old"))
    project = Project(old.root, ["edit the training text", AS_RELEASED])
    old.snakemake(
        "results/experiment/corpora/posts", "-f", "--config", "experiment=experiment.yaml"
    )
    assert project.run("all", "small", "results/experiment/corpora/filled").code == 0
    assert project.contents() == fresh(tmp_path, project.changes).contents()
