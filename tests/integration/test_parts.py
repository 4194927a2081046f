"""A toy kind, metric and analysis, each added as one file and one line, as CONTRIBUTING.md says."""

import csv
import os
import shutil
import subprocess
import sys

import pytest

from helpers import Checkout, lines, save, scores_in
from noisymt.core.paths import ROOT

pytestmark = pytest.mark.xdist_group("parts")

TOYS = {
    "KINDS": "systems.glossary:Glossary",
    "METRICS": "metrics.wrong_lines:WrongLines",
    "ANALYSES": "experiment.analyses.questions:Questions",
}
EXPERIMENT = """
languages: {source: French, target: English}
sources: {fr: {path: fr}, en: {path: en}}
corpora:
  posts: {read: {noisy: {source: fr}, target: {source: en}}}
  french: {concat: [posts], columns: [noisy]}
  filled: {fill: {corpus: french, column: target, system: good, shards: 2}}
tests: {posts: {subsets: {cats: {matching: chat}}}}
systems:
  good: {kind: glossary, words: {chat: cat, chien: dog}}
  NA: {kind: glossary, words: {chat: cat, "?": "."}}
tables:
  wrong: {kind: scores, title: Wrong lines, metric: wrong-lines}
  asked: {kind: questions, title: Questions that became statements}
claims:
  worse: {says: NA is wrong more often., metric: wrong-lines, tests: [posts], above: {NA: [good]}}
"""
# Of 40 lines, 20 are about a cat, and 10 are questions, all of them about a cat.
FRENCH = [f"{'chien' if n % 2 else 'chat'} {n} {'.' if n % 4 else '?'}" for n in range(40)]
ENGLISH = [line.replace("chien", "dog").replace("chat", "cat") for line in FRENCH]


def toy_file(entry):
    return ROOT / "tests/toys" / f"{entry.partition(':')[0].rpartition('.')[2]}.py"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    checkout = Checkout.create(tmp_path_factory.mktemp("parts"))
    package = checkout.root / "workflow/noisymt"
    for table, entry in TOYS.items():
        shutil.copy(toy_file(entry), package.joinpath(*entry.split(".")[:-1]))
        start, listed = f"\n{table} = Parts(\n", (package / "parts.py").read_text()
        save(package / "parts.py", listed.replace(start, f'{start}    "{entry}",\n'))
    for name, text in {"fr": FRENCH, "en": ENGLISH, "toys.yaml": [EXPERIMENT]}.items():
        save(checkout.root / name, "\n".join(text))
    checkout.snakemake("all", "results/toys/corpora/filled", "--config", "experiment=toys.yaml")
    return checkout


@pytest.fixture(scope="module")
def results(checkout):
    return checkout.root / "results/toys"


def rows(file):
    return list(csv.DictReader(lines(file), delimiter="\t"))


def test_a_new_kind_translates_fills_a_column_and_is_reported(checkout, results):
    assert lines(results / "translations/good/posts.txt") == ENGLISH
    assert lines(results / "corpora/filled/target.txt") == ENGLISH
    assert '<td class="text"><span>a glossary</span></td>' in (results / "report.html").read_text()
    command = [sys.executable, "-c", "from noisymt.cli import main; main()", "translate"]
    translated = subprocess.check_output(
        [*command, results / "systems/good"],
        input=b"chien chat\r\n",
        env=os.environ | {"PYTHONPATH": str(checkout.root / "workflow")},
    )
    assert translated == b"dog cat\n"


def test_a_new_metric_gets_subsets_an_interval_a_signature_and_paired_tests(results):
    scores = {(r["system"], r["test"], r["metric"]): r for r in rows(results / "scores.tsv")}
    whole, cats = (scores["NA", test, "wrong-lines"] for test in ("posts", "posts/cats"))
    assert (whole["value"], cats["value"]) == ("75", "50")
    margin = (float(whole["ci_high"]) - float(whole["ci_low"])) / 2
    assert margin == pytest.approx(100 * 1.96 * (0.75 * 0.25 / 40) ** 0.5, abs=2)
    assert whole["signature"] == "nrefs:1|bs:1000|seed:12345"
    tested = {(r["test"], r["metric"], r["other"]): r for r in rows(results / "significance.tsv")}
    # Ten lines differ, all one way: 2 of the 2^10 swaps give as large a difference.
    assert float(tested["posts/cats", "wrong-lines", "NA"]["p"]) == pytest.approx(2**-9, abs=2e-3)
    assert rows(results / "tables/claims.tsv")[0]["verdict"] == "holds"
    assert "% wrong lines" in (results / "report.html").read_text()


def test_the_best_of_a_metric_where_lower_is_better_is_the_lowest(results):
    bold = [row.split()[1] for row in lines(results / "tables/wrong.md")[2:] if "**" in row]
    assert bold == ["good"]


def test_a_new_analysis_has_its_scores_table_figure_and_finding(results):
    assert scores_in(results)["NA", "posts", "lost-questions"] == 10
    assert lines(results / "tables/asked.tsv")[1:] == ["good\t0", "NA\t10"]
    assert (results / "figures/questions-posts.pdf").exists()
    page = (results / "report.html").read_text()
    assert '<h3 id="table-asked">Questions that became statements</h3>' in page
    assert "<figcaption>Questions lost on posts." in page
    assert '<li>On posts, NA loses the most questions.\n <a href="#table-asked">' in page


@pytest.mark.parametrize("entry", TOYS.values())
def test_the_guide_shows_each_toy_and_its_line(entry):
    guide = (ROOT / "CONTRIBUTING.md").read_text()
    assert f"```python\n{toy_file(entry).read_text()}```" in guide
    assert f'"{entry}",' in guide
