"""noisymt without its extras. checks/installed.sh tries a real installation."""

import pytest

from helpers import Checkout, noisymt, save
from noisymt.core.extras import MODULES
from noisymt.systems.folder import write_manifest
from noisymt.systems.seq2seq import Seq2Seq
from noisymt.text.languages import Languages

EXPERIMENT = """
languages: {source: French, target: English}
sources: {text: {path: text}, french: {path: french}}
corpora: {posts: {read: {noisy: {source: french}, target: {source: text}}}}
tests: {posts: {}}
vocabularies: {bpe: {corpus: posts, size: 50}}
systems:
  given: {kind: translations, files: {posts: {source: text}}}
  lstm: {kind: seq2seq, train: posts, dev: posts, vocabulary: bpe}
targets: {outside: {systems: [given]}}
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """No Python process that starts from it can import a module of the extras."""
    checkout = Checkout.create(tmp_path)
    modules = (*MODULES["pretrained"], *MODULES["learning"])
    hidden = f"import sys\nsys.modules.update(dict.fromkeys({modules}))\n"
    monkeypatch.setenv(
        "PYTHONPATH", str(save(tmp_path / "workflow/sitecustomize.py", hidden).parent)
    )
    save(tmp_path / "text", "a b c d\n")
    save(tmp_path / "french", "e f g h\n")
    save(tmp_path / "mine.yaml", EXPERIMENT)
    return checkout


def test_an_experiment_that_needs_an_extra_stops_before_any_job(checkout):
    last = checkout.snakemake("--config", "experiment=mine.yaml", fails=True).splitlines()[-1]
    assert last.startswith("Error: mine.yaml: systems.lstm needs torch, which is not installed")
    assert last.endswith("-m pip install 'noisymt[neural]'")
    assert not (checkout.root / "results/mine/corpora").exists()


def test_a_target_that_needs_no_extra_runs_to_its_report(checkout):
    checkout.snakemake("outside", "--config", "experiment=mine.yaml")
    page = (checkout.root / "results/mine/targets/outside/report.html").read_text()
    assert "given scores 100.0 by BLEU" in page
    assert "Copying posts untranslated scores 0.0" in page


def test_compare_needs_no_extra(checkout):
    files = "--source", checkout.root / "french", "--ref", checkout.root / "text"
    command = "compare", *files, checkout.root / "text", "--out", checkout.root / "out"
    assert "text scores 100.0 by BLEU" in noisymt(*command).stdout
    assert noisymt(*command, "--metric", "bertscore").stderr.endswith("'noisymt[bertscore]'\n")


def test_learning_from_posts_names_its_extra_and_noise_by_rules_needs_none(checkout):
    posts = checkout.root / "french"
    for command in (
        ["learn", posts, "--language", "fr", "--out", checkout.root / "out"],
        ["normalise", checkout.root, posts],
        ["add-noise", "--like", posts, "--language", "fr", posts],
    ):
        assert noisymt(*command).stderr.endswith("'noisymt[learning]'\n")
    assert noisymt("add-noise", "--kind", "case", "--rate", "1", posts).stdout == "E F G H\n"


def test_a_system_that_needs_an_extra_says_so(checkout):
    system = Seq2Seq(kind="seq2seq", train="a", dev="a", vocabulary="a")
    write_manifest(system, Languages(source="fr", target="en"), [], checkout.root / "s/system.json")
    [message] = noisymt("translate", checkout.root / "s").stderr.splitlines()
    assert message.endswith("-m pip install 'noisymt[neural]'")
