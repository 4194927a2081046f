"""A user's own experiment, from `noisymt init` to the report, and the mistakes on the way."""

import csv
import json
import math
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
import sacrebleu

import noisymt as package
from helpers import lines, noisymt, save, scores_in
from noisymt.systems.neural.guide.table import PhraseTable
from noisymt.text.languages import tokeniser_for

NOUNS = {"cat": "猫", "dog": "狗", "bird": "鸟", "horse": "马", "teacher": "老师", "child": "孩子"}
VERBS = {"sees": "看见", "likes": "喜欢", "follows": "跟着", "helps": "帮助", "finds": "找到"}
KINDS = {"small": "小", "big": "大", "white": "白", "black": "黑", "old": "老"}
TIMES = {"today": "今天", "tomorrow": "明天", "often": "常常"}

EXPERIMENT = """\
languages: {source: English, target: Chinese}
sources:
  pairs: {path: data/pairs.jsonl}
  posts: {path: data/posts.csv}
corpora:
  pairs:
    read:
      clean: {source: pairs, format: jsonl, field: en}
      target: {source: pairs, format: jsonl, field: zh}
  posts:
    read: &posts
      noisy: {source: posts, format: csv, field: post}
      target: {source: posts, format: csv, field: first}
    references: [{source: posts, format: csv, field: second}]
  untranslated: {read: {noisy: {source: posts, format: csv, field: post}}}
tests: {posts: {}, untranslated: {}}
comparison: {train: pairs, size: toy}
vocabularies: {standard: {size: 150}}
systems:
  pbsmt: {tuning: {rounds: 1}}
  robust: {tuning: {rounds: 1}}
  seq2seq: {training: {updates: 150}}
  transformer: {training: {updates: 200}}
tables:
  guide:
    kind: ablation
    title: With a phrase table
    system: robust-transformer
    tests: [posts]
    changes: {guided: {decoding: {guide: 0.3}}}
"""


def pair(generator):
    words = [
        generator.choice([*part.items()]) for part in (KINDS, NOUNS, VERBS, KINDS, NOUNS, TIMES)
    ]
    english, chinese = zip(*words, strict=True)
    return "The {} {} {} the {} {} {}.".format(*english), "{0}{1}{5}{2}{3}{4}。".format(*chinese)


def run(folder, experiment):
    command = [Path(sys.executable).with_name("noisymt"), "run", "--cores", "2", "--quiet", "all"]
    command += ["--config", f"experiment={experiment}"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, env=os.environ)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, generator = tmp_path_factory.mktemp("own"), random.Random(1)
    pairs = [dict(zip(("en", "zh"), pair(generator), strict=True)) for _ in range(1500)]
    save(folder / "mine/data/pairs.jsonl", "\n".join(map(json.dumps, pairs)))
    with (folder / "mine/data/posts.csv").open("w", encoding="utf-8-sig", newline="") as file:
        rows = [pair(generator) for _ in range(40)]
        rows = [(f"@lou {en.upper()}", f"@lou {zh}", f"@lou 这{zh}") for en, zh in rows]
        csv.writer(file, delimiter=";").writerows([("Post", "First", "Second"), *rows])
    save(folder / "mine/chinese.yaml", EXPERIMENT)
    finished = run(folder, "mine/chinese.yaml")
    assert finished.returncode == 0, finished.stderr
    return folder / "results/chinese"


@pytest.mark.xdist_group("own")
class TestATargetWithNoSpaces:
    def test_scores_are_sacrebleus_for_that_language_and_both_references(self, results):
        output, first = lines(results / "translations/robust/posts.txt"), "corpora/posts/target.txt"
        references = [
            lines(results / first),
            [r.replace(" ", " 这") for r in lines(results / first)],
        ]
        expected = sacrebleu.BLEU(trg_lang="zh").corpus_score(output, references).score
        assert scores_in(results)["robust", "posts", "bleu"] == pytest.approx(expected)
        assert "nrefs:2" in (results / "tables/bleu.md").read_text()
        bleu = package.score(output, *references, language="zh-Hans")["bleu"]
        assert bleu.value == pytest.approx(expected)
        assert "tok:zh" in bleu.signature

    def test_the_options_rescue_shouted_posts(self, results):
        scores = scores_in(results)
        assert scores["robust-transformer", "posts", "bleu"] > 70
        assert scores["transformer", "posts", "bleu"] < 40
        assert scores["robust", "posts", "bleu"] > scores["pbsmt", "posts", "bleu"] + 20
        assert not (results / "logs/train/robust.log").exists()  # It has the model of pbsmt.

    def test_a_guide_is_added_to_a_trained_system(self, results):
        assert scores_in(results)["robust-transformer-guided", "posts", "bleu"] > 70
        assert not (results / "logs/train/robust-transformer-guided.log").exists()
        table = PhraseTable(results / "systems/robust-transformer-guided/phrases")
        assert "猫" in "".join(table[["cat"]][0].pieces)

    def test_the_findings_hold_the_systems_against_copying(self, results):
        copied = scores_in(results)["copy-source", "posts", "bleu"]
        page = (results / "report.html").read_text()
        assert f"Copying posts untranslated scores {copied:.1f}" in page

    def test_a_test_with_no_reference_gets_what_needs_none(self, results):
        scores = scores_in(results)
        assert scores["robust", "untranslated", "handles-kept"] == 100
        assert ("robust", "untranslated", "bleu") not in scores
        assert "untranslated (% runaway)" in (results / "tables/failures.tsv").read_text()
        assert "not run" not in (results / "report.html").read_text()

    @pytest.mark.parametrize("system", ["pbsmt", "seq2seq", "transformer", "robust-transformer"])
    def test_python_translates_without_spaces(self, results, system):
        translator = package.load(results / "systems" / system)
        sentence = "The small cat sees the big dog today."
        short, long = translator.translate([f"{sentence}\n", f"{sentence} " * 20])
        assert short.startswith("小猫")
        assert " " not in short + long
        with pytest.raises(package.InputError, match="not one string"):
            translator.translate(sentence)


@pytest.mark.parametrize(
    ("language", "tokeniser"),
    [("Simplified Chinese", "zh"), ("zh_TW", "zh"), ("ja", "ja-mecab"), ("Javanese", "13a")],
)
def test_the_tokeniser_follows_the_language(language, tokeniser):
    assert tokeniser_for(language) == tokeniser


def test_a_pair_of_languages_is_not_taken_for_the_first():
    with pytest.raises(package.InputError, match="a pair of languages"):
        package.score(["a"], ["a"], language="zh-en")
    assert "tok:zh" in package.score(["a"], ["a"], language="zh-tw")["bleu"].signature


def test_scoring_unspaced_text_as_if_it_had_spaces_is_warned_of(tmp_path):
    text = save(tmp_path / "text", "แมวเห็นหมาตัวใหญ่\n")
    assert "set the tokeniser to `char`" in noisymt("score", "--ref", text, text).stderr
    assert "tok:char" in noisymt("score", "--ref", text, text, "--tokeniser", "char").stdout


def test_a_target_may_follow_the_settings(tmp_path):
    command = [Path(sys.executable).with_name("noisymt"), "run", "-n", "--config", "device=cpu"]
    planned = subprocess.run([*command, "downloads"], cwd=tmp_path, capture_output=True, text=True)
    assert "install_fairseq" in planned.stdout
    assert "train_neural" not in planned.stdout


@pytest.mark.parametrize("option", [[], ["--config"], ["--configfile"]])
def test_other_ways_to_name_the_experiment_are_shown_the_right_one(tmp_path, option):
    noisymt("init", tmp_path)
    failed = noisymt("run", "--dry-run", *option, tmp_path / "experiment.yaml")
    assert failed.returncode
    assert "give --config experiment=" in failed.stderr.splitlines()[-1]


@pytest.mark.parametrize("option", ["--profile", "--workflow-profile"])
def test_a_profile_is_not_taken_for_an_experiment(tmp_path, monkeypatch, option):
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text("cores: 1\n")
    assert "train_neural" in noisymt("run", "--dry-run", option, "mine.yaml").stdout


def test_running_the_demo_beside_an_experiment_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "This runs the demo" not in noisymt("run", "--version").stderr
    noisymt("init", ".")
    assert "This runs the demo" in noisymt("run", "--version").stderr


def test_a_sentence_in_place_of_a_file_is_told_to_be_piped(tmp_path):
    assert "pipe the text in" in noisymt("translate", tmp_path, "hello there").stderr


def test_scoring_against_a_whole_table_is_refused(tmp_path):
    output, table = save(tmp_path / "out", "a\tb\nc\n"), save(tmp_path / "t", "1\ta\n2\tc\n")
    done = noisymt("score", "--ref", table, output)
    [refusal] = done.stderr.splitlines()
    assert refusal.startswith(f"noisymt: {table}, line 1: 100% of its lines have tabs")
    assert (done.returncode, done.stdout) == (1, "")


def test_scoring_json_is_refused(tmp_path):
    output, reference = save(tmp_path / "out", '{"text": "a"}'), save(tmp_path / "ref", "a")
    done = noisymt("score", "--ref", reference, output)
    assert f"{output}, line 1: 100% of its lines have JSON" in done.stderr
    assert (done.returncode, done.stdout) == (1, "")


GIVEN = """
languages: {source: French, target: English}
sources: {posts: {path: posts.csv}, llm: {path: llm.jsonl}}
corpora:
  posts:
    read:
      noisy: {source: posts, format: csv, field: fr}
      target: {source: posts, format: csv, field: en}
    references: [{source: posts, format: csv, field: other}]
tests: {posts: {}}
systems: {llm: {kind: translations, files: {posts: {source: llm, format: jsonl, field: text}}}}
"""


@pytest.fixture
def given(tmp_path):
    save(tmp_path / "posts.csv", "fr,en,other\nun,a b c d e f g h i j,\ndeux,k l m n,k l m o\n")
    save(tmp_path / "llm.jsonl", '{"text": "a b c d"}\n{"text": "k l m o"}\n')
    return save(tmp_path / "given.yaml", GIVEN)


def test_an_empty_further_reference_spares_no_short_output(given):
    finished = run(given.parent, given)
    assert finished.returncode == 0, finished.stderr
    # Every n-gram matches, and the output has 8 words against 14.
    bleu = scores_in(given.parent / "results/given")["llm", "posts", "bleu"]
    assert bleu == pytest.approx(100 * math.exp(1 - 14 / 8))


def test_an_experiment_warns_of_unspaced_references_too(given):
    save(given.parent / "posts.csv", "fr,en,other\nun,แมวเห็นหมา,\ndeux,หมาเห็นแมว,\n")
    assert "set the tokeniser to `char`" in run(given.parent, given).stderr


def test_given_translations_need_their_field(given):
    save(given, GIVEN.replace(", format: jsonl, field: text", ""))
    assert (
        "posts: llm.jsonl: to read jsonl, name the text's field" in run(given.parent, given).stderr
    )


def test_python_reads_an_open_file_as_the_command_does(tmp_path):
    reference = save(tmp_path / "ref", "\ufeffa b c d\r\n")
    with reference.open(encoding="utf-8") as file:
        assert package.score(["a b c d"], file)["bleu"].value == pytest.approx(100)
    with pytest.raises(package.InputError, match="reference 1: give a list of lines"):
        package.score(["a b c d"], reference)
    with pytest.raises(package.InputError, match=r"reference 1, line 1: .* a flat list"):
        package.score(["a b c d"], [["a b c d"]])


def test_init_overwrites_nothing(tmp_path):
    mine = save(tmp_path / "experiment.yaml", "mine")
    assert "is there already" in noisymt("init", tmp_path).stderr
    assert mine.read_text() == "mine"


def edit(old, new):
    def make(folder):
        file = folder / "experiment.yaml"
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    return make


def as_csv(reading):
    def make(folder):
        save(folder / "posts.csv", "id,post\n1,salut\n")
        edit("test.source.txt", "posts.csv")(folder)
        edit("{source: test-source}", f"{{source: test-source{reading}}}")(folder)

    return make


MISTAKES = {
    "give its path from the experiment file's folder": edit("train.source.txt", "data/train.fr"),
    "unknown key; did you mean 'comparison'?": edit("comparison:", "comparision:"),
    "there is no corpus 'training'; did you mean 'train'?": edit("train: train", "train: training"),
    "YAML allows no tab here; use spaces": edit("  posts: {}", "\tposts: {}"),
    "write {} for none": edit("  posts: {}", "  posts:"),
    "train on other text than you test on": edit("train: train", "train: posts"),
    "to read csv, name the text's field": as_csv(""),
    "no column is headed 'posts'; did you mean 'post'?": as_csv(", format: csv, field: posts"),
    "put a space after the colon": edit("path: test.target.txt", "path:test.target.txt"),
    "declare a.txt under `sources`": edit("{source: test-target}", "{source: a.txt}"),
    "they must match line by line": lambda folder: save(folder / "train.target.txt", "hi\n"),
    "save it as UTF-8": lambda folder: save(
        folder / "test.source.txt", "été\nvu".encode("latin-1")
    ),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_likely_mistake_gets_one_sentence(tmp_path, advice):
    assert noisymt("init", tmp_path).returncode == 0
    for name in ("train.source", "train.target", "test.source", "test.target"):
        save(tmp_path / f"{name}.txt", f"{name} 1\n{name} 2\n")
    MISTAKES[advice](tmp_path)
    failed = run(tmp_path, "experiment.yaml")
    assert failed.returncode
    assert advice in failed.stderr.splitlines()[-1], failed.stderr
    said_by_a_job = "[build_corpus " in failed.stderr  # As it fails, and again at the end.
    assert failed.stderr.count(advice) == 1 + said_by_a_job, failed.stderr
    assert "Traceback" not in failed.stderr
