"""A program and a server, through the real DAG and through `noisymt stress`."""

import csv
import json
import re
import sys

from helpers import Workplace, edit, lines, noisymt, save, scores_in

KEY = "sk-a-secret-of-some-length"
SHOUT = "import sys\nsys.stdout.write(sys.stdin.read().upper())"
THINGS = ["cat", "dog", "house", "game", "film", "song", "book", "town"]
CLEAN = [f"People like the {a} {b} very much." for a in ("red", "old", "big") for b in THINGS]
EXPERIMENT = """
languages: {source: English, target: German}
slang: english
sources: {clean: {path: clean.txt}, noisy: {path: noisy.txt}, target: {path: target.txt}}
corpora:
  posts:
    read:
      clean: {source: clean, rows: &rows [2, 23]}
      noisy: {source: noisy, rows: *rows}
      target: {source: target, rows: *rows}
  english: {read: {clean: {source: clean, rows: [24, 24]}}}
  filled: {fill: {corpus: english, column: target, system: program, shards: 1}}
tests: {posts: {stress: {rates: [0.3], lines: 20}}}
systems:
  program: {kind: command, run: [%(python)s, shout.py]}
  served: {kind: http, url: "%(url)s", model: toy, prompt: "{text}", key_variable: MY_KEY}
  shielded: {extends: served, lexicon: english, decoding: {repair: true, case: true, look: edited}}
tables:
  won: {kind: recovery, title: Won, tests: [posts], pairs: [{system: shielded, without: served}]}
  stress: {kind: stress, title: Stress, tests: [posts], systems: [program, served]}
"""


def table(path):
    return list(csv.DictReader(lines(path), delimiter="\t"))


def test_a_program_and_a_server_are_scored_and_their_answers_are_reused(
    tmp_path, server, monkeypatch
):
    monkeypatch.setenv("MY_KEY", KEY)
    noisy = [line.replace("People", "ppl").removesuffix(".") for line in CLEAN]
    for name, own in {"clean": CLEAN, "noisy": noisy, "target": map(str.upper, CLEAN)}.items():
        save(tmp_path / f"{name}.txt", "".join(f"{line}\n" for line in own))
    save(tmp_path / "shout.py", SHOUT)
    path = save(tmp_path / "mine.yaml", EXPERIMENT % {"python": sys.executable, "url": server.url})
    workplace = Workplace(tmp_path / "workplace")
    results, config = workplace.root / "results/mine", ("--config", f"experiment={path}")

    planned = workplace.snakemake("-n", *config)
    assert (
        f"systems.program would use the program {json.dumps([sys.executable, 'shout.py'])}"
        in planned
    )
    assert (
        f"systems.served would use the address {server.url}, and send it the key in MY_KEY"
        in planned
    )
    assert not server.requests

    said = workplace.snakemake("all", "results/mine/corpora/filled", *config)
    assert lines(results / "corpora/filled/target.txt") == [CLEAN[-1].upper()]
    assert lines(results / "translations/served/posts.txt") == [*map(str.upper, noisy[1:23])]
    scores = scores_in(results)
    assert scores["program", "posts", "bleu"] == scores["served", "posts", "bleu"] < 80
    assert round(scores["shielded", "posts", "bleu"], 6) == 100
    assert "win back 100%" in (results / "report.html").read_text()
    assert {row["system"] for row in table(results / "tables/stress.tsv")} == {"program", "served"}
    asking_jobs = [*results.glob("translations/s*/*.usage.json")]
    assert len(server.requests) - len(server.asked()) == 8 * (len(asking_jobs) - 1)  # The checks.
    usage = json.loads((results / "translations/served/posts.usage.json").read_text())
    assert (usage["tokens_read"], usage["tokens_written"]) == (3 * 22, 2 * 22)
    kept = [file.read_bytes() for file in workplace.root.rglob("*") if file.is_file()]
    assert not any(KEY.encode() in content for content in [*kept, said.encode()])
    assert str(tmp_path) not in (results / "systems/program/system.json").read_text()

    edit(tmp_path / "shout.py", "upper", "lower")
    workplace.snakemake("results/mine/translations/program/posts.txt", *config)
    assert lines(results / "translations/program/posts.txt") == [*map(str.lower, noisy[1:23])]


def test_one_command_stresses_a_program(tmp_path, own_cache):
    text = save(tmp_path / "text.txt", "\n".join(CLEAN))
    system = json.dumps({"kind": "command", "run": [sys.executable, "-c", SHOUT]})
    run = noisymt("stress", system, text, "--languages", "en", "de", "--out", tmp_path / "out")
    assert run.returncode == 0, run.stderr
    assert "synthetic" in run.stdout
    rows = table(tmp_path / "out/stress.tsv")
    consistency = {(row["noise"], row["rate"]): float(row["masked_consistency"]) for row in rows}
    assert round(consistency["case", "0.3"]) == 100
    assert consistency["typos", "0.3"] < consistency["typos", "0.05"] < 100
    page = (tmp_path / "out/report.html").read_text()
    assert "The noise is synthetic" in page and "reused" not in page
    noisymt("stress", system, text, "--languages", "en", "de", "--out", tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    assert re.search(r"Answers reused from an earlier run: (\d+) of \1\.", page)


CHANGING = """
languages: {source: English, target: German}
seeds: %(seeds)d
sources: {clean: {path: clean.txt}, target: {path: target.txt}}
corpora:
  first: {read: {clean: {source: clean, rows: [1, 12]}, target: {source: target, rows: [1, 12]}}}
  later: {read: {clean: {source: clean, rows: [9, 24]}, target: {source: target, rows: [9, 24]}}}
tests: %(tests)s
systems: {mt: %(system)s}
"""


class Changing:
    """An experiment with one system, and a test that can be added."""

    def __init__(self, place, system):
        save(place / "clean.txt", "\n".join(CLEAN))
        save(place / "target.txt", "\n".join(CLEAN).upper())
        self.file, self.system = place / "mine.yaml", json.dumps(system)
        self.workplace = Workplace(place / "workplace")
        self.results = self.workplace.root / "results/mine"

    def run(self, *arguments, tests=("first",), seeds=1):
        tests = json.dumps({test: {} for test in tests})
        save(self.file, CHANGING % {"tests": tests, "seeds": seeds, "system": self.system})
        return self.workplace.snakemake(*arguments, "--config", f"experiment={self.file}")

    def output(self, name="mt/first"):
        return lines(self.results / f"translations/{name}.txt")


FIRST = "results/mine/translations/mt/first.txt"


def test_a_changed_module_has_its_finished_translation_made_again(tmp_path):
    save(tmp_path / "mt.py", "import engine")
    save(tmp_path / "engine.py", SHOUT)
    mine = Changing(tmp_path, {"kind": "command", "run": [sys.executable, "-B", "mt.py"]})
    mine.run(FIRST)
    assert "Nothing to be done" in mine.run(FIRST)
    edit(tmp_path / "engine.py", "upper", "lower")
    assert "systems.mt would use the program" in mine.run(FIRST, "--dry-run")
    assert "because its system now answers differently" in mine.run(FIRST)
    assert mine.output() == [*map(str.lower, CLEAN[:12])]
    [aside] = mine.workplace.root.glob("results/mine.set-aside/*/translations/mt/first.txt")
    assert lines(aside) == [*map(str.upper, CLEAN[:12])]


def test_no_report_mixes_two_versions_of_a_server(tmp_path, server):
    mine, both = Changing(tmp_path, server.keys()), ("first", "later")
    mine.run(FIRST)
    server.translate = str.lower
    assert "Nothing to be done" in mine.run(FIRST)
    assert len(server.requests) == 12

    mine.run(tests=both)
    assert mine.output() + mine.output("mt/later")[4:] == [*map(str.lower, CLEAN)]
    assert scores_in(mine.results)["mt", "first", "bleu"] < 10
    [cost] = table(mine.results / "tables/cost.tsv")
    assert cost["answers reused"] == "12"

    server.translate = str.upper
    mine.run(FIRST, "--forceall", tests=both)
    assert mine.output() == [*map(str.upper, CLEAN[:12])]
    assert not (mine.results / "translations/mt/later.txt").exists()
    assert not (mine.results / "report.html").exists()


def test_a_new_seed_is_not_set_beside_those_of_another_version(tmp_path, server):
    mine = Changing(tmp_path, server.keys(samples=True, request={"temperature": 1}))
    mine.run(FIRST)
    server.translate = str.lower
    mine.run(FIRST, FIRST.replace("/mt/", "/mt-seed2/"), seeds=2)
    for name, seed in {"mt": 1, "mt-seed2": 2}.items():
        assert mine.output(f"{name}/first") == [f"{t} seed{seed}".lower() for t in CLEAN[:12]]
