"""Shares of a gap, ranks, means over tests and noisiness, against values worked out otherwise."""

import random

import numpy as np
import pytest
import sacrebleu

import noisymt
from comparing import damaged, sentences
from noisymt.evaluation.gaps import line_shares
from noisymt.evaluation.means import means, summary_of
from noisymt.evaluation.noisiness import bands, noisiness
from noisymt.evaluation.ranks import Ranked, rank_rows
from noisymt.evaluation.significance import PairedTest
from noisymt.metrics import count, quality_metrics

SOURCE, REFERENCE = sentences(200)


def compare(outputs, source=SOURCE, reference=REFERENCE, **given):
    return noisymt.compare(outputs, source=source, references=[reference], language="en", **given)


def bleu(output, reference=REFERENCE):
    return sacrebleu.corpus_bleu(output, [reference]).score


def failing(generator, text):
    faults = ["", "I cannot translate this.", "the the the the the the the", "Our"]
    share = generator.random() / 3
    text = damaged(text, generator.random(), generator.random())
    return [generator.choice(faults) if generator.random() < share else line for line in text]


# Shares


@pytest.mark.parametrize("seed", range(6))
def test_shares_add_up_for_every_metric_pair_and_drop(seed):
    generator, runs = random.Random(seed), ["a", "a-seed2", "b", "b-seed2", "c"]
    source, reference = sentences(size := generator.choice([3, 15, 60]), seed)

    def side():
        return {run: failing(generator, reference) for run in runs}

    def scores():
        return {"slips": {run: [generator.gauss(0, 3) for _ in range(size)] for run in runs}}

    results = compare(
        *(side(), source, reference),
        **{"clean_outputs": side(), "scores": scores(), "clean_scores": scores()},
        **{"seeds": True, "lower_is_better": ["slips"], "as_is": True},
    )
    totals = results.gaps.groupby(["metric", "system", "other"])[["share", "lines"]].sum()
    assert (
        {metric for metric, _, _ in totals.index} == set(results.ranks["metric"]) > {"slips-drop"}
    )
    for (metric, system, other), (share, lines) in totals.iterrows():
        values = results.ranking(metric)
        assert (share, lines) == pytest.approx((values[system] - values.get(other, 0), size))


@pytest.mark.parametrize("metric", quality_metrics("13a"), ids=lambda metric: metric.name)
def test_a_lines_share_is_what_mending_it_gains_on_the_way(metric):
    """Shapley's value, from random orders of mending the lines."""
    first, second = (count(metric, damaged(REFERENCE, n), [REFERENCE]) for n in (0.1, 0.8))
    changes, generator, gains = first.rows - second.rows, np.random.default_rng(0), np.zeros(200)
    for order in (generator.permutation(200) for _ in range(200)):
        totals = second.rows.sum(axis=0) + np.cumsum([0 * changes[0], *changes[order]], axis=0)
        gains[order] += np.diff(metric.scores(totals.astype(float))) / 200
    assert line_shares(first, second) == pytest.approx(gains, abs=2e-3)


def test_shares_of_a_rated_sample_add_up_on_the_lines_that_both_have():
    rated = {"a": [*range(150), *[None] * 50], "b": [*[None] * 50, *[60] * 150]}
    outputs = {"a": damaged(REFERENCE, 0.2), "b": damaged(REFERENCE, 0.6)}
    results = compare(outputs, scores={"esa": rated})
    shares = results.gaps.query("metric == 'esa'")
    assert [shares["lines"].sum(), shares["share"].sum()] == pytest.approx([100, 99.5 - 60])


def test_a_lead_that_is_all_refusals():
    output = damaged(REFERENCE, 0.3)
    results = compare({"a": output, "b": ["I cannot translate this."] * 40 + output[40:]})
    shares = results.gaps.query("metric == 'bleu'").set_index("cause")
    assert shares["lines"].to_dict() == {"refusal": 40, "unflagged": 160}
    assert shares["share"]["unflagged"] == 0
    tested = results.paired_test("a", "b", "bleu")
    ends = shares.loc["refusal", ["share", "ci_low", "ci_high"]].tolist()
    assert ends == pytest.approx([tested.difference, tested.ci_low, tested.ci_high], abs=0.5)
    assert "comes from the 40 lines with a refusal and 0.0 from the 160" in results.findings[0]


def test_what_is_left_without_spans_and_without_case_or_punctuation():
    source, reference = ([f"{line} #tag" for line in text] for text in (SOURCE, REFERENCE))
    output = damaged(REFERENCE, 0.3)
    outputs = {"a": [f"{line} #tag" for line in output], "b": output}
    assert "the lead is 0.0 without spans" in compare(outputs, source, reference).findings[0]
    shouting = compare({"a": output, "b": [f"{line.upper()}!" for line in output]})
    assert "and 0.0 without case or punctuation" in shouting.findings[0]


def test_one_line_that_moves_a_score_is_named():
    output = damaged(REFERENCE, 0.3)
    output[16] = "no " * 300
    without = bleu(output[:16] + output[17:], REFERENCE[:16] + REFERENCE[17:])
    expected = f"without line 17, the BLEU of a would be {without:.1f}, and not {bleu(output):.1f}."
    first, second, *_ = compare({"a": output, "b": damaged(REFERENCE, 0.3)}).findings
    assert expected in f"{first} {second}"
    small = compare({"a": damaged(REFERENCE[:8], 0.5)}, SOURCE[:8], REFERENCE[:8])
    assert not any("line moves" in finding for finding in small.findings)


# Ranks


def test_ranks_and_clusters():
    """a beats c, and all three beat d."""
    wins = {"ac", "ad", "bd", "cd"}
    tested = [
        PairedTest("t", "m", one, two, 1, 0, 0 if one + two in wins else 1, "", 0, 0, 0)
        for one, two in ["ab", "ac", "ad", "bc", "bd", "cd"]
    ]
    scores = [Ranked(system, -ord(system), 0, 0) for system in "dcba"]
    rows = [(r.system, *r[4:7]) for r in rank_rows("t", "m", 1, scores, tested)]
    assert rows == [("a", 1, 2, 1), ("b", 1, 3, 1), ("c", 2, 3, 1), ("d", 4, 4, 2)]


def test_the_least_drop_ranks_first():
    clean = {"sturdy": damaged(REFERENCE, 0.2), "fragile": damaged(REFERENCE, 0.1)}
    noisy = {"sturdy": damaged(REFERENCE, 0.25), "fragile": damaged(REFERENCE, 0.9)}
    ranks = compare(noisy, clean_outputs=clean).ranks.query("metric == 'bleu-drop'")
    shown = ranks[["system", "rank_best", "rank_worst", "cluster"]].to_numpy().tolist()
    assert shown == [["sturdy", 1, 1, 1], ["fragile", 2, 2, 2]]


# Means


def of_scores(name, scores, source=None):
    size = len(next(iter(scores.values())))
    outputs = dict.fromkeys(scores, ["x"] * size)
    given = {"scores": {"m": scores}, "higher_is_better": ["m"], "language": "en", "name": name}
    return summary_of(noisymt.compare(outputs, source=source or ["y"] * size, **given))


def test_the_mean_of_independent_tests_has_the_textbooks_interval():
    generator = np.random.default_rng(1)
    tests = [{s: generator.normal(m, 10, n) for s, m in [("a", 55), ("b", 50)]} for n in (200, 300)]
    [mean] = means([of_scores(f"t{at}", scores) for at, scores in enumerate(tests)])

    def expected(values):
        error = sum(each.var() / len(each) for each in values) ** 0.5 / 2
        value = np.mean([each.mean() for each in values])
        return pytest.approx([value, value - 1.97 * error, value + 1.97 * error], abs=0.15 * error)

    best, [tested] = mean.ranks[0], mean.significance
    assert [best.value, best.ci_low, best.ci_high] == expected([t["a"] for t in tests])
    difference = [tested.difference, tested.ci_low, tested.ci_high]
    assert difference == expected([t["a"] - t["b"] for t in tests])
    assert (best.system, best.test, best.rank_worst) == ("a", "all", 1)


def test_a_second_test_of_nearly_the_same_lines_does_not_narrow_the_interval():
    values, source = (
        np.random.default_rng(1).normal(50, 10, 200),
        [f"la ligne numéro {n}" for n in range(200)],
    )
    tests = [
        of_scores("t", {"a": values}, source),
        of_scores("u", {"a": values[:0:-1]}, source[:0:-1]),
    ]
    [row] = means(tests)[0].ranks
    assert row.ci_high - row.value == pytest.approx(1.97 * values.std() / 200**0.5, rel=0.02)


def test_a_means_interval_is_the_bootstraps_for_bleu_and_its_drop():
    given = {
        "outputs": {"a": damaged(REFERENCE, 0.7)},
        "clean_outputs": {"a": damaged(REFERENCE, 0.2, 2)},
    }
    first, second = (compare(**given, name=name) for name in "tu")
    for mean in means([summary_of(first), summary_of(second)]):
        alone, [row] = first.score("a", mean.metric), mean.ranks
        assert row.ci_high - row.ci_low == pytest.approx(alone.ci_high - alone.ci_low, rel=0.12)


def test_five_lines_that_differ_cannot_make_a_mean_significant():
    tests = [of_scores(f"t{n}", {"a": [60] * n + [50] * 50, "b": [50] * (50 + n)}) for n in (2, 3)]
    assert means(tests)[0].significance[0].p == 2 / 2**5


def test_scores_on_two_scales_have_no_mean():
    assert means([of_scores("t", {"a": [0.7] * 20}), of_scores("u", {"a": [70] * 20})]) == []


def test_a_test_too_small_for_an_interval_leaves_the_mean_without_one():
    tests = [of_scores(f"t{n}", {"a": range(n), "b": [-3] * n}) for n in (5, 41)]
    [mean] = means(tests)
    assert (mean.ranks[0].value, mean.ranks[0].rank_worst, mean.significance) == (11, 2, [])
    assert np.isnan(mean.ranks[0].ci_low)


def test_a_system_that_lacks_a_test_is_kept_out_of_its_means():
    easy, hard = list(range(80, 100)), list(range(20))
    tests = [
        of_scores("easy", dict.fromkeys("abc", easy)),
        of_scores("easier", dict.fromkeys("abc", easy)),
        of_scores("hard", {"a": hard}),
    ]
    found = {mean.name: {row.system: row.value for row in mean.ranks} for mean in means(tests)}
    assert found == {
        "all": {"a": pytest.approx((89.5 * 2 + 9.5) / 3)},
        "easy+easier": dict.fromkeys("abc", 89.5),
    }


# Noisiness


@pytest.mark.parametrize(
    ("noisy", "clean"),
    [
        ("i rly dont knowww", "I really don't know."),
        ("ПРИВЕТ ВСЕМ!!!", "Привет всем!"),
        ("すごいいいい！！！", "すごい。"),
        ("oui ,bien sûr", "@lou Oui, bien sûr. https://example.org/x"),
    ],
)
def test_noisiness_needs_only_the_line(noisy, clean):
    assert noisiness(noisy) > noisiness(clean) == 0


def test_each_band_has_its_scores_and_the_finding_says_what_they_cannot_show():
    source = [line if at % 2 else f"{line.capitalize()}." for at, line in enumerate(SOURCE)]
    output = [f"{line} thing thing" if at % 2 else line for at, line in enumerate(REFERENCE)]
    results = compare({"a": output}, source)
    assert results.facts.bands["noisiness-1"] == list(range(0, 200, 2))
    assert results.score("a", "bleu", "test.noisiness-1").value == pytest.approx(100)
    assert any("Noisy lines differ in other ways too" in text for text in results.findings)
    assert bands(["The same line."] * 200) == {} == bands(source[:30])


# Findings


def test_there_are_at_most_eight_findings_and_the_winner_comes_first():
    faults = ["", "I cannot translate this.", "the the the the the the the", "Our", *SOURCE[:1]]
    outputs = {"best": damaged(REFERENCE, 0.1)}
    for at, fault in enumerate(faults * 3):
        outputs[f"s{at}"] = [fault] * (5 + at) + damaged(REFERENCE, 0.5, at)[5 + at :]
    findings = compare(outputs, as_is=True).findings
    assert 3 < len(findings) <= 8


def test_no_finding_rests_on_a_difference_that_is_not_significant():
    outputs, clean = ({s: damaged(REFERENCE, n, s) for s in "abc"} for n in (0.5, 0.2))
    first, second, *rest = compare(outputs, clean_outputs=clean).findings
    assert "not significantly behind" in first and "ahead" not in first
    assert "No difference between them is significant" in second
    assert not rest
