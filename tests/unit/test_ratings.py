"""Imported scores that cover a sample of the lines and some of the systems."""

import math
from statistics import fmean

import numpy as np
import pandas as pd
import pytest

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import save
from noisymt import InputError
from noisymt.report.comparison.tables import drops, summary

SOURCE, REFERENCE = sentences(120)
OUTPUTS = {name: damaged(REFERENCE, 0.3, seed) for seed, name in enumerate(["a", "b", "third"])}
CLEAN = {name: damaged(REFERENCE, 0.1, seed) for seed, name in enumerate(OUTPUTS)}
A, B, C, D = np.random.default_rng(1).normal([70, 60, 80, 78], 10, (120, 4)).T.tolist()
DOCUMENTS = [str(at // 4) for at in range(120)]
LABELS = ["typo" if at % 3 else "" for at in range(120)]


def only(values, lines):
    return [value if at in lines else None for at, value in enumerate(values)]


def compare(scores, clean=None, outputs=OUTPUTS, **given):
    given = {"source": SOURCE, "references": [REFERENCE], "language": "en"} | given
    clean_scores = clean and {"esa": clean}
    return noisymt.compare(outputs, scores={"esa": scores}, clean_scores=clean_scores, **given)


def alone(lines, **given):
    """As if the test had these lines and no others."""

    def cut(text):
        return [text[at] for at in lines]

    return compare(
        {"a": cut(A), "b": cut(B)},
        {"a": cut(C), "b": cut(D)},
        {name: cut(OUTPUTS[name]) for name in "ab"},
        source=cut(SOURCE),
        references=[cut(REFERENCE)],
        **{key: cut(text) for key, text in given.items()},
    )


@pytest.mark.parametrize("given", [{}, {"documents": DOCUMENTS}])
def test_a_score_and_a_difference_are_those_of_a_test_of_their_lines(given):
    results = compare({"a": only(A, range(90)), "b": only(B, range(30, 120))}, **given)
    row, expected = results.score("a", "esa"), alone(range(90), **given).score("a", "esa")
    assert row.value == pytest.approx(fmean(A[:90]))
    assert (row.ci_low, row.ci_high) == pytest.approx((expected.ci_low, expected.ci_high))
    assert "|lines:90" in row.signature
    assert "unreferenced" not in row.signature
    tested = results.paired_test("a", "b", "esa")
    assert tested.difference == pytest.approx(fmean(A[30:90]) - fmean(B[30:90]))
    assert tested == pytest.approx(alone(range(30, 90), **given).paired_test("a", "b", "esa"))
    assert results.score("third", "esa") is None
    assert "|lines:" not in results.signature("bleu")


def test_a_drop_and_its_labels_rest_on_the_lines_that_have_both_sides():
    noisy, clean = {"a": only(A, range(90)), "b": B}, {"a": only(C, range(30, 120)), "b": D}
    results, expected = compare(noisy, clean, labels=LABELS), alone(range(30, 90), labels=LABELS)
    drop = results.drops("esa")["a"]
    assert (drop.clean, drop.noisy, drop.lines) == pytest.approx(
        (fmean(C[30:90]), fmean(A[30:90]), 60)
    )
    ours, theirs = (
        r.robustness.query("system == 'a' and metric == 'esa'") for r in (results, expected)
    )
    pd.testing.assert_frame_equal(ours.reset_index(drop=True), theirs.reset_index(drop=True))
    assert ours["cost"].notna().any()
    assert "|lines:60" in results.score("a", "esa-drop").signature
    assert "|lines:60" in drops(results).notes[-1]
    pair = "a", "b", "esa-drop"
    assert results.paired_test(*pair) == pytest.approx(expected.paired_test(*pair))


@pytest.mark.parametrize(("lines", "given"), [(9, {}), (36, {"documents": DOCUMENTS})])
def test_too_few_rated_lines_or_documents_give_no_interval_and_no_tie(lines, given):
    rated = {"a": only(A, range(lines)), "b": only(A[::-1], range(lines))}
    results = compare(rated, **given)
    assert math.isnan(results.score("a", "esa").ci_low)
    assert math.isnan(results.paired_test("a", "b", "esa").ci_low)
    assert results.leaders("esa") == []
    assert not math.isnan(results.score("a", "bleu").ci_low)


def test_samples_that_share_no_line_are_not_compared():
    first, second = range(60), range(60, 120)
    results = compare({"a": only(A, first), "b": only(B, second)}, {"a": only(C, second)})
    assert results.paired_test("a", "b", "esa") is None
    assert results.leaders("esa") == []
    assert results.drops("esa") == {}
    assert results.score("a", "esa-drop") is None


def test_a_system_that_was_rated_on_easier_lines_does_not_win():
    easy_then_hard = [95.0] * 60 + [value - 30 for value in B[60:]]
    results = compare({"a": easy_then_hard, "b": only([v - 20 for v in B], range(60, 120))})
    assert list(results.ranking("esa")) == ["a", "b"]
    assert results.leaders("esa") == []
    ranks = [results.rank(system, "esa") for system in "ab"]
    assert [(rank.rank_best, rank.rank_worst) for rank in ranks] == [(2, 2), (1, 1)]


def test_a_rating_of_0_is_a_rating():
    assert compare({"a": only([0, 90] * 60, range(20))}).score("a", "esa").value == 45


@pytest.mark.parametrize("blank", ["", "None", "NaN", "nan"])
def test_a_file_may_leave_lines_out_even_its_last(tmp_path, blank):
    save_lines(tmp_path / "a.txt", [blank, *A[1:50], *[blank] * 70, ""])
    assert compare(tmp_path).score("a", "esa").value == pytest.approx(fmean(A[1:50]))


def test_a_data_frame_may_have_gaps():
    frame = pd.DataFrame({"a": only(A, range(50)), "b": only(B, range(50))})
    results = compare(frame.astype({"b": "Float64"}))
    assert results.ranking("esa") == pytest.approx({"a": fmean(A[:50]), "b": fmean(B[:50])})


def test_mt_metrics_evals_file_names_the_systems_that_it_leaves_out(tmp_path, caplog):
    rated = {"a": only(A, range(50)), "b": [None] * 120, "refA": C}
    file = save_lines(tmp_path / "seg.score", [f"{s}\t{v}" for s in rated for v in rated[s]])
    assert compare(file).ranking("esa") == pytest.approx({"a": fmean(A[:50])})
    assert "no esa score for b, third, which that metric leaves out. Those for refA" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": A, "Third": B}, "no esa score for third, but there is for Third; rename"),
        ({"other": A}, "no esa score for any system"),
        ({"a": ["None"] * 120}, r"a\.txt: no line has any esa score"),
        ({"a": A[:50]}, "has 50 lines; they must match"),
        ({"a": A, "b": []}, "has 0 lines"),
        ({"a": ["inf", *A[1:]]}, "line 1: 'inf' is not a number"),
    ],
)
def test_a_slip_is_refused(tmp_path, files, message):
    for name, values in files.items():
        save(tmp_path / f"{name}.txt", "".join(f"{value}\n" for value in values))
    with pytest.raises(InputError, match=message):
        compare(tmp_path)


@pytest.mark.parametrize("second", [{}, {"m-seed2": only(B, range(60))}])
def test_seeds_need_the_same_lines(second):
    outputs = {"m-seed1": OUTPUTS["a"], "m-seed2": OUTPUTS["b"], "z": OUTPUTS["third"]}
    with pytest.raises(InputError, match="m-seed1 and m-seed2 are not scored on the same lines"):
        compare({"m-seed1": A, **second}, outputs=outputs, seeds=True, as_is=True)


def test_a_report_can_rest_on_ratings_alone(tmp_path):
    noisy = {"a": only(A, range(60)), "b": only(B, range(55, 120))}
    clean = {"a": C, "b": only(D, range(100, 120))}
    results = compare(noisy, clean, references=[], labels=LABELS, out=tmp_path / "report")
    assert not any("significantly" in finding for finding in results.findings)
    assert [str(cell) for cell in summary(results).rows[-1][:4]] == ["third", "–", "–", "–"]
    assert "on the lines that both have" in (tmp_path / "report/report.html").read_text()
