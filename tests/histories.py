"""Random histories of a results folder, which is compared with a fresh build after each run.

To try more than the test suite does: python tests/histories.py NEW_FOLDER FIRST_SEED LAST_SEED
"""

import os
import random
import re
import shutil
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

import warm
from helpers import lines, save

INPUTS = Path(__file__).with_name("inputs") / "stale"
EXPERIMENT = """
languages: {source: French, target: English}
sources:
  pf: {path: posts.fr}
  pe: {path: posts.en}
  pa: {path: posts.a}
  pb: {path: posts.b}
  pt: {path: train.en}
corpora:
  posts: {read: {noisy: {source: pf}, target: {source: pe}}}
  train: {read: {clean: {source: pf}, target: {source: pt}}, sample: {rows: 14}}
  french: {read: {clean: {source: pf}}, sample: {rows: 2}}
  filled: {fill: {corpus: french, column: target, system: own, shards: 2}}
tests: {posts: {}}
vocabularies: {bpe: {corpus: train, size: 100, min_count: 1}}
systems:
  alpha: {kind: translations, files: {posts: {source: pa}}}
  beta: {kind: translations, files: {posts: {source: pb}}}
  own:
    {kind: phrase-based, train: train, dev: train, vocabulary: bpe, tuning: {rounds: 0},
     model: {max_phrase_length: 2, distortion_limit: 0}, decoding: {beam: 2}}
tables: {bleu: {kind: scores, title: BLEU}}
claims: {wins: {says: Alpha beats beta., tests: [posts], above: {alpha: [beta]}}}
targets: {small: {systems: [alpha], tables: [bleu]}}
"""
# Each change is a pattern in the experiment, and what takes its place.
EDITS = {
    "swap": (r"posts\.([ab])", lambda match: "posts." + "ba"["ab".index(match[1])]),
    "rename a table": (r"\bbleu\b", "main"),
    "rename a system": (r"\bbeta\b", "gamma"),
    "rename the trained system": (r"\bown\b", "mine"),
    "drop the target": (r"targets: .*", ""),
    "rename a corpus": (r"\bfrench\b", "unpaired"),
    "tokeniser": ("target: English", "target: English, tokeniser: char"),
    "training": ("max_phrase_length: 2", "max_phrase_length: 1"),
    "decoding": ("beam: 2", "beam: 1, case: true"),
    "column": ("{noisy:", "{clean:"),
}
# Changes to noisymt itself.
UPGRADES = {
    "a metric's code": "import noisymt.evaluation.flags as f, noisymt.core.stages as s\n"
    "f.SHORTENED_BELOW, s._versions = 0.99, lambda: 'another release'",
    "a reader's revision": "import noisymt.core.stages as s\ns.REVISIONS['build_corpus'] += 1",
    "training's revision": "import noisymt.systems.thot.train as t, noisymt.core.stages as s\n"
    "s.REVISIONS['train_thot'] += 1\nt._SMALL_MODELS['lambda'] = '0.5 0.5'",
}
# Takes the stages that train Thot back to the release's revision. No history plays it.
AS_RELEASED = "the release's revisions"
BEFORE = UPGRADES | {
    AS_RELEASED: "from noisymt.core.stages import REVISIONS\n"
    "REVISIONS.update(train_thot=1, train_aligner=1)"
}
CHANGES = [*EDITS, *UPGRADES, "edit an output", "edit the training text", "break an input"]
FILES = ["scores.tsv", "corpora/posts", "corpora/filled", "translations/alpha/posts.txt"]
FILES += ["tables/claims.md", "vocabularies/bpe"]
NOTES = ["notes.txt", "tables/mine.tex", "figures/mine.pdf", "translations/beta/notes.txt"]
NOTES += ["systems/own/model/NOTES", "corpora/posts/notes", "work/mine/notes"]
EVENTS = {"change": 9, "run": 4, "kill": 3, "copy aside": 1, "put back": 2, "lay over": 2}
EVENTS |= dict.fromkeys(["lose .snakemake", "reset times", "delete", "tamper", "add notes"], 1)


class Project:
    def __init__(self, folder, changes=()):
        self.folder, self.results = folder, folder / "results/experiment"
        self.changes = set(changes)
        self.write()

    def write(self):
        """Every file keeps its time, so that only its content can tell."""
        texts = {file.name: "\n".join([*lines(file)[:16], ""]) for file in INPUTS.glob("posts.*")}
        texts |= {"experiment.yaml": EXPERIMENT, "train.en": texts["posts.en"]}
        for change in sorted(self.changes & EDITS.keys()):
            texts["experiment.yaml"] = re.sub(*EDITS[change], texts["experiment.yaml"])
        for change, name in [("edit an output", "posts.a"), ("edit the training text", "train.en")]:
            texts[name] = (
                texts[name].replace("dog", "god") if change in self.changes else texts[name]
            )
        texts["posts.b"] += "one line too many\n" * ("break an input" in self.changes)
        for name, text in texts.items():
            os.utime(save(self.folder / name, text), (1e9, 1e9))

    def goals(self):
        return ["all"] if "drop the target" in self.changes else ["all", "small"]

    def run(self, *arguments, kill=None):
        before = "\n".join(BEFORE[change] for change in sorted(self.changes & BEFORE.keys()))
        settings = ["--config", "experiment=experiment.yaml"]
        return warm.snakemake(self.folder, *arguments, *settings, before=before, kill=kill)

    def contents(self):
        """Each result, without the times that no two runs share."""
        names = [f.relative_to(self.results) for f in self.results.rglob("*") if f.is_file()]
        skipped = {"logs", "benchmarks", ".made", ".snakemake_timestamp", "lock"}
        files = {str(n): (self.results / n).read_bytes() for n in names if not skipped & {*n.parts}}
        times = rb"(?s)Training time and decoding speed.*?</script>"  # With its copies.
        return {n: b"" if "tables/cost." in n else re.sub(times, b"", t) for n, t in files.items()}

    def models(self):
        """The trained models, whether in the folder or set aside."""
        folders = [*self.results.glob("systems/*/model")]
        folders += self.results.parent.glob("experiment.set-aside/*/systems/*/model")
        return {
            b"".join(f.read_bytes() for f in sorted(folder.glob("[!.N]*"))) for folder in folders
        } - {b""}


def fresh(builds, changes):
    """A project with all built from nothing. Histories share these."""
    folder = builds / ("".join("01"[change in changes] for change in [*CHANGES, AS_RELEASED]))
    with FileLock(f"{folder}.lock"):
        if folder.exists():
            return Project(folder, changes)
        project = Project(folder, changes)
        ended = project.run(*project.goals(), "results/experiment/corpora/filled")
        assert bool(ended.code) == ("break an input" in changes), ended.output
        return project


class History:
    def __init__(self, folder, builds, seed):
        self.builds, self.random, self.told = builds, random.Random(seed), []
        self.project = Project(shutil.copytree(fresh(builds, ()).folder, folder))
        self.results, self.copy = self.project.results, folder / "copy"
        self.notes, self.orphans = set(), []
        self.possible = self.random.sample(CHANGES, 2)
        self.copy_aside()

    def play(self, events=7):
        try:
            for event in self.random.choices(list(EVENTS), list(EVENTS.values()), k=events):
                self.told.append(event)
                getattr(self, event.replace(".", "").replace(" ", "_"))()
            self.told.append("run")
            self.run()
            self.release_orphans()
            self.check(ignoring="work/running/")
        except AssertionError as error:
            raise AssertionError(f"{' | '.join(self.told)}\n{error}") from error
        finally:
            self.release_orphans()

    def change(self):
        self.told[-1] = change = self.random.choice(self.possible)
        self.project.changes ^= {change}
        self.project.write()

    def target(self):
        files = [f"results/experiment/{file}" for file in self.random.sample(FILES, 3)]
        target = self.random.choice(["all", *self.project.goals(), *files])
        self.told[-1] += f" {target}"
        return target

    def run(self):
        target, models = self.target(), self.project.models()
        ended = self.project.run(target)
        assert not ended.code or "break an input" in self.project.changes, ended.output
        assert "Traceback" not in ended.output, ended.output
        page = {"all": "report.html", "small": "targets/small/report.html"}.get(target)
        assert (
            ended.code or (self.results / page if page else self.project.folder / target).exists()
        )
        assert models <= self.project.models(), "a trained model is lost"
        self.check()
        if not ended.code and self.random.random() < 0.2:
            assert "Nothing to be done" in self.project.run(target).output

    def check(self, ignoring="\0"):
        actual, right = self.project.contents(), fresh(self.builds, self.project.changes).contents()
        touched = [name for name in self.notes if actual.pop(name, None) != b"mine"]
        assert not touched, touched
        partial = set(actual.pop("partial/scores.tsv", b"").splitlines())
        assert partial <= set(right.get("partial/scores.tsv", b"").splitlines())
        actual.pop("partial/report.html", None)
        stale = [n for n, text in actual.items() if right.get(n) != text and ignoring not in n]
        assert not stale, stale

    def kill(self):
        kill = warm.Kill(self.random.randint(1, 6), self.random.random() < 0.7)
        self.told[-1] += f" {kill}"
        self.orphans.append(self.project.run(self.target(), kill=kill).group)

    def release_orphans(self):
        save(self.project.folder / warm.RELEASE, "")
        while any(map(self.is_orphan, psutil.process_iter())):
            time.sleep(0.05)

    def is_orphan(self, process):
        with suppress(OSError, psutil.Error):
            return os.getpgid(process.pid) in self.orphans and process.status() != "zombie"

    def copy_aside(self):
        shutil.rmtree(self.copy, ignore_errors=True)
        shutil.copytree(self.results, self.copy, ignore=shutil.ignore_patterns("running"))
        self.copied_notes = set(self.notes)

    def put_back(self):
        shutil.rmtree(self.results, ignore_errors=True)
        self.notes = set()
        self.lay_over()

    def lay_over(self):
        shutil.copytree(self.copy, self.results, dirs_exist_ok=True, copy_function=shutil.copy)
        self.notes |= self.copied_notes

    def lose_snakemake(self):
        shutil.rmtree(self.project.folder / ".snakemake", ignore_errors=True)

    def reset_times(self):
        for file in sorted(self.results.rglob("*")):
            with suppress(FileNotFoundError):
                os.utime(file, (moment := self.random.uniform(0, 4e9), moment))

    def delete(self):
        part = self.random.choice(["work", "corpora", "systems", "tables", "vocabularies", "logs"])
        self.told[-1] += f" {part}"
        shutil.rmtree(self.results / part, ignore_errors=True)
        self.notes = {name for name in self.notes if not name.startswith(part)}

    def tamper(self):
        names = [
            n for n in sorted(self.project.contents()) if n not in NOTES and "running" not in n
        ]
        for name in self.random.sample(names, min(1, len(names))):
            self.told[-1] += f" {name}"
            save(self.results / name, "99.9\n")

    def add_notes(self):
        self.notes = set(NOTES)
        for name in NOTES:
            save(self.results / name, "mine")


def main(folder, first, last):
    failures = 0
    for seed in range(int(first), int(last) + 1):
        history = History(
            Path(folder, str(seed)).absolute(), Path(folder, "fresh").absolute(), seed
        )
        try:
            history.play()
            print(f"{seed} holds: {' | '.join(history.told)}", flush=True)
            shutil.rmtree(history.project.folder)
        except AssertionError:
            failures += 1
            print(f"{seed} FAILS: {traceback.format_exc()}", flush=True)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main(*sys.argv[1:])
