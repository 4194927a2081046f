import csv
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import warm
from noisymt.core.paths import ROOT
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import Reading, Source
from noisymt.corpora.store import write_rows
from noisymt.systems.base import Runtime
from noisymt.systems.folder import open_system

# A tiny language whose words some tool would take for its own markup.
WORDS = {"|||": "|||", "[rit]": "[laughs]", "<3": "<3", "&": "&", "<s>": "<s>", "</s>": "</s>"}
WORDS |= {"<unk>": "<unk>", "<i>oui</i>": "<i>yes</i>", "NULL": "NULL", "chat": "cat", "%7C": "%7C"}

NOISYMT = Path(sys.executable).with_name("noisymt")
INPUTS = Path(__file__).with_name("inputs")


class Workplace:
    """A user's folder, in which the real Snakefile runs in forks, which start at once."""

    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments):
        """Returns the exit code, and all that was printed."""
        return warm.snakemake(self.root, *map(str, arguments))[:2]

    def snakemake(self, *arguments, fails=False):
        code, output = self.run(*arguments)
        assert bool(code) == fails, output
        return output

    def jobs(self, *arguments):
        """How many jobs of each rule a run starts."""
        started = Counter(re.findall(r"^(?:local)?rule (\S+):", self.snakemake(*arguments), re.M))
        del started["all"]
        return started


class Checkout(Workplace):
    """A copy of the project, which a test may edit. Each job starts its own interpreter."""

    def __init__(self, root):
        super().__init__(root)
        self.demo = root / "results" / "demo"

    @classmethod
    def create(cls, root):
        for folder in ("envs", "profiles", "resources", "workflow"):
            shutil.copytree(ROOT / folder, root / folder)
        for file in ("Snakefile", "config.yaml"):
            shutil.copy(ROOT / file, root)
        return cls(root)

    def start(self, *arguments):
        paths = [str(self.root / "workflow"), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", "--cores", "2", *arguments],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments):
        run = self.start(*arguments)
        output, _ = run.communicate()
        return run.returncode, output

    def edit_demo(self, old, new):
        edit(self.root / "resources/experiments/demo.yaml", old, new)

    def raise_revision(self, stage):
        table = self.root / "workflow/noisymt/stages.toml"
        before, heading, after = table.read_text().partition(f"[{stage}]")
        table.write_text(before + heading + after.replace("revision = ", "revision = 100", 1))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def noisymt(*arguments, stdin=""):
    return subprocess.run([NOISYMT, *arguments], input=stdin, capture_output=True, encoding="utf-8")


def opened(folder, tag=None, beam=None):
    return open_system(folder, Runtime("cpu"), tag, beam)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def holds(folder, name):
    """For a folder that a run is changing: `rglob` fails if a subfolder goes while it looks."""
    return any(name in files for _, _, files in os.walk(folder))


def lines(path):
    return path.read_bytes().decode().split("\n")[:-1]


def column(path, encoding="utf-8", role="source", **reading):
    """Reads a file as an experiment does. Its groups' marks are in the file `m` beside it."""
    sources = {"f": Source(path=path, encoding=encoding), "marks": Source(path=path.parent / "m")}
    return list(FileText(Reading(source="f", **reading), sources, role))


def make_corpus(folder, pairs):
    write_rows(folder, ({"clean": source, "target": target} for source, target in pairs))
    return folder


def scores_in(folder):
    rows = csv.DictReader(lines(folder / "scores.tsv"), delimiter="\t")
    return {(row["system"], row["test"], row["metric"]): float(row["value"]) for row in rows}
