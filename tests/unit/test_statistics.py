"""Intervals and tests with documents and with seeds, and what a label costs."""

import math
import random
from statistics import fmean

import numpy as np
import pytest
import sacrebleu
import statsmodels.api as sm
from scipy import stats

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import save
from noisymt.evaluation import significance
from noisymt.evaluation.counts import CLEAN, Counts, Key
from noisymt.evaluation.label_effects import label_effects
from noisymt.evaluation.line_scores import LineMean
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.significance import paired_tests, score
from noisymt.evaluation.test_set import LineScores
from noisymt.experiment.load import find_experiment, load_experiment

MEAN = LineMean("mean", LineScores({}, {}))
A, B = Key("a", "mean"), Key("b", "mean")
SOURCE, REFERENCE = sentences(120)


def counts_of(values, documents=None):
    """`values` has a number for each seed and line, by key."""
    statistics = {
        key: [MEAN.of(np.array(run, float)) for run in runs] for key, runs in values.items()
    }
    lines = len(statistics[next(iter(values))][0].rows)
    return Counts(statistics, Documents(range(lines) if documents is None else documents))


def paired(counts, **keys):
    family = significance.TestFamily("claim", "test", "mean", [("a", "b")])
    [row] = paired_tests(counts, [family], **keys)
    return row


def margin(counts, key=A):
    _, _, low, high = score(counts, key)
    return (high - low) / 2


def compared(outputs, **keys):
    return noisymt.compare(outputs, source=SOURCE, references=[REFERENCE], language="en", **keys)


# Documents


def test_copies_of_a_line_in_one_document_count_as_that_line_alone():
    one, other = np.random.default_rng(1).normal(size=(2, 40))
    documents = np.repeat(range(40), 5)
    repeated = {A: [np.repeat(one, 5)], B: [np.repeat(other + 0.3, 5)]}
    expected = stats.t.ppf(0.975, 39) * stats.sem(one)
    assert margin(counts_of(repeated, documents)) == pytest.approx(expected, rel=0.04)
    assert margin(counts_of(repeated)) < expected / 2
    assert (
        paired(counts_of(repeated, documents)).p
        == paired(counts_of({A: [one], B: [other + 0.3]})).p
    )


def test_the_lines_of_a_document_need_not_be_together():
    values, order = np.random.default_rng(1).normal(size=60), np.arange(60).reshape(20, 3).T.ravel()
    documents = np.repeat(range(20), 3)
    together, apart = (counts_of({A: [values[at]]}, documents[at]) for at in (np.arange(60), order))
    assert margin(together) == pytest.approx(margin(apart))


def test_a_document_for_each_line_gives_sacrebleus_interval():
    output = damaged(REFERENCE, 0.4)
    ours = noisymt.score(output, REFERENCE, documents=range(120))["bleu"]
    theirs = sacrebleu.BLEU().corpus_score(output, [REFERENCE], n_bootstrap=1000)
    assert (ours.low, ours.high) == pytest.approx(
        [theirs._mean - theirs._ci, theirs._mean + theirs._ci]
    )
    assert "documents" not in ours.signature


@pytest.mark.parametrize(
    ("size", "documents"),
    [(3, None), (120, [at // 20 for at in range(120)]), (120, [0] * 105 + [*range(1, 16)])],
)
def test_too_few_lines_or_documents_get_no_interval_from_either_function(size, documents):
    output, reference = damaged(REFERENCE, 0.5)[:size], REFERENCE[:size]
    assert noisymt.score(output, reference, documents=documents)["bleu"].low is None
    scores = noisymt.compare(
        {"a": output}, source=SOURCE[:size], references=[reference], documents=documents
    ).scores
    assert scores["ci_low"].isna().all()


def test_with_four_documents_the_worst_is_not_shown_as_level_and_a_warning_says_why(caplog):
    outputs = {"a": damaged(REFERENCE, 0.1), "b": damaged(REFERENCE, 1)}
    assert compared(outputs, documents=[at // 30 for at in range(120)]).leaders("bleu") == []
    assert "The 4 documents are too few" in caplog.text


def test_a_single_document_is_resampled_by_line():
    output = damaged(REFERENCE, 0.4)
    assert noisymt.score(output, REFERENCE, documents=["a"] * 120) == noisymt.score(
        output, REFERENCE
    )


def test_wmts_xml_brings_its_documents(tmp_path):
    def document(start):
        sides = (
            "".join(f'<seg id="{at}">{text[at]}</seg>' for at in range(start, start + 4))
            for text in (SOURCE, REFERENCE)
        )
        return '<doc id="d{}"><src><p>{}</p></src><ref translator="A"><p>{}</p></ref></doc>'.format(
            start, *sides
        )

    file = save(
        tmp_path / "t.xml", f"<dataset>{''.join(map(document, range(0, 120, 4)))}</dataset>"
    )
    outputs = {"a": damaged(REFERENCE, 0.4)}
    ours = noisymt.compare(outputs, source=file, references=file, name="test", language="en")
    assert ours.scores.equals(compared(outputs, documents=[at // 4 for at in range(120)]).scores)
    assert ours.counts.documents.count == 30


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a", "b"], "has 120 lines but .*documents.txt has 2 lines"),
        (["a", ""] * 60, "documents.txt: line 2 has no document"),
        ([" "] * 120, "documents.txt: every line is blank"),
    ],
)
def test_documents_that_do_not_fit_are_refused(tmp_path, names, message):
    with pytest.raises(noisymt.InputError, match=message):
        compared({"a": REFERENCE}, documents=save_lines(tmp_path / "documents.txt", names))


def test_rocs_mt_is_resampled_by_post(shared):
    """The expected values are from sacreBLEU's statistics and other resamples."""
    expected = {
        "GPT4-5shot": (1.26, 4.9, 6.7),
        "NLLB_Greedy": (1.29, 7.1, 8.9),
        "ONLINE-W": (1.78, 17.3, 20.5),
    }
    folder = shared / "outputs/rocs-en-de"
    outputs = [file for name in expected for file in folder.glob(f"noisy/{name}.*")]
    results = noisymt.compare(
        outputs, test="rocs-mt-en-de", clean_outputs=folder / "clean", mirror=shared / "mirror"
    )
    assert results.counts.documents.count == 452
    for system, values in expected.items():
        row, drop = results.score(system, "bleu"), results.drops("bleu")[system]
        ours = (row.ci_high - row.ci_low) / 2, drop.ci_low, drop.ci_high
        assert ours == pytest.approx(values, abs=0.1)


# Seeds


def seeded(random, seeds, spread, mean=0.0, lines=100):
    return mean + spread * random.normal(size=(seeds, 1)) + random.normal(size=(seeds, lines))


def test_where_only_seeds_vary_the_interval_and_the_test_are_students():
    one, other = [3.0, 4.5, 5.1], [2.0, 2.2, 3.9]
    counts = counts_of({A: np.outer(one, np.ones(50)), B: np.outer(other, np.ones(50))})
    assert score(counts, A)[2:] == pytest.approx(stats.ttest_1samp(one, 0).confidence_interval())
    welch, shared = stats.ttest_ind(one, other, equal_var=False), stats.ttest_rel(one, other)
    for theirs, ours in [(welch, paired(counts)), (shared, paired(counts, origins={"b": "a"}))]:
        expected = [theirs.pvalue, *theirs.confidence_interval()]
        assert (ours.p, ours.ci_low, ours.ci_high) == pytest.approx(expected)


def test_the_order_of_unrelated_systems_seeds_changes_nothing():
    random = np.random.default_rng(1)
    one, other = seeded(random, 3, 0.3), seeded(random, 3, 0.3)
    forwards, backwards = (paired(counts_of({A: one, B: runs})) for runs in (other, other[::-1]))
    assert (forwards.p, forwards.ci_low) == pytest.approx((backwards.p, backwards.ci_low))


def test_systems_share_the_luck_of_a_seed_if_they_share_a_model_or_a_parent():
    demo = load_experiment(find_experiment("demo"))
    assert demo.origin("robust-transformer-no-repair") == "robust-transformer"
    assert demo.origin("vanilla-posts") == "vanilla"
    assert demo.origin("transformer") != demo.origin("seq2seq")


def test_seeds_that_are_all_alike_leave_the_test_samples_interval():
    values = np.random.default_rng(1).normal(size=200)
    expected = stats.t.ppf(0.975, 199) * stats.sem(values)
    assert margin(counts_of({A: [values] * 3})) == pytest.approx(expected, rel=0.05)


def test_a_drop_varies_with_the_seeds():
    noisy = np.outer([1.0, 2.0, 6.0], np.ones(50))
    counts = counts_of({A: noisy, A.ending(CLEAN): np.full((3, 50), 10)})
    expected = stats.ttest_1samp([9, 8, 4], 0).confidence_interval()
    assert score(counts, A.ending("-drop"))[2:] == pytest.approx(expected)


def test_equal_systems_seldom_differ_and_more_seeds_find_more_real_differences():
    random = np.random.default_rng(1)

    def significant(seeds, gap):
        pairs = (
            {A: seeded(random, seeds, 0.2, gap), B: seeded(random, seeds, 0.2)} for _ in range(200)
        )
        return fmean(paired(counts_of(pair)).p < 0.05 for pair in pairs)

    assert significant(3, gap=0) <= 0.08
    assert significant(3, gap=0.4) + 0.3 < significant(8, gap=0.4)


def test_a_difference_of_the_stated_sensitivity_is_found_four_times_in_five():
    random = np.random.default_rng(1)

    def row(gap):
        return paired(counts_of({A: seeded(random, 1, 0, gap), B: seeded(random, 1, 0)}))

    least = fmean(row(0).sensitivity for _ in range(20))
    assert fmean(row(least).p < 0.05 for _ in range(200)) == pytest.approx(0.8, abs=0.08)


def test_outputs_are_seeds_only_when_asked_and_then_need_equal_numbers():
    outputs = {
        name: damaged(REFERENCE, 0.3, name) for name in ("a", "a-seed2", "b-seed10", "b-seed9")
    }
    assert len(compared(outputs).systems) == 4
    runs = compared(outputs, seeds=True).facts.runs
    assert runs == {"a": ["a", "a-seed2"], "b": ["b-seed9", "b-seed10"]}
    with pytest.raises(noisymt.InputError, match="a has 3 but b has 2"):
        compared(outputs | {"a-seed3": REFERENCE}, seeds=True)
    with pytest.raises(noisymt.InputError, match="no outputs are named as seeds"):
        compared({"a": REFERENCE}, seeds=True)


def test_one_lost_link_decides_nothing_with_any_number_of_seeds():
    source = [f"{SOURCE[0]} https://example.org/a", *SOURCE[1:]]
    keeps, loses = (
        [f"{REFERENCE[0]}{end}", *REFERENCE[1:]] for end in (" https://example.org/a", "")
    )
    outputs = {
        f"{name}-seed{n}": text for name, text in [("a", keeps), ("b", loses)] for n in "123"
    }
    results = noisymt.compare(
        outputs, source=source, references=[damaged(keeps, 0.1, seed=2)], seeds=True, language="en"
    )
    [row] = paired_tests(
        results.counts, [significance.TestFamily("", "", "links-kept", [("a", "b")])]
    )
    assert (row.difference, row.p) == (100, 1)
    assert math.isnan(row.ci_low) and math.isnan(row.sensitivity)


def test_systems_that_cannot_be_tested_are_not_called_level():
    outputs = {
        f"{s}-seed{n}": damaged(REFERENCE, share, n)
        for s, share in [("a", 0.1), ("b", 0.9)]
        for n in "12"
    }
    results = compared(outputs, seeds=True, documents=[at // 20 for at in range(120)])
    assert results.leaders("bleu") == []
    assert "too few documents to tell" in results.findings[0]


# Correction


def test_a_large_family_gets_enough_trials_to_be_significant():
    values = {Key(str(n), "mean"): [np.full(40, n)] for n in range(34)}
    pairs = [(a.system, b.system) for a in values for b in values if a < b]
    rows = list(paired_tests(counts_of(values), [significance.TestFamily("", "", "mean", pairs)]))
    assert len(rows) == 561 and max(row.p_holm for row in rows) < 0.05


def test_a_system_that_copies_hashtags_does_not_lose_least_by_that():
    tags = " #un #deux #trois #quatre"
    clean = damaged(REFERENCE, 0.6)
    results = noisymt.compare(
        {"copier": [line + tags for line in damaged(clean, 0.2, seed=2)], "steady": clean},
        source=[line + tags for line in SOURCE],
        references=[[line + tags for line in REFERENCE]],
        clean_source=SOURCE,
        clean_references=[REFERENCE],
        clean_outputs={"copier": clean, "steady": [f"{clean[0]} !", *clean[1:]]},
        language="en",
    )
    assert results.drops("bleu")["copier"].drop < 0 < results.drops("bleu-masked")["copier"].drop
    assert any(finding.startswith("steady loses least") for finding in results.findings)


# Labels


def effects(drops, labelled, documents=None):
    counts = counts_of({A: [np.zeros(len(drops))], A.ending(CLEAN): [drops]}, documents)
    lines = {label: np.flatnonzero(has).tolist() for label, has in labelled.items()}
    return {label: effect for (_, label), effect in label_effects(counts, [A], lines).items()}


@pytest.mark.parametrize("size", [1, 5], ids=["lines", "documents"])
def test_costs_are_those_of_a_regression_with_robust_errors(size):
    random, documents = np.random.default_rng(1), np.arange(2000) // size
    labels = (random.random((2000, 2)) < 0.4)[documents]
    drops = labels @ [3, -1] + 2 * random.normal(size=2000)[documents] + random.normal(size=2000)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": documents}}
    fit = sm.OLS(drops, sm.add_constant(labels * 1.0)).fit(**robust)
    ours = effects(drops, dict(zip("xy", labels.T, strict=True)), documents)
    for column, (cost, low, high) in enumerate(ours.values(), 1):
        assert cost == pytest.approx(fit.params[column], abs=1e-4)
        assert (high - low) / 2 == pytest.approx(1.96 * fit.bse[column], rel=0.02)


@pytest.mark.parametrize("unlabelled", [0, 1, 3, 12, 100])
def test_a_coin_toss_costs_about_one_time_in_twenty_however_few_lines_lack_a_label(unlabelled):
    random, costly = np.random.default_rng(1), 0
    for _ in range(300):
        is_heads, has_label = random.random(300) < 0.5, np.arange(300) >= unlabelled
        labelled = {"heads": is_heads & has_label, "tails": ~is_heads & has_label}
        _, low, high = effects(10 + random.normal(size=300), labelled)["heads"]
        costly += not low <= 0 <= high
    assert 0.02 <= costly / 300 <= 0.08


def test_where_each_line_has_one_label_each_costs_what_it_loses_beyond_the_others():
    kinds = np.array([*"x" * 20, *"y" * 30, *"z" * 10])
    drops = np.select([kinds == "x", kinds == "y"], [9.0, 1.0], 5.0)
    costs = effects(drops, {kind: kinds == kind for kind in "xyz"})
    assert costs["x"].cost == pytest.approx(9 - (30 * 1 + 10 * 5) / 40, abs=1e-3)


def test_a_cost_that_hangs_on_one_line_is_not_given():
    generator = random.Random(1)
    first = np.array([generator.random() < 0.5 for _ in range(200)])
    nearly_the_same = first.copy()
    nearly_the_same[0] = not first[0]
    drops = np.array([generator.gauss(0, 1) for _ in first])
    assert effects(drops, {"first": first, "second": nearly_the_same}) == {}
    assert math.isfinite(effects(drops, {"first": first})["first"].cost_low)
