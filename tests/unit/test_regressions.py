"""The check that lets `compare` fail in CI."""

from functools import cache

import pytest

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import noisymt as command
from noisymt import InputError
from noisymt.evaluation.regressions import LESS_ROBUST, WORSE, Check, checked

SOURCE, REFERENCE = sentences(100)
# The shares of lines with a mistake, from the noisy source and from the clean one.
SHARES = {"old": (0.3, 0.2), "same": (0.3, 0.2), "weak": (0.9, 0.8), "fragile": (0.95, 0.1)}
NOISY, CLEAN = (
    {s: damaged(REFERENCE, SHARES[s][side], seed) for seed, s in enumerate(SHARES)}
    for side in (0, 1)
)


@cache
def results(*systems, name="posts", lines=100, clean=True):
    noisy, cleaned = ({s: side[s][:lines] for s in systems or SHARES} for side in (NOISY, CLEAN))
    texts = {"source": SOURCE[:lines], "references": [REFERENCE[:lines]], "language": "en"}
    return noisymt.compare(noisy, clean_outputs=cleaned if clean else None, name=name, **texts)


@pytest.mark.parametrize(
    ("system", "way", "has_failed"),
    [
        ("same", WORSE, False),
        ("same", LESS_ROBUST, False),
        ("weak", WORSE, True),
        ("weak", LESS_ROBUST, False),
        ("fragile", LESS_ROBUST, True),
    ],
)
def test_only_a_significant_loss_fails(system, way, has_failed):
    assert checked([results()], Check("old", [way], [system])).has_failed == has_failed


def test_a_drop_is_told_with_both_of_its_scores():
    drops = results().drops("bleu")
    own, old = (f"{drops[s].clean:.1f} to {drops[s].noisy:.1f}" for s in ("fragile", "old"))
    assert checked([results()], Check("old", [LESS_ROBUST])).sentence.startswith(
        "On posts, fragile is significantly less robust than old: "
        f"noise takes its BLEU from {own}, against {old} (p = "
    )


def test_a_better_system_passes():
    assert checked([results()], Check("weak", candidates=["old"])) == (
        False,
        "old is not significantly worse than weak.",
    )


def test_a_metric_of_errors_fails_when_it_is_higher():
    texts = {"source": SOURCE, "references": [REFERENCE], "language": "en"}
    found = noisymt.compare(NOISY, metrics=["ter"], **texts)
    weak, old = (found.score(system, "ter").value for system in ("weak", "old"))
    sentence = checked([found], Check("old", candidates=["weak"], metric="ter")).sentence
    assert f"worse than old: its TER is {weak:.1f}, against {old:.1f} (p = " in sentence
    assert not checked([found], Check("weak", candidates=["old"], metric="ter")).has_failed


def test_a_failure_does_not_hide_that_robustness_was_untested(caplog):
    check = Check("old", [WORSE, LESS_ROBUST], ["weak"])
    assert checked([results("old", "weak", clean=False)], check).has_failed
    assert "whether weak is less robust than old cannot be tested: there are no" in caplog.text


def test_a_test_that_lacks_a_system_is_passed_over_aloud(caplog):
    tests = [results("old", "same", name="one"), results("old", "weak", name="two")]
    assert checked(tests, Check("old")).sentence.startswith("On two, weak is significantly worse")
    assert not checked(tests, Check("old", candidates=["same"])).has_failed
    assert "On two, whether same is worse than old cannot be tested: same has no" in caplog.text
    with pytest.raises(InputError, match="whether weak is worse than same cannot be tested"):
        checked(tests, Check("same", candidates=["weak"]))


@pytest.mark.parametrize(
    ("given", "check", "message"),
    [
        ({"clean": False}, Check("old", [LESS_ROBUST]), "there are no clean outputs"),
        ({"lines": 5}, Check("old"), "too few lines"),
        ({"lines": 5}, Check("old", [LESS_ROBUST]), "too few lines"),
        ({}, Check("odl"), "no system 'odl' to check; did you mean 'old'"),
        ({}, Check("old", candidates=["old"]), "but itself"),
        ({}, Check("old", metric="comet"), "'comet'; choose from bleu, chrf"),
    ],
)
def test_a_check_that_cannot_be_made_does_not_pass(given, check, message):
    with pytest.raises(InputError, match=message):
        checked([results(**given)], check)


@pytest.mark.parametrize(
    ("noisy", "clean", "message"),
    [
        (NOISY["same"], [*CLEAN["same"][:70], *["Error: 429 Too Many Requests"] * 30], "broken"),
        (CLEAN["fragile"], NOISY["fragile"], "its outputs may be swapped"),
    ],
)
def test_a_drop_that_a_slip_makes_small_does_not_pass(noisy, clean, message):
    found = noisymt.compare(
        {"old": NOISY["old"], "new": noisy},
        clean_outputs={"old": CLEAN["old"], "new": clean},
        source=SOURCE,
        references=[REFERENCE],
        as_is=True,
    )
    with pytest.raises(InputError, match=message):
        checked([found], Check("old", [LESS_ROBUST]))


@pytest.mark.parametrize(
    ("options", "status", "sentence"),
    [
        ("--fail-if worse", 3, "On posts, weak is significantly worse than old: its BLEU is"),
        ("--fail-if worse --candidate same", 0, "same is not significantly worse than old."),
        ("--fail-if less-robust", 1, "noisymt: On posts, whether same is less robust than old"),
    ],
)
def test_the_command_writes_its_report_and_then_fails(tmp_path, options, status, sentence):
    files = [save_lines(tmp_path / s, NOISY[s]) for s in ("old", "same", "weak")]
    source, reference = (
        save_lines(tmp_path / "posts", SOURCE),
        save_lines(tmp_path / "r", REFERENCE),
    )
    texts = ["--source", source, "--ref", reference, "--out", tmp_path / "out"]
    said = command("compare", *files, *texts, "--baseline", "old", *options.split())
    assert said.returncode == status
    assert said.stderr.splitlines()[-1].startswith(sentence)
    assert (tmp_path / "out/report.html").exists()


def test_a_baseline_alone_is_no_check(tmp_path):
    said = command("compare", "a", "--test", "crapbank", "--out", tmp_path, "--baseline", "a")
    assert "A check needs two options" in said.stderr
