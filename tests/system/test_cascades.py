"""Normalisers before translators, through the real DAG."""

import csv
import json
import re
import shutil
import subprocess
import sys
from itertools import product

import pytest
import yaml

import noisymt
import warm
from browsing import opened, visit
from helpers import edit, lines, save, scores_in
from helpers import noisymt as command
from noisymt.systems.lines.prompts import NORMALISING_PROMPT

THINGS = ["cat", "dog", "house", "game", "film", "song", "book", "town"]
CLEAN = [f"People like the {a} {b} @bob" for a, b in product(["red", "old", "big"], THINGS)]
NOISY = [line.replace("People", "ppl") for line in CLEAN]
SHOUT = "import sys\nsys.stdout.write(sys.stdin.read().upper().replace('@BOB', '@bob'))"
FIX = "import sys\nsys.stdout.write(sys.stdin.read().replace('ppl', 'People'))"
PROGRAMS = {
    "mt": {"kind": "command", "run": [sys.executable, "shout.py"]},
    "fix": {"kind": "command", "run": [sys.executable, "fix.py"], "task": "normalise"},
}


def shouted(text):
    return [line.upper().replace("@BOB", "@bob") for line in text]


class Mine:
    """An experiment whose test has all three columns."""

    def __init__(self, place):
        self.place, self.results = place, place / "results/mine"
        for name, text in {"clean": CLEAN, "noisy": NOISY, "target": shouted(CLEAN)}.items():
            save(place / f"{name}.txt", "".join(f"{line}\n" for line in text))
        save(place / "shout.py", SHOUT)
        save(place / "fix.py", FIX)

    def declare(self, systems, corpora=None, **keys):
        columns = ("clean", "noisy", "target")
        read = {column: {"source": column} for column in columns}
        declared = {
            "languages": {"source": "English", "target": "German"},
            "sources": {column: {"path": f"{column}.txt"} for column in columns},
            "corpora": {"posts": {"read": read}, **(corpora or {})},
            "tests": {"posts": {}},
            "systems": systems,
        }
        return save(self.place / "mine.yaml", yaml.safe_dump(declared | keys, sort_keys=False))

    def run(self, *files):
        """The rule and the wildcards of each job that ran."""
        targets = [name if name.startswith("-") else f"results/mine/{name}" for name in files]
        ended = warm.snakemake(self.place, *targets, "--config", "experiment=mine.yaml")
        assert ended.code == 0, ended.output
        self.said = ended.output
        logs = re.findall(r"log: results/mine/logs/(\S+)\.log", ended.output)
        return set(logs)

    def output(self, name):
        return lines(self.results / f"translations/{name}.txt")

    def table(self, name):
        return list(csv.DictReader(lines(self.results / f"{name}.tsv"), delimiter="\t"))


@pytest.fixture
def mine(tmp_path, own_cache):
    return Mine(tmp_path)


def won(*systems, test="posts", without="mt"):
    pairs = [{"system": system, "without": without} for system in systems]
    return {"kind": "recovery", "title": "Won", "tests": [test], "pairs": pairs}


def test_a_program_before_a_server_wins_the_drop_back_and_pays_for_no_line_twice(mine, server):
    server.translate = lambda text: shouted([text])[0]
    systems = {"mt": server.keys(), "fix": PROGRAMS["fix"]}
    tests = {"posts": {"stress": {"rates": [0.3], "lines": 5}}, "secret": {"blind": True}}
    secret = {"read": {"noisy": {"source": "secret"}, "target": {"source": "answer"}}}
    save(mine.place / "secret.txt", "ppl whisper this\n")
    save(mine.place / "answer.txt", "PEOPLE WHISPER THIS\n")
    names = ("clean", "noisy", "target", "secret", "answer")
    keys = {"tests": tests, "sources": {name: {"path": f"{name}.txt"} for name in names}}
    mine.declare(systems, {"secret": secret}, **keys)
    mine.run("translations/mt/posts.txt", "translations/mt/posts.clean.txt")
    assert set(server.asked()) == {*NOISY, *CLEAN}

    systems["both"] = {"extends": "mt", "normaliser": "fix"}
    changes = {"alone": {"normaliser": None}}
    tables = {
        "won": won("both"),
        "parts": {"kind": "ablation", "title": "Parts", "system": "both", "changes": changes},
        "blind": {"kind": "scores", "title": "Blind", "tests": ["secret"]},
    }
    mine.declare(systems, {"secret": secret}, tables=tables, **keys)
    server.requests.clear()
    assert "decode/mt.posts" not in mine.run("translations/both/posts.txt")
    assert len(server.requests) == 2 * 8  # Each system's check that the server is unchanged.
    mine.run()
    assert mine.output("fix/posts") == CLEAN
    assert mine.output("both/posts") == shouted(CLEAN)
    assert mine.output("both-alone/posts") == shouted(NOISY)
    scores = scores_in(mine.results)
    assert {system for system, *_ in scores} == {"mt", "both", "both-alone", "copy-source"}
    assert scores["both", "posts", "bleu-drop"] == 0 < scores["mt", "posts", "bleu-drop"]
    assert mine.table("tables/won")[0]["% of the drop won back"] == "100"
    assert float(mine.table("tables/parts")[1]["posts"]) == pytest.approx(
        scores["mt", "posts", "bleu"] - 100, abs=0.06
    )
    mine.run("translations/both/posts.stressed.txt")
    assert mine.output("both/posts.stressed") == shouted(mine.output("fix/posts.stressed"))

    page = (mine.results / "report.html").read_text()
    assert "It reads each line as corrected by fix, a program" in page
    assert "In both, each line is first corrected by fix, a program" in page
    assert mine.output("fix/secret") == ["People whisper this"]
    with opened(mine.results / "report.html") as browser:
        visit(browser, system="both", line=1)
        labels, texts = (browser.locator(f"article {tag}") for tag in ("dt", "dd"))
        labels.get_by_text("both, from the clean source").wait_for()
        assert labels.all_inner_texts()[:2] == ["source", "normalised by fix"]
        assert texts.all_inner_texts()[:2] == [NOISY[0], CLEAN[0]]
        assert browser.locator("#test option").all_inner_texts() == ["posts"]

    # A handle that the normaliser spoils is lost, though the translator keeps what it is given.
    edit(mine.place / "fix.py", "'People')", "'People').replace('@bob', 'Bob')")
    again = mine.run("scores.tsv")
    assert {job for job in again if job.startswith("decode/")} == {
        f"decode/{system}.{text}"
        for system, text in product(["fix", "both"], ["posts", "posts.clean", "secret"])
    }
    assert scores_in(mine.results)["both", "posts", "handles-kept"] == 0


def test_a_server_normalises_for_a_trained_system_and_the_folder_stands_alone(mine, server):
    server.translate = lambda asked: asked.rpartition("\n")[2].replace("ppl", "People")
    pairs = {"pairs": {"concat": ["posts"], "columns": ["clean", "target"]}}
    keys = {"train": "pairs", "dev": "pairs", "vocabulary": "v", "tuning": {"rounds": 0}}
    systems = {"mt": {"kind": "phrase-based", **keys}}
    vocabularies = {"v": {"corpus": "pairs", "size": 60}}
    mine.declare(systems, pairs, vocabularies=vocabularies)
    assert "train/mt" in mine.run("translations/mt/posts.clean.txt")

    systems["llm"] = server.keys(task="normalise", prompt=None)
    systems["both"] = {"extends": "mt", "normaliser": "llm", "decoding": {"spans": True}}
    systems["shielded"] = {"extends": "both", "normaliser": None}
    mine.declare(systems, pairs, vocabularies=vocabularies)
    ran = mine.run("translations/both/posts.txt", "translations/shielded/posts.clean.txt")
    assert not [job for job in ran if job.startswith("train")]
    assert mine.output("both/posts") == mine.output("shielded/posts.clean")
    prompt = NORMALISING_PROMPT.replace("{source}", "English")
    assert set(server.asked()) == {prompt.replace("{text}", line) for line in NOISY}

    folder = shutil.copytree(mine.results / "systems/both", mine.place / "elsewhere")
    expected = mine.output("both/posts")[:2]
    shutil.rmtree(mine.results)
    server.requests.clear()
    refused = command("translate", folder, stdin="\n".join(NOISY[:2]))
    assert f"would use the address {server.url}. If you trust" in refused.stderr
    assert not server.requests
    allowed = command("translate", folder, "--allow-calls", stdin="\n".join(NOISY[:2]))
    assert allowed.stdout.splitlines() == expected, allowed.stderr
    edit(folder / "normaliser/system.json", "toy", "other")
    with pytest.raises(noisymt.InputError, match=r"normaliser/system\.json is damaged"):
        noisymt.load(folder, allow_calls=True)


def test_each_seed_has_its_own_normaliser_and_a_cascade_can_fill_a_column(mine):
    save(mine.place / "fix.py", FIX.replace("'People'", "'People' * (sys.argv[1] == '1')"))
    sampling = {"run": [sys.executable, "fix.py", "{seed}"], "samples": True}
    systems = PROGRAMS | {"fix": PROGRAMS["fix"] | sampling}
    systems["both"] = {"extends": "mt", "normaliser": "fix"}
    fill = {"corpus": "raw", "column": "target", "system": "both", "shards": 1}
    corpora = {"raw": {"read": {"noisy": {"source": "noisy"}}}, "filled": {"fill": fill}}
    mine.declare(systems, corpora, seeds=2, tables={"won": won("both")})
    mine.run("tables/won.tsv", "tables/cost.tsv", "corpora/filled")
    assert mine.output("both/posts") == shouted(CLEAN)
    assert mine.output("both-seed2/posts") == [line[7:] for line in shouted(CLEAN)]
    assert lines(mine.results / "corpora/filled/target.txt") == shouted(CLEAN)
    scores = scores_in(mine.results)
    noisy, gained = scores["mt", "posts", "bleu"], scores["both/mean", "posts", "bleu"]
    share = float(mine.table("tables/won")[0]["% of the drop won back"])
    assert share == pytest.approx(100 * (gained - noisy) / (100 - noisy), abs=0.51)
    manifest = json.loads((mine.results / "systems/both-seed2/normaliser/system.json").read_text())
    assert manifest["system"]["seed"]["number"] == 2
    assert manifest["languages"]["target"] == "English"


def test_a_learnt_normaliser_is_trained_once_and_its_overlap_with_a_test_is_marked(mine):
    # The last twelve posts are learnt from, and the test has them too.
    rows = {column: {"source": column, "rows": [13, 24]} for column in ("noisy", "clean")}
    corpora = {
        "half": {"read": rows},
        "corrected": {"concat": ["half"] * 10},
        "english": {"read": {"clean": rows["clean"]}},
    }
    systems = {
        "mt": PROGRAMS["mt"],
        "fix": {"kind": "normaliser", "train": "corrected", "text": "english"},
        "both": {"extends": "mt", "normaliser": "fix"},
    }
    mine.declare(systems, corpora, tables={"won": won("both")})
    assert "train/fix" in mine.run("tables/won.tsv", "tables/cost.tsv")
    assert mine.output("fix/posts") == mine.output("fix/posts.clean") == CLEAN
    [row] = mine.table("tables/won")
    assert (row["system"], row["% of the drop won back"]) == ("both † ‡", "100")
    assert scores_in(mine.results)["both", "posts", "overlap"] == 12

    learnt = shutil.copytree(mine.results / "systems/fix/model", mine.place / "learnt")
    systems["given"] = {"kind": "normaliser", "folder": "learnt"}
    systems["both"]["normaliser"] = "given"
    mine.declare(systems, corpora)
    ran = mine.run("translations/both/posts.txt")
    assert {job for job in ran if job.startswith(("train", "decode"))} == {
        "decode/given.posts",
        "decode/both.posts",
    }
    shutil.rmtree(learnt)
    script = (
        "import sys, noisymt; print(*noisymt.load(sys.argv[1]).translate(['ppl like it']), "
        "'torch' in sys.modules)"
    )
    opening = [sys.executable, "-c", script, mine.results / "systems/given"]
    assert subprocess.check_output(opening, text=True) == "People like it False\n"


def test_a_drop_against_a_normalisers_clean_source_is_marked_as_an_estimate(mine):
    save(
        mine.place / "half.py",
        FIX.replace("'ppl', 'People'", "'ppl like the r', 'People like the r'"),
    )
    save(mine.place / "threads.txt", "".join(f"thread{at // 2}\n" for at in range(len(NOISY))))
    systems = PROGRAMS | {
        "half": PROGRAMS["fix"] | {"run": [sys.executable, "half.py"]},
        "same": {"extends": "mt", "normaliser": "fix"},
        "other": {"extends": "mt", "normaliser": "half"},
    }
    corpora = {
        "raw": {"concat": ["posts"], "columns": ["noisy", "target"]},
        "guessed": {"fill": {"corpus": "raw", "column": "clean", "system": "fix", "shards": 2}},
    }
    drops = {"title": "Drops", "metric": "bleu-drop", "tests": ["posts", "guessed"]}
    changes = {"alone": {"normaliser": None}}
    ablation = {"system": "other", "changes": changes, "metrics": ["bleu-drop"]}
    tables = {
        "won": won("other", test="guessed"),
        "drops": {"kind": "scores", **drops},
        "main": {"kind": "main", **drops},
        "parts": {"kind": "ablation", "title": "Parts", "tests": ["guessed"], **ablation},
    }
    claim = {"says": "S", "tests": ["guessed"], "metric": "bleu-drop", "above": {"mt": ["other"]}}
    names = ("clean", "noisy", "target", "threads")
    mine.declare(
        systems,
        corpora,
        sources={name: {"path": f"{name}.txt"} for name in names},
        tests={"posts": {}, "raw": {"documents": {"source": "threads"}}, "guessed": {}},
        tables=tables,
        claims={"helps": claim},
    )
    mine.run()
    assert lines(mine.results / "corpora/guessed/clean.txt") == CLEAN
    scores = scores_in(mine.results)
    assert scores["mt", "guessed", "bleu-drop"] == scores["mt", "posts", "bleu-drop"] > 0
    assert ("same", "posts", "bleu-drop") in scores
    assert ("same", "guessed", "bleu-drop") not in scores

    def marks(sheet, metric):
        rows = (row for row in mine.table(sheet) if row["metric"] == metric)
        return {(row["test"].partition("/")[0], row["estimated"]) for row in rows}

    assert marks("robustness", "bleu") == {("posts", "False"), ("guessed", "True")}
    assert {test for test, mark in marks("scores", "bleu") if mark == "True"} == {"guessed.clean"}
    for sheet in ("significance", "ranks"):
        assert marks(sheet, "bleu-drop") == {
            ("posts", "False"),
            ("guessed", "True"),
            ("all", "True"),
        }
        assert {mark for _, mark in marks(sheet, "bleu")} == {"False"}
    for name, ending in product([*tables, "claims", "compare.drops"], ["tsv", "md", "tex"]):
        assert "estimated" in (mine.results / f"tables/{name}.{ending}").read_text(), name
    assert {"posts", "guessed (estimated)"} <= mine.table("tables/drops")[0].keys()
    assert {row["test"] for row in mine.table("tables/compare.drops")} == {
        *("posts", "guessed (estimated)")
    }
    assert "estimate" not in (mine.results / "tables/compare.ranking.md").read_text()

    page = (mine.results / "report.html").read_text()
    assert "(synthetic)" not in page
    assert "guessed, which has 24 lines in 12 documents" in page
    assert "The clean source of guessed was written by fix, a program" in page
    assert "On guessed, there is no drop for same" in page
    assert re.search(r"options of other win back[^<]*This is an estimate", page)
    with opened(mine.results / "report.html") as browser:
        visit(browser, test="guessed", system="mt", line=1)
        browser.get_by_text("mt, from the estimated clean source").wait_for()
