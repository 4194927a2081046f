"""What the real DAG does again, and what it leaves alone."""

import json
import os
import random
import re
import shutil
import signal
import time
from pathlib import Path

import pytest
from filelock import FileLock

from helpers import INPUTS, Checkout, Workplace, edit, holds, lines, save, scores_in
from noisymt.core.paths import RESOURCES

SETTINGS = ("--config", "experiment=e.yaml")
RESULTS = Path("results/e")
NEURAL = {"seq2seq", "transformer", "augmented", "child"}
SYSTEMS = {"pbsmt", "robust", *NEURAL}
REPORT = {"scores.tsv", "tables/bleu.md", "report.html"}

pytestmark = pytest.mark.xdist_group("reruns")  # So that one worker builds the fixture.


class Written(set):
    """The files that a run writes, or that a dry run would."""

    def matching(self, pattern):
        return {match[1] for name in self if (match := re.fullmatch(pattern, name))}

    @property
    def trained(self):
        """`robust` only borrows its model."""
        return self.matching("systems/(.+)/model") - {"robust"}

    @property
    def translated(self):
        return self.matching("translations/(.+)/.+")

    @property
    def corpora(self):
        return self.matching("corpora/(.+)")


class Project:
    def __init__(self, workplace):
        self.workplace, self.root = workplace, workplace.root
        self.results = self.root / RESULTS

    @classmethod
    def create(cls, workplace):
        shutil.copy(INPUTS / "reruns.yaml", workplace.root / "e.yaml")
        shutil.copy(RESOURCES / "demo-grammar.yaml", workplace.root / "grammar.yaml")
        shutil.copy(RESOURCES / "slang/french.yaml", workplace.root / "slang.yaml")
        return cls(workplace)

    def edit(self, old, new):
        edit(self.root / "e.yaml", old, new)

    def run(self, *arguments, settings=(), fails=False):
        return self.workplace.snakemake(*arguments, *SETTINGS, *settings, fails=fails)

    def written(self, *arguments, settings=()):
        outputs = re.findall(r"^ +output: (.*)", self.run(*arguments, settings=settings), re.M)
        return Written(file.split("/e/")[1] for line in outputs for file in line.split(", "))

    def planned(self, *arguments, settings=()):
        return self.written("--dry-run", *arguments, settings=settings)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project.create(Workplace(tmp_path_factory.mktemp("reruns") / "dossier d'été"))
    written = project.written()
    assert (written.trained, written > REPORT) == (SYSTEMS - {"robust"}, True)
    return project


@pytest.fixture
def project(built, tmp_path):
    """The finished project in another place."""
    return Project(Workplace(shutil.copytree(built.root, tmp_path / "moved")))


def test_a_second_run_does_nothing(built):
    assert "Nothing to be done" in built.run()


def test_a_move_a_comment_the_cores_and_the_device_rerun_nothing(project):
    project.edit("\ncorpora:", "\n# A comment\ncorpora:")
    assert not project.written("--cores", "1", settings=["device=cpu"])


def test_a_changed_beam_only_decodes_and_scores_again(project):
    project.edit("beam: 2", "beam: 1")
    written = project.written()
    assert written.translated == {"seq2seq"} and written > REPORT
    assert written.matching("systems/(.+)") == {"seq2seq/system.json", "seq2seq/vocabulary"}
    assert not written.corpora
    assert '"beam": 1' in (project.results / "systems/seq2seq/system.json").read_text()


def test_an_option_against_noise_trains_nothing(project):
    project.edit("beam: 2", "beam: 2, repair: true")
    planned = project.planned()
    assert (planned.trained, planned.translated) == (set(), {"seq2seq"})
    assert "systems/seq2seq/lexicon" in planned


def test_a_new_test_set_trains_nothing_and_its_overlap_is_shown(project):
    project.edit("\ntests:", "  leaky: {concat: [train], sample: {rows: 20}}\ntests:\n  leaky: {}")
    planned = project.planned()
    assert (planned.trained, planned.corpora) == (set(), {"leaky"})
    assert planned.translated == SYSTEMS | {"copy-source"}
    assert planned.matching(r"translations/.+/([^.]+)\..+") == {"leaky"}
    project.run("phrases")
    assert scores_in(project.results / "targets/phrases")["pbsmt", "leaky", "overlap"] == 20
    rows = [row.split("\t") for row in lines(project.results / "targets/phrases/tables/bleu.tsv")]
    note = rows[0].index(f"{rows[0][2]} note")
    assert "†" in rows[1][note]
    assert [row[0] for row in rows if row[note] == "not run"] == ["seq2seq", "transformer"]


def test_more_seeds_train_only_the_new_ones_and_show_their_spread(project):
    project.edit("\nsources:", "\nseeds: 2\nsources:")
    planned = project.planned().trained
    assert planned >= {f"{system}-seed2" for system in NEURAL} and planned.isdisjoint(SYSTEMS)
    assert project.written("lstm").trained == {"seq2seq-seed2"}
    scores = scores_in(project.results / "targets/lstm")
    a, b = (scores[system, "noisy", "bleu"] for system in ("seq2seq", "seq2seq-seed2"))
    assert a != b
    rows = [row.split("\t") for row in lines(project.results / "targets/lstm/tables/bleu.tsv")]
    cells, heading = dict(zip(rows[0], rows[2], strict=True)), rows[0][2]
    assert cells[heading] == f"{(a + b) / 2:.1f}" and cells[f"{heading} low"]
    assert cells[f"{heading} sd"] == f"{abs(a - b) / 2**0.5:.1f}"


@pytest.mark.parametrize("table", ["tables/bleu.md", "tables/corpora.md"])
def test_a_deleted_table_is_written_again_and_nothing_is_scored(built, project, table):
    (project.results / table).unlink()
    assert {name.split("/")[0] for name in project.written()} == {"tables"}
    assert lines(project.results / table) == lines(built.results / table)


def test_a_table_waits_only_for_what_it_shows(tmp_path):
    project = Project.create(Workplace(tmp_path))
    project.edit("\ntables:", "\ntables:\n  stress: {kind: stress, title: S, tests: [noisy]}")
    project.edit("[0.1]}", "[0.1], stress: {}}")
    assert not project.planned(RESULTS / "tables/corpora.md").trained
    assert "noisy.stressed" in project.planned(RESULTS / "tables/stress.md").corpora
    planned = project.planned(RESULTS / "tables/bleu.md")
    assert "noisy.stressed" not in planned.corpora and "figures" not in planned


def test_a_changed_rate_trains_that_system_only(project):
    project.edit("warmup: 5", "warmup: 5, rate: 0.004")
    planned = project.planned()
    assert planned.trained == planned.translated == {"seq2seq"}
    assert not planned.matching("systems/(.+)/aligner")


def test_the_same_seed_builds_the_same_phrase_based_system(built, project):
    for part in ("corpora", "vocabularies", "work/systems/pbsmt", "systems/pbsmt"):
        shutil.rmtree(project.results / part)
    assert project.written(RESULTS / "systems/pbsmt/system.json").trained == {"pbsmt"}
    files = list((built.results / "systems/pbsmt").rglob("[!.]*.*"))
    assert {"thot.ttable", "weights.json"} < {file.name for file in files}
    for file in files:
        assert file.read_bytes() == (project.results / file.relative_to(built.results)).read_bytes()


def test_a_lost_shard_is_the_only_one_written_again(project):
    shutil.rmtree(project.results / "corpora/filled")
    (project.results / "work/fill/filled/2.txt").unlink()
    planned = project.planned(RESULTS / "corpora/filled")
    assert planned == {"work/fill/filled/2.txt", "corpora/filled"}


def test_a_retrained_parent_retrains_its_children(project):
    project.edit("updates: 4}", "updates: 5}")
    project.edit("augment: {", "training: {updates: 4}, augment: {")
    assert project.planned().trained == {"transformer", "child"}


def test_a_failed_system_is_reported_as_failed_and_not_with_its_old_score(built, project):
    project.edit("vocabularies:\n", "vocabularies:\n  huge: {corpus: dev, size: 99999}\n")
    project.edit("bpe\n    tuning", "huge\n    tuning")
    output = project.run(fails=True)
    assert "vocabularies.huge.size" in output
    assert "Traceback" not in output
    scores, before = scores_in(project.results / "partial"), scores_in(built.results)
    assert {system for system, _, _ in scores} == NEURAL | {"copy-source"}
    for metric in ("bleu", "overlap", "bleu-noised-0.1"):
        assert scores["seq2seq", "noisy", metric] == before["seq2seq", "noisy", metric]
    assert "failed or not run" in (project.results / "partial/report.html").read_text()
    assert not any((project.results / name).exists() for name in REPORT)


def test_a_mistake_stops_the_run_before_any_job(tmp_path):
    project = Project.create(Workplace(tmp_path))
    project.edit("warmup: 5", "warm_up: 5")
    output = project.run(fails=True)
    assert "systems.seq2seq.training.warm_up: unknown key; did you mean 'warmup'?" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("target", "trained"),
    [
        ("large", (1, 2, 0)),
        ("robustness", (0, 3, 1)),  # The robust systems share their phrase table.
        ("rosales2019", (4, 8, 0)),
        ("zhou2019", (0, 6, 0)),
    ],
)
def test_a_named_target_plans_its_own_systems(tmp_path, target, trained):
    planned = Workplace(tmp_path).jobs(target, "--dry-run", "--config", "experiment=laptop")
    assert (planned["train_thot"], planned["train_neural"], planned["learn_phrases"]) == trained


def test_a_dry_run_for_a_gpu_shows_the_gpu_and_mixed_precision(tmp_path):
    plan = Workplace(tmp_path).snakemake("--dry-run", "-p", "--config", "device=gpu")
    jobs = plan.split("\nrule ")
    for kind in ("seq2seq", "transformer", "multitask"):
        [job] = [j for j in jobs if j.startswith("train_neural") and f"system={kind}\n" in j]
        assert re.search("resources: .*gpu=1, .*precision=mixed,", job)
        assert "--device gpu --precision mixed " in job
    fills = [job for job in jobs if "systems.jobs:fill_shard " in job]
    assert {"gpu=1," in job and "--device gpu " in job for job in fills} == {True}
    assert {"gpu=1" in job for job in jobs if "system=pbsmt" in job} == {False}


def test_a_revision_of_case_reruns_only_the_systems_that_restore_it(tmp_path):
    checkout = Checkout.create(tmp_path)
    save(tmp_path / "posts.txt", "un chat\nun chien\n")
    copying = {"kind": "command", "run": ["cat"]}
    systems = {"plain": copying, "cased": copying | {"decoding": {"case": True}}}
    systems["edited"] = copying | {"decoding": {"case": True, "look": "edited"}}
    fill = {"corpus": "posts", "column": "target", "shards": 1}
    experiment = {
        "languages": {"source": "French", "target": "English"},
        "sources": {"posts": {"path": "posts.txt"}},
        "corpora": {"posts": {"read": {"clean": {"source": "posts"}}}}
        | {name: {"fill": fill | {"system": name}} for name in systems},
        "tests": {"posts": {}},
        "systems": systems,
    }
    save(tmp_path / "e.yaml", json.dumps(experiment))
    files = [f"{RESULTS}/corpora/{name}" for name in systems]
    files += [f"{RESULTS}/translations/{name}/posts.txt" for name in systems]
    checkout.snakemake(*files, *SETTINGS)
    edit(tmp_path / "workflow/noisymt/robust/settings.py", "CASE_REVISION = ", "CASE_REVISION = 10")
    plan = checkout.snakemake(*files, "--dry-run", *SETTINGS)
    assert set(re.findall(r"wildcards: corpus=(\w+), shard", plan)) == {"cased"}
    assert set(re.findall(r"wildcards: system=(\w+), text", plan)) == {"cased"}


def test_a_second_run_is_refused_while_one_is_working(project):
    (project.results / "report.html").unlink()
    with FileLock(project.results / "work/lock"):
        assert "another run is working" in project.run(fails=True)


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_killed_training_carries_on_unless_its_revision_has_risen(tmp_path, upgraded):
    project = Project.create(checkout := Checkout.create(tmp_path))
    project.edit("updates: 4}", "updates: 60, validate_every: 10}")
    target = RESULTS / "systems/transformer/model"
    with checkout.start(target, *SETTINGS) as run:
        while run.poll() is None and not holds(project.results, "checkpoint_last.pt"):
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGKILL)
    if upgraded:
        checkout.raise_revision("neural")
    assert ("Resuming from update" in project.run(target)) != upgraded
    assert any(tmp_path.glob("results/e.set-aside/**/checkpoint_last.pt")) == upgraded
    assert (tmp_path / target / "weights.pt").exists()


def test_a_system_that_was_retrained_and_packaged_earlier_is_decoded_again(project):
    project.edit("rounds: 1", "rounds: 0")
    project.run(RESULTS / "systems/pbsmt/system.json")
    assert project.planned().translated == {"pbsmt", "robust"}


def test_results_are_judged_without_snakemakes_records_or_the_files_times(built, tmp_path):
    project = Project.create(Workplace(tmp_path / "project"))
    shutil.copytree(built.results, tmp_path / "elsewhere/e", copy_function=shutil.copy)
    generator = random.Random(1)
    for file in tmp_path.rglob("*"):
        os.utime(file, (moment := generator.uniform(0, 4e9), moment))
    elsewhere = [f"results={tmp_path}/elsewhere"]
    assert not project.written(settings=elsewhere)
    project.edit("updates: 30", "updates: 20")
    assert project.planned(settings=elsewhere).trained == {"seq2seq"}


def test_deleted_intermediate_files_retrain_nothing(project):
    for part in ("work", "corpora", "vocabularies"):
        shutil.rmtree(project.results / part)
    assert not project.written()
    (project.results / "report.html").unlink()
    planned = project.planned()
    assert "train" in planned.corpora
    assert not planned.matching("systems/(.+)")


def test_a_comment_in_the_training_code_only_scores_again(project):
    edited = Project(Checkout.create(project.root))
    file = project.root / "workflow/noisymt/systems/neural/train.py"
    file.write_text(f"# A comment\n{file.read_text()}")
    planned = edited.planned()
    assert planned > REPORT and planned.translated == {"copy-source"}
    assert not planned.matching("(?:systems|corpora|vocabularies)/(.+)")


def test_the_slang_file_trains_only_the_systems_that_are_augmented(project):
    save(project.root / "slang.yaml", f"# A comment\n{(project.root / 'slang.yaml').read_text()}")
    planned = project.planned()
    assert (planned.trained, planned.corpora) == ({"augmented"}, {"noisy.noised"})
    assert "systems/robust/lexicon" in planned


def test_a_users_own_files_are_read_again_when_they_are_swapped(tmp_path):
    workplace = Workplace(tmp_path / "work")
    experiment = """
        description: "Braces {stay}"
        languages: {source: "{fr}", target: en}
        sources: {fr: {path: %s}, en: {path: %s}}
        corpora: {test: {read: {noisy: {source: fr}, target: {source: en}}}}
        tests: {test: {}}
        tables: {main: {kind: scores, title: "BLEU on {dev}"}}
    """
    names = [save(tmp_path / "mes données" / name, f"{name}\n").name for name in ("un", "one")]
    for order in (names[::-1], names):
        path = save(tmp_path / "mes données/mine.yaml", experiment % tuple(order))
        workplace.snakemake("--config", f"experiment={path}", f"results={tmp_path}/out")
        assert lines(tmp_path / "out/mine/translations/copy-source/test.txt") == order[:1]
    assert "BLEU on {dev}" in (tmp_path / "out/mine/report.html").read_text()
