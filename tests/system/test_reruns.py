"""What the real DAG does again, and what it leaves alone."""

import os
import random
import re
import shutil
import signal
import time

import pytest
from filelock import FileLock

from helpers import Checkout, holds, lines, save, scores_in

REPORT = {"collect_scores": 1, "report_figures": 1, "report_page": 1, "report_table": 25}


def test_a_second_run_does_nothing(demo):
    assert "Nothing to be done" in demo.snakemake()


def test_a_move_a_comment_the_cores_and_the_device_rerun_nothing(moved_demo):
    moved_demo.edit_demo("\ncorpora:", "\n# A comment\ncorpora:")
    assert moved_demo.jobs("--cores", "1", "--config", "device=cpu") == {}


def test_a_changed_beam_only_decodes_and_scores_again(moved_demo):
    moved_demo.edit_demo("kind: seq2seq", "kind: seq2seq\n    decoding: {beam: 1}")
    again = {"package_system": 1, "decode": 3, "run_analysis": 5}
    assert moved_demo.jobs() == again | REPORT
    assert '"beam": 1' in (moved_demo.demo / "systems/seq2seq/system.json").read_text()


def test_an_option_against_noise_trains_nothing(moved_demo):
    moved_demo.edit_demo("kind: seq2seq", "kind: seq2seq\n    decoding: {repair: true}")
    planned = moved_demo.jobs("--dry-run")
    assert (planned["train_neural"], planned["learn_lexicon"], planned["decode"]) == (0, 1, 3)


def test_a_new_test_set_trains_nothing_and_its_overlap_is_shown(moved_demo):
    leaky = "  leaky: {concat: [train], sample: {rows: 20}}\ntests:\n  leaky: {}"
    moved_demo.edit_demo("\ntests:", leaky)
    moved_demo.edit_demo("\ntargets:", "\ntargets:\n  one: {systems: [pbsmt], tables: [bleu]}")
    new = {"build_corpus": 1, "copy_source": 1, "write_denoised": 3, "find_overlap": 8}
    each = {"decode": 13, "run_analysis": 15}
    assert moved_demo.jobs("--dry-run") == new | each | REPORT
    moved_demo.snakemake("one")
    assert scores_in(moved_demo.demo / "targets/one")["pbsmt", "leaky", "overlap"] == 20
    rows = [row.split("\t") for row in lines(moved_demo.demo / "targets/one/tables/bleu.tsv")]
    note = rows[0].index(f"{rows[0][2]} note")
    assert "†" in rows[1][note]
    assert [row[0] for row in rows if row[note] == "not run"] == ["seq2seq", "transformer"]


def test_more_seeds_train_only_the_new_ones_and_show_their_spread(moved_demo):
    moved_demo.edit_demo("\nsources:", "\nseeds: 2\nsources:")
    moved_demo.edit_demo("\ntargets:", "\ntargets:\n  one: {systems: [seq2seq], tables: [bleu]}")
    assert moved_demo.jobs("--dry-run")["train_neural"] == 11
    assert moved_demo.jobs("one")["train_neural"] == 1
    scores = scores_in(moved_demo.demo / "targets/one")
    a, b = (scores[system, "noisy", "bleu"] for system in ("seq2seq", "seq2seq-seed2"))
    assert a != b
    rows = [row.split("\t") for row in lines(moved_demo.demo / "targets/one/tables/bleu.tsv")]
    cells, heading = dict(zip(rows[0], rows[2], strict=True)), rows[0][3]
    assert cells[heading] == f"{(a + b) / 2:.1f}" and cells[f"{heading} low"]
    assert cells[f"{heading} sd"] == f"{abs(a - b) / 2**0.5:.1f}"


def test_a_deleted_table_rebuilds_alone(demo, moved_demo):
    (moved_demo.demo / "tables/bleu.md").unlink()
    assert moved_demo.jobs() == {"report_table": 1}
    assert lines(moved_demo.demo / "tables/bleu.md") == lines(demo.demo / "tables/bleu.md")


def test_a_changed_rate_trains_that_system_only(moved_demo):
    moved_demo.edit_demo("kind: seq2seq", "kind: seq2seq\n    training: {rate: 0.005}")
    planned = moved_demo.jobs("--dry-run")
    assert (planned["train_neural"], planned["decode"], planned["train_aligner"]) == (1, 3, 0)


def test_the_same_seed_builds_the_same_phrase_based_system(demo, moved_demo):
    for part in ("corpora", "vocabularies", "work/systems/pbsmt", "systems/pbsmt"):
        shutil.rmtree(moved_demo.demo / part)
    moved_demo.snakemake("results/demo/systems/pbsmt/system.json")
    files = list((demo.demo / "systems/pbsmt").rglob("[!.]*.*"))
    assert len(files) > 20
    for file in files:
        assert file.read_bytes() == (moved_demo.demo / file.relative_to(demo.demo)).read_bytes()


def test_a_lost_shard_is_the_only_one_written_again(moved_demo):
    shutil.rmtree(moved_demo.demo / "corpora/route-1")
    (moved_demo.demo / "work/fill/route-1/2.txt").unlink()
    planned = moved_demo.jobs("results/demo/corpora/route-1", "--dry-run")
    assert planned == {"fill_shard": 1, "build_corpus": 1}


def test_a_retrained_parent_retrains_its_children(moved_demo):
    moved_demo.edit_demo("column: clean}", "column: clean, max_pieces: 60}")
    assert moved_demo.jobs("--dry-run")["train_neural"] == 3


def test_a_failed_system_is_reported_as_failed_and_not_with_its_old_score(moved_demo):
    moved_demo.edit_demo("vocabularies:\n", "vocabularies:\n  huge: {corpus: dev, size: 99999}\n")
    moved_demo.edit_demo("bpe\n    tuning", "huge\n    tuning")
    output = moved_demo.snakemake(fails=True)
    assert "vocabularies.huge.size" in output
    assert "Traceback" not in output
    scored = {system for system, _, _ in scores_in(moved_demo.demo / "partial")}
    assert "pbsmt" not in scored
    assert scored > {"seq2seq", "multitask", "copy-source"}
    assert "failed or not run" in (moved_demo.demo / "partial/report.html").read_text()
    assert not any((moved_demo.demo / f).exists() for f in ("report.html", "tables/bleu.md"))


def test_a_mistake_stops_the_run_before_any_job(tmp_path):
    checkout = Checkout.create(tmp_path)
    checkout.edit_demo("kind: seq2seq", "kind: seq2seq\n    training: {warm_up: 9}")
    output = checkout.snakemake(fails=True)
    assert "systems.seq2seq.training.warm_up: unknown key; did you mean 'warmup'?" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("target", "trained"),
    [
        ("large", (1, 2, 0)),
        ("robustness", (1, 5, 1)),  # The robust systems share their phrase table.
        ("rosales2019", (4, 8, 0)),
        ("zhou2019", (0, 6, 0)),
    ],
)
def test_a_named_target_plans_its_own_systems(tmp_path, target, trained):
    planned = Checkout.create(tmp_path).jobs(target, "--dry-run", "--config", "experiment=laptop")
    assert (planned["train_thot"], planned["train_neural"], planned["learn_phrases"]) == trained


def test_a_dry_run_for_a_gpu_shows_the_gpu_and_mixed_precision(tmp_path):
    plan = Checkout.create(tmp_path).snakemake("--dry-run", "-p", "--config", "device=gpu")
    jobs = plan.split("\nrule ")
    for kind in ("seq2seq", "transformer", "multitask"):
        [job] = [j for j in jobs if j.startswith("train_neural") and f"system={kind}\n" in j]
        assert re.search("resources: .*gpu=1, .*precision=mixed,", job)
        assert "--device gpu --precision mixed " in job
    fills = [job for job in jobs if "systems.jobs:fill_shard " in job]
    assert {"gpu=1," in job and "--device gpu " in job for job in fills} == {True}
    assert {"gpu=1" in job for job in jobs if "system=pbsmt" in job} == {False}


def test_a_second_run_is_refused_while_one_is_working(moved_demo):
    (moved_demo.demo / "report.html").unlink()
    with FileLock(moved_demo.demo / "work/lock"):
        assert "another run is working" in moved_demo.snakemake(fails=True)


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_killed_training_carries_on_unless_its_revision_has_risen(tmp_path, upgraded):
    checkout = Checkout.create(tmp_path)
    checkout.edit_demo("rows: 4000", "rows: 400")
    briefly = "training: {updates: 60, validate_every: 10}"
    checkout.edit_demo("kind: transformer", f"kind: transformer\n    {briefly}")
    target = "results/demo/systems/transformer/model"
    with checkout.start(target) as run:
        while run.poll() is None and not holds(checkout.demo, "checkpoint_last.pt"):
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGKILL)
    if upgraded:
        checkout.raise_revision("neural")
    assert ("Resuming from update" in checkout.snakemake(target)) != upgraded
    assert any(tmp_path.glob("results/demo.set-aside/**/checkpoint_last.pt")) == upgraded
    assert (tmp_path / target / "weights.pt").exists()


def test_a_system_that_was_retrained_and_packaged_earlier_is_decoded_again(moved_demo):
    moved_demo.edit_demo("rounds: 3", "rounds: 0")
    moved_demo.snakemake("results/demo/systems/pbsmt/system.json")
    assert moved_demo.jobs("--dry-run")["decode"] == 6  # Three are of `robust`.


def test_results_are_judged_without_snakemakes_records_or_the_files_times(demo, tmp_path):
    moved = Checkout.create(tmp_path / "checkout")
    shutil.copytree(demo.demo, tmp_path / "elsewhere/demo", copy_function=shutil.copy)
    generator = random.Random(1)
    for file in tmp_path.rglob("*"):
        os.utime(file, (moment := generator.uniform(0, 4e9), moment))
    assert moved.jobs("--config", f"results={tmp_path}/elsewhere") == {}
    moved.edit_demo("updates: 600", "updates: 500")
    assert moved.jobs("--dry-run", "--config", f"results={tmp_path}/elsewhere")["train_neural"] > 0


def test_deleted_intermediate_files_retrain_nothing(moved_demo):
    for part in ("work", "corpora", "vocabularies"):
        shutil.rmtree(moved_demo.demo / part)
    assert moved_demo.jobs() == {}
    (moved_demo.demo / "report.html").unlink()
    planned = moved_demo.jobs("--dry-run")
    assert planned["build_corpus"] > 0
    assert planned["train_thot"] == planned["train_aligner"] == planned["train_neural"] == 0


def test_a_comment_in_the_training_code_only_scores_again(moved_demo):
    file = moved_demo.root / "workflow/noisymt/systems/neural/train.py"
    file.write_text(f"# A comment\n{file.read_text()}")
    assert moved_demo.jobs("--dry-run").keys() == {*REPORT, "run_analysis", "copy_source"}


def test_the_slang_file_trains_only_the_systems_that_are_augmented(moved_demo):
    file = moved_demo.root / "resources/slang/french.yaml"
    file.write_text(f"# A comment\n{file.read_text()}")
    planned = moved_demo.jobs("--dry-run")
    assert (planned["learn_lexicon"], planned["write_noised"]) == (2, 1)
    assert (planned["train_neural"], planned["train_thot"]) == (1, 0)


def test_a_users_own_files_are_read_again_when_they_are_swapped(tmp_path):
    checkout = Checkout.create(tmp_path / "checkout")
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
        checkout.snakemake("--config", f"experiment={path}", f"results={tmp_path}/out")
        assert lines(tmp_path / "out/mine/translations/copy-source/test.txt") == order[:1]
    assert "BLEU on {dev}" in (tmp_path / "out/mine/report.html").read_text()
