"""Ways to leave an outdated number in the results. `posts.a` scores 81.7, and `posts.b` 33.8."""

import os
import shutil
import subprocess
import sys
import time

import pytest

import warm
from helpers import Checkout, edit, holds, lines, opened, save, scores_in
from histories import INPUTS, History, Project, fresh
from noisymt.pipeline.freshness import checksums

SETTINGS = ("--config", "experiment=experiment.yaml")
RESULTS = "results/experiment"


def run(folder, *arguments, fails=False, **options):
    settings = () if "--config" in arguments else SETTINGS
    ended = warm.snakemake(folder, *arguments, *settings, **options)
    assert bool(ended.code) == fails, ended.output
    assert "Traceback" not in ended.output
    return ended.output


def swap(folder):
    for old, new in [("posts.a", "posts.x"), ("posts.b", "posts.a"), ("posts.x", "posts.b")]:
        edit(folder / "experiment.yaml", old, new)


def alpha(folder, results=RESULTS):
    return round(scores_in(folder / results)["alpha", "posts", "bleu"], 1)


def holding(folder, text):
    files = [file for file in folder.rglob("*") if file.suffix in (".tsv", ".md", ".tex")]
    return [file for file in files if "benchmarks" not in file.parts and text in file.read_text()]


def state(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def after_a_job(rule, action):
    """Code that acts as a job of this rule ends, while the run goes on."""
    return (
        "import noisymt.pipeline.freshness.writing as w, pathlib\nwrite = w.Writer.write\n"
        "def then(self, command):\n    seconds = write(self, command)\n"
        f"    if self.job.rule == {rule!r}:\n        {action}\n    return seconds\n"
        "w.Writer.write = then"
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = shutil.copytree(INPUTS, tmp_path_factory.mktemp("stale") / "project")
    run(folder, "all", "small")
    assert alpha(folder) == 81.7
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    return tmp_path_factory.mktemp("fresh")


@pytest.fixture
def trained(builds, tmp_path):
    """A finished project with a trained system, `own`."""
    return Project(shutil.copytree(fresh(builds, ()).folder, tmp_path / "project"))


def test_changed_code_and_a_changed_default_are_noticed(tmp_path):
    checkout = Checkout.create(shutil.copytree(INPUTS, tmp_path / "project"))
    package, target = checkout.root / "workflow/noisymt", f"{RESULTS}/scores.tsv"
    checkout.snakemake(target, *SETTINGS)
    assert scores_in(checkout.root / RESULTS)["alpha", "posts", "shortened"] == 0
    edit(package / "evaluation/flags.py", "and self._is_shortened()", "or self._is_shortened()")
    assert checkout.jobs(target, *SETTINGS)["build_corpus"] == 0
    assert scores_in(checkout.root / RESULTS)["alpha", "posts", "shortened"] == 100
    edit(package / "corpora/settings.py", 'encoding: str = "utf-8"', 'encoding: str = "latin-1"')
    checkout.snakemake(corpus := f"{RESULTS}/corpora/posts", *SETTINGS)
    assert "Ã©" in (checkout.root / corpus / "target.txt").read_text()
    assert not (checkout.root / target).exists()


@pytest.mark.parametrize("interrupted", [False, True])
def test_a_part_of_a_run_and_then_a_lost_snakemake_folder(folder, interrupted):
    swap(folder)
    if interrupted:
        run(folder, kill=warm.Kill(2, leaves_orphan=False), fails=True)
    else:
        run(folder, f"{RESULTS}/translations/beta/posts.txt")
    assert holding(folder / "results", "81.7") == []
    shutil.rmtree(folder / ".snakemake")
    run(folder)
    assert alpha(folder) == 33.8


def test_a_changed_tokeniser_reaches_every_score(folder):
    edit(folder / "experiment.yaml", "target: English", "target: English, tokeniser: char")
    [evaluation] = folder.glob(f"{RESULTS}/work/measurements/posts+evaluation-*.npz")
    run(folder, str(evaluation.relative_to(folder)))
    shutil.rmtree(folder / ".snakemake")
    run(folder)
    rows = [row for row in lines(folder / RESULTS / "scores.tsv") if "\tbleu\t" in row]
    # Two rows are of the answered lines, and four of bands of noisiness.
    assert ["tok:char" in row for row in rows] == [True] * 9


@pytest.mark.parametrize("over", [False, True])
def test_a_copy_that_is_put_back(folder, over):
    shutil.copytree(folder / "results", folder / "copy")
    swap(folder)
    run(folder)
    if not over:
        shutil.rmtree(folder / "results")
    shutil.copytree(
        folder / "copy", folder / "results", dirs_exist_ok=True, copy_function=shutil.copy
    )
    run(folder)
    assert alpha(folder) == 33.8
    assert "\tholds" not in (folder / RESULTS / "tables/claims.tsv").read_text()


def test_two_copies_of_a_project_with_one_results_folder(folder, tmp_path):
    other = shutil.copytree(INPUTS, tmp_path / "other")
    shared = (*SETTINGS, f"results={folder}/results")
    for project in (folder, other):
        assert "Nothing to be done" in run(project, *shared)
    swap(other)
    assert f"another experiment, {folder}/experiment.yaml" in run(other, *shared, fails=True)
    assert alpha(folder) == 81.7
    (folder / RESULTS / ".made/owner").unlink()
    run(other, *shared)
    assert alpha(folder) == 33.8
    assert "another experiment" in run(folder, *shared, fails=True)


def test_two_experiments_of_one_name(tmp_path):
    for name in ("one", "two"):
        shutil.copytree(INPUTS, tmp_path / name)
    swap(tmp_path / "two")
    run(tmp_path, f"{RESULTS}/scores.tsv", "--config", "experiment=one/experiment.yaml")
    output = run(tmp_path, "--config", "experiment=two/experiment.yaml", fails=True)
    assert "add results=FOLDER to --config" in output
    assert alpha(tmp_path) == 81.7


def test_a_job_that_outlives_its_run_writes_no_result(folder):
    (folder / RESULTS / "scores.tsv").unlink()
    (folder / RESULTS / "translations/alpha/posts.txt").unlink()
    target, log = f"{RESULTS}/translations/alpha/posts.txt", folder / RESULTS / "work/running"
    run(folder, target, kill=warm.Kill(1, leaves_orphan=True), fails=True)
    swap(folder)
    run(folder)
    save(folder / warm.RELEASE, "")
    while not holds(log, "posts.txt"):
        time.sleep(0.05)
    assert lines(folder / target) == lines(folder / "posts.b")
    assert "Nothing to be done" in run(folder)
    assert (alpha(folder), log.exists()) == (33.8, False)


def test_a_job_ends_when_its_run_has(tmp_path):
    os.mkfifo(source := tmp_path / "clean.txt")
    call = ["systems.jobs:copy_source", "--test", source.parent, "--translation", tmp_path / "out"]
    command = [sys.executable, "-m", "noisymt.step", tmp_path / "log", *call]
    saved = save(tmp_path / "run.json", "")
    environment = os.environ | {"NOISYMT_RUN": str(saved)}
    with subprocess.Popen(command, env=environment) as job, source.open("w"):
        saved.unlink()
        assert job.wait(60) == 1


def test_a_clusters_job_uses_its_runs_experiment_and_does_nothing_once_that_run_has_ended(folder):
    target = folder / RESULTS / "translations/alpha/posts.txt"
    target.unlink()
    run(folder, f"{RESULTS}/translations/alpha/posts.txt", kill=warm.Kill(1, False), fails=True)
    [saved] = folder.glob(f"{RESULTS}/work/running/*/run.json")
    swap(folder)
    job = ["--mode", "remote", "--target-jobs", "import_translation:system=alpha,text=posts"]
    job += ["--force", "--allowed-rules", "import_translation"]
    in_that_run = f"import os; os.environ['NOISYMT_RUN'] = {str(saved)!r}"
    run(folder, *job, before=in_that_run)
    assert lines(target) == lines(folder / "posts.a")
    run(folder)
    assert "has ended" in run(folder, *job, before=in_that_run, fails=True)
    assert lines(target) == lines(folder / "posts.b")


def test_what_is_renamed_leaves_nothing_behind_but_the_users_own_files(folder):
    names = ["tables/mine.tex", "figures/mine.pdf", "targets/small/notes", "corpora/posts/notes"]
    users_files = [save(folder / RESULTS / name, "mine") for name in names]
    backup = state(shutil.copytree(folder / RESULTS / "tables", folder / RESULTS / "tables-may"))
    for old, new in [("bleu", "main"), ("beta", "gamma"), ("small", "tiny")]:
        edit(folder / "experiment.yaml", old, new)
    edit(folder / "posts.a", "a", "x")
    before = state(folder / "results")
    plan = run(folder, "--dry-run")
    assert "tables/bleu.tex would be removed, because the experiment no longer declares" in plan
    assert state(folder / "results") == before
    run(folder)
    assert {file.parent.name for file in holding(folder / "results", "81.7")} == {"tables-may"}
    left = [
        str(file.relative_to(folder)) for file in state(folder / "results") if file not in backup
    ]
    assert [name for name in left if "beta" in name or "bleu" in name] == []
    assert [name for name in left if "small" in name] == [f"{RESULTS}/targets/small/notes"]
    assert [file.read_text() for file in users_files] == ["mine"] * 4
    assert state(folder / RESULTS / "tables-may") == backup


def test_an_edited_table_is_set_aside_and_written_again(folder):
    table = folder / RESULTS / "tables/bleu.tex"
    right = table.read_text()
    edit(table, "81.7", "99.9")
    assert "is outdated" in run(folder, "--report", "own.html", fails=True)
    assert "because it has been edited" in run(folder)
    assert table.read_text() == right
    assert [file.name for file in holding(folder / "results", "99.9")] == ["bleu.tex"]


def test_an_experiment_that_is_edited_during_a_run_counts_from_the_next(tmp_path):
    folder = shutil.copytree(INPUTS, tmp_path / "project")
    action = (
        "f = pathlib.Path('experiment.yaml'); f.write_text(f.read_text().replace('s.a', 's.b'))"
    )
    run(folder, before=after_a_job("build_corpus", action))
    assert alpha(folder) == 81.7
    assert "posts.a" in (folder / RESULTS / "report.html").read_text()
    run(folder)
    assert alpha(folder) == 33.8
    assert "posts.a" not in (folder / RESULTS / "report.html").read_text()


def test_a_source_that_is_edited_during_a_run_is_not_scored(tmp_path):
    folder = shutil.copytree(INPUTS, tmp_path / "project")
    action = "pathlib.Path('posts.a').write_text(pathlib.Path('posts.b').read_text())"
    output = run(folder, before=after_a_job("build_corpus", action), fails=True)
    assert "posts.a has changed since the run began" in output
    assert {system for system, _, _ in scores_in(folder / RESULTS / "partial")} == {
        "beta",
        "copy-source",
    }


def test_an_edit_far_into_a_source_that_keeps_its_size_and_time(tmp_path):
    folder = shutil.copytree(INPUTS, tmp_path / "project")
    edit(
        folder / "experiment.yaml",
        "  posts:\n",
        "  big: {read: {clean: {source: big}}}\n  posts:\n",
    )
    edit(folder / "experiment.yaml", "sources:\n", "sources:\n  big: {path: big}\n")
    edit(folder / "experiment.yaml", "{source: big}}", "{source: big}}, sample: {shortest: 1}")
    for last in ("un", "le"):
        os.utime(save(folder / "big", ("a " * 32_767 + "a\n") * 1030 + f"{last}\n"), (1e9, 1e9))
        run(folder, f"{RESULTS}/corpora/big", before="import time; time.sleep(2)")
        assert lines(folder / RESULTS / "corpora/big/clean.txt") == [last]


def test_an_unchanged_file_is_read_once(tmp_path, monkeypatch):
    file, read = save(tmp_path / "corpus", "text"), []
    monkeypatch.setattr(checksums, "checksum", lambda path: read.append(path) or "sum")
    for settled, times in [(10**12, 1), (10**12, 2), (0, 3), (0, 3)]:
        monkeypatch.setattr(checksums, "SETTLED_NANOSECONDS", settled)
        known = checksums.Checksums(tmp_path / "memory.json")
        assert (known.of(file), len(read)) == ("sum", times)
        known.remember()


def test_a_failure_leaves_no_number_of_the_old_input(folder):
    save(folder / "posts.a", "one line\n")
    run(folder, fails=True)
    assert holding(folder / "results", "81.7") == []
    assert holding(folder / RESULTS / "partial", "33.8")


def test_a_new_revision_of_training_sets_the_system_aside_first(trained, builds):
    old = trained.models()
    trained.changes = {"training's revision"}
    assert "systems/own would be moved to" in trained.run("--dry-run").output
    assert not list(trained.folder.glob("results/*aside"))
    output = trained.run().output
    assert output.index("noisymt has changed how systems/own/model") < output.index(
        "rule train_thot"
    )
    assert len(trained.models() - old) == 1 and trained.models() > old
    [aside] = trained.folder.glob("results/experiment.set-aside/*/systems/own")
    translated = opened(aside).translate(lines(trained.folder / "posts.fr"))
    assert list(translated) == lines(fresh(builds, ()).results / "translations/own/posts.txt")


@pytest.mark.parametrize("change", ["a reader's revision", "rename the trained system", "training"])
def test_a_system_comes_back_when_nothing_that_shapes_it_has_changed(trained, change):
    then = lines(trained.results / "benchmarks/train/own.tsv")[1].split()[0]
    trained.changes = {change}
    trained.write()
    if change == "training":
        assert "/model comes back from" not in trained.run().output
        trained.changes = set()
        trained.write()
    assert "/model comes back from" in trained.run().output
    [now] = trained.results.glob("benchmarks/train/*.tsv")
    assert lines(now)[1].split()[0] == then


def test_another_name_or_tokeniser_fills_no_column_again(trained):
    trained.changes = {"rename the trained system", "tokeniser"}
    trained.write()
    assert trained.run(f"{RESULTS}/corpora/filled").output.count(".txt comes back from") == 2


def test_an_edited_file_stays_aside_when_its_system_comes_back(trained):
    save(trained.results / "systems/own/system.json", "mine")
    for changes in ({"training"}, set()):
        trained.changes = changes
        trained.write()
        assert trained.run(f"{RESULTS}/systems/own/model").code == 0
    assert b"mine" in state(trained.folder / "results/experiment.set-aside").values()


def test_a_users_file_in_a_model_is_no_part_of_the_system(trained):
    note = save(trained.results / "systems/own/model/notes/may.txt", "mine")
    (trained.results / "systems/own/system.json").unlink()
    save(trained.results / ".made/owner", "")
    assert trained.run(f"{RESULTS}/systems/own/system.json").code == 0
    assert "notes" not in (trained.results / "systems/own/system.json").read_text()
    assert note.read_text() == "mine"


def test_a_folder_that_is_a_link_to_another_disk_is_swept(folder):
    (link := folder / RESULTS / "translations/alpha").rename(folder / "scratch")
    link.symlink_to(folder / "scratch")
    (folder / RESULTS / "translations/loop").symlink_to(folder)
    swap(folder)
    run(folder, f"{RESULTS}/corpora/posts")
    assert not (link / "posts.txt").exists()


def test_a_copy_that_lacks_the_hidden_files_keeps_only_the_users_own(folder):
    shutil.rmtree(folder / RESULTS / ".made")
    note = save(folder / RESULTS / "figures/mine.pdf", "mine")
    assert "scores.tsv is moved to" in run(folder, f"{RESULTS}/corpora/posts")
    assert list(note.parent.iterdir()) == [note]


def test_another_copy_of_a_download_that_has_no_checksum_is_refused(folder):
    edit(folder / "experiment.yaml", "{path: posts.a}", "{url: 'http://127.0.0.1/posts.a'}")
    run(folder, f"{RESULTS}/scores.tsv", *SETTINGS, "sources={pa: posts.a}")
    output = run(folder, *SETTINGS, "sources={pa: posts.b}", fails=True)
    assert "posts.b is not the file that results/experiment was made from" in output


def test_a_mirrors_file_does_not_stand_for_two_addresses(folder):
    for name in "ab":
        address = f"{{url: 'http://127.0.0.1/{name}/posts.out'}}"
        edit(folder / "experiment.yaml", f"{{path: posts.{name}}}", address)
    save(folder / "mirror/posts.out", (folder / "posts.a").read_bytes())
    output = run(folder, *SETTINGS, "mirror=mirror", fails=True)
    assert "posts.out could be sources.pa or sources.pb" in output
    save(folder / "mirror/b/posts.out", (folder / "posts.b").read_bytes())
    run(folder, f"{RESULTS}/scores.tsv", *SETTINGS, "mirror=mirror")
    for name in "ab":
        linked = folder / RESULTS / f"sources/p{name}/posts.out"
        assert linked.read_bytes() == (folder / f"posts.{name}").read_bytes()


def test_snakemakes_own_ways_to_change_results_change_nothing(folder):
    before = state(folder / "results")
    swap(folder)
    assert "--touch does nothing" in run(folder, "--touch", "--forceall")
    assert "would delete trained systems" in run(folder, "--delete-all-output", fails=True)
    assert state(folder / "results") == before


def test_an_intermediate_file_goes_when_nothing_can_need_it(trained):
    for changes in ({"decoding"}, set()):
        trained.changes = changes
        trained.write()
        assert trained.run(f"{RESULTS}/systems/own/system.json").code == 0
        assert len(list(trained.results.rglob("lexicon.json"))) == 2 * len(changes)


def test_a_forced_system_is_trained_again(trained):
    output = trained.run("--forcerun", "train_thot").output
    assert "Estimating the language model" in (trained.results / "logs/train/own.log").read_text()
    assert "because it is trained again" in output
    assert "comes back from" not in output


def test_what_was_made_from_a_system_goes_when_it_is_trained_again_and_differs(trained):
    another = "import noisymt.systems.thot.train as t\nt._SMALL_MODELS['lambda'] = '0.5 0.5'"
    run(trained.folder, "--force", f"{RESULTS}/systems/own/model", before=another)
    assert not (trained.results / "scores.tsv").exists()
    assert not (trained.results / "translations/own").exists()
    assert (trained.results / "translations/alpha/posts.txt").exists()


@pytest.mark.parametrize("seed", range(4))
def test_a_random_history(builds, tmp_path, seed):
    History(tmp_path / "project", builds, seed).play()


OUTPUT = f"{RESULTS}/translations/alpha/posts.txt"


def spelt(folder, how):
    """Another name for alpha's output."""
    (folder / "first").symlink_to(OUTPUT)
    (folder / "second").symlink_to("first")
    (folder / "outputs").symlink_to(f"{RESULTS}/translations")
    if how == "on another disk":
        (folder / RESULTS / "translations").rename(folder / "disk")
        (folder / RESULTS / "translations").symlink_to(folder / "disk")
    return {
        "plainly": OUTPUT,
        "from the root": f"{folder}/results/../{OUTPUT}",
        "by links": "second",
        "by a linked folder": "outputs/alpha/posts.txt",
        "on another disk": "disk/alpha/posts.txt",
    }[how]


SPELLINGS = ["plainly", "from the root", "by links", "by a linked folder", "on another disk"]


@pytest.mark.parametrize("how", SPELLINGS)
def test_an_output_that_became_a_source_outlives_its_system(folder, how):
    text, file = (folder / OUTPUT).read_bytes(), folder / "experiment.yaml"
    edit(file, "alpha", "frozen")
    edit(file, "posts.a", spelt(folder, how))
    said = run(folder, "--dry-run")
    assert f"{OUTPUT} stays" in said and f"{OUTPUT} would be removed" not in said
    run(folder, scores := f"{RESULTS}/scores.tsv")
    assert round(scores_in(folder / RESULTS)["frozen", "posts", "bleu"], 1) == 81.7
    assert "Nothing to be done" in run(folder, scores)
    assert (folder / OUTPUT).read_bytes() == text


@pytest.mark.parametrize("how", SPELLINGS)
def test_a_source_that_the_run_itself_would_replace_is_refused(folder, how):
    edit(folder / "experiment.yaml", "posts.b", spelt(folder, how))
    edit(folder / "experiment.yaml", "posts.a", "posts.b")
    before = state(folder / RESULTS)
    assert f"reads {OUTPUT}, which its own runs may replace" in run(folder, fails=True)
    assert state(folder / RESULTS) == before and (folder / OUTPUT).exists()


@pytest.mark.parametrize(
    ("name", "declared"),
    [
        ("work/running/slang.yaml", "slang: {file}\nsystems:"),
        ("logs/decode/run.sh", "systems:\n  p: {{kind: command, run: [sh, {file}]}}"),
        ("corpora/posts/terms", "systems:\n  p: {{kind: command, run: [cat, --in={folder}]}}"),
        (
            "systems/p/model/config.json",
            "systems:\n  p: {{kind: pretrained, model: {{folder: {folder}}}}}",
        ),
        ("work/systems/old/checkpoints/m.ckpt", "metrics: [comet={file}]\nsystems:"),
    ],
)
def test_an_input_of_any_sort_is_refused_where_runs_write(folder, name, declared):
    file = save(folder / RESULTS / name, "{}")
    edit(
        folder / "experiment.yaml",
        "systems:\n",
        declared.format(file=file, folder=file.parent) + "\n",
    )
    comet = "import os\nos.environ['NOISYMT_COMET'] = '/bin/true'"
    assert "which its own runs may replace" in run(folder, fails=True, before=comet)
    assert file.read_text() == "{}"


def test_a_download_that_became_a_source_keeps_its_link(folder):
    file, link = folder / "experiment.yaml", f"{RESULTS}/sources/pa/posts.a"
    edit(file, "{path: posts.a}", "{url: 'http://localhost/posts.a'}")
    run(folder, OUTPUT, *SETTINGS, "mirror=.")
    edit(file, "pa: {url: 'http://localhost/posts.a'}", f"kept: {{path: {link}}}")
    edit(file, "source: pa", "source: kept")
    run(folder, OUTPUT)
    assert lines(folder / link) == lines(folder / OUTPUT) == lines(folder / "posts.a")


def test_a_system_that_a_program_reads_stays_whole(trained):
    system = f"{RESULTS}/systems/own"
    expected = list(opened(trained.folder / system).translate(["le chien"]))
    trained.changes.add("rename the trained system")
    trained.write()
    program = f"  p: {{kind: command, run: [noisymt, translate, {system}]}}\n  alpha:"
    edit(trained.folder / "experiment.yaml", "  alpha:", program)
    run(trained.folder, OUTPUT)
    assert list(opened(trained.folder / system).translate(["le chien"])) == expected


def test_a_system_that_is_read_where_it_was_set_aside_stays_when_it_comes_back(trained):
    file = trained.folder / "experiment.yaml"
    edit(file, "max_phrase_length: 2", "max_phrase_length: 1")
    run(trained.folder, OUTPUT)
    [aside] = trained.folder.glob("results/experiment.set-aside/*/systems/own")
    before = state(aside)
    edit(file, "max_phrase_length: 1", "max_phrase_length: 2")
    edit(file, "  alpha:", f"  p: {{kind: command, run: [noisymt, translate, {aside}]}}\n  alpha:")
    assert "comes back" in run(trained.folder, f"{RESULTS}/systems/own/system.json")
    assert state(aside) == before != {}


DAMAGE = [b"", b"[]", b'{"system": 1}', b"\xff\0", b"[" * 10**5, b"s\nx\n"]


@pytest.mark.parametrize("content", DAMAGE, ids=range(len(DAMAGE)))
def test_damaged_records_give_the_same_numbers(folder, content):
    files = [*folder.glob(".snakemake/checksums/*"), folder / RESULTS / ".made/owner"]
    files += [
        *folder.glob(f"{RESULTS}/translations/alpha/.made/*"),
        folder / RESULTS / "scores.tsv",
    ]
    for file in [*files, *folder.glob(f"{RESULTS}/benchmarks/**/*.tsv")]:
        save(file, content)
    run(folder, f"{RESULTS}/scores.tsv")
    assert alpha(folder) == 81.7


@pytest.mark.parametrize("name", ["work/origin.json", "sources/pa/posts.a.seen.json"])
@pytest.mark.parametrize("content", DAMAGE[:3], ids=range(3))
def test_a_damaged_record_that_cannot_be_made_again_is_named(folder, name, content):
    edit(folder / "experiment.yaml", "{path: posts.a}", "{url: 'http://localhost/posts.a'}")
    save(folder / RESULTS / name, content)
    assert f"{name} is damaged" in run(folder, *SETTINGS, "mirror=.", fails=True)
