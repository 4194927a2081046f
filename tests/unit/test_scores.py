import json
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import noisymt, save
from noisymt.evaluation import significance
from noisymt.evaluation.counts import Counts, Key
from noisymt.evaluation.resampling import Documents, resampled, swapped
from noisymt.evaluation.significance import holm, paired_tests, score
from noisymt.metrics import Bleu, bleu, count, metrics
from noisymt.metrics.given import Mean

FAILED = Mean("failed", "% failed", lower_is_better=True)
REFERENCES = [f"line {n} has these {n * n} plain words in it" for n in range(80)]


def damaged(seed, rate):
    generator = random.Random(seed)
    return [" ".join(w for w in line.split() if generator.random() > rate) for line in REFERENCES]


def counts(seed, rate):
    return count(Bleu(), damaged(seed, rate), [REFERENCES])


def scored(statistics):
    key = Key("system", "metric")
    return score(Counts({key: [statistics]}, Documents(range(len(statistics.rows)))), key)


def p_value(first, second):
    """Each of the two systems is a list of the statistics of its seeds."""
    statistics = {Key("first", "metric"): first, Key("second", "metric"): second}
    both = Counts(statistics, Documents(range(len(first[0].rows))))
    family = significance.TestFamily("ranking", "test", "metric", [("first", "second")])
    [tested] = paired_tests(both, [family])
    return tested.p


def sacrebleu(*arguments, stdin=""):
    command = [sys.executable, "-m", "sacrebleu", *arguments, "-w", "6"]
    return json.loads(subprocess.check_output(command, input=stdin.encode()))


def test_bleu_by_hand():
    # 4 of 5 words, 3 of 4 pairs, 2 of 3 triples and 1 of 2 quadruples match.
    found = scored(count(Bleu(), ["a b c d x"], [["a b c d e"]]))
    assert found.value == pytest.approx(100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)
    assert "tok:13a" in found.signature


@pytest.mark.parametrize(
    ("metric", "flags"),
    [("bleu", []), ("bleu-intl", ["-tok", "intl"]), ("chrf", ["-m", "chrf"])],
)
def test_two_references_score_as_the_sacrebleu_command_does(tmp_path, metric, flags):
    output = "The kettle—it’s on, I think…\n\nWe left ¼ of the pie\u00a0!\n" * 5
    first = save(
        tmp_path / "1", "The kettle is on, I think.\nHello\nWe left a bit of the pie!\n" * 5
    )
    second = save(tmp_path / "2", "I think the kettle—it’s on…\nHi\nThey left ¼ of the pie\n" * 5)
    theirs = sacrebleu(first, second, *flags, "--confidence", stdin=output)
    result = noisymt("score", "--ref", first, "--ref", second, "-", "--json", stdin=output)
    [ours] = json.loads(result.stdout)
    assert ours[metric] == pytest.approx(theirs["score"], abs=1e-6)
    assert ours["signatures"][metric] == theirs["signature"]
    mean, margin = theirs["confidence_mean"], theirs["confidence_var"]
    assert ours["intervals"][metric] == pytest.approx([mean - margin, mean + margin], abs=1e-3)


@pytest.mark.parametrize("seed", ["12345", "7"])
def test_p_values_are_those_of_the_sacrebleu_command(tmp_path, monkeypatch, seed):
    monkeypatch.setenv("SACREBLEU_SEED", seed)
    texts = {"ref": REFERENCES, "a": damaged(1, 0.2), "b": damaged(2, 0.2), "c": damaged(3, 0.25)}
    reference, *files = (save(tmp_path / name, "\n".join(text)) for name, text in texts.items())
    theirs = sacrebleu(reference, "-i", *files, "-m", "bleu", "chrf", "--paired-ar")
    ours = json.loads(noisymt("score", "--ref", reference, *files, "--json").stdout)
    assert ours[0]["p"] == {}
    for metric, name in {"bleu": "BLEU", "chrf": "chrF2"}.items():
        expected = [system[name]["p_value"] for system in theirs[1:]]
        assert [file["p"][metric] for file in ours[1:]] == pytest.approx(expected, abs=1e-9)
        assert [file["p_holm"][metric] for file in ours[1:]] == pytest.approx(holm(expected))


@pytest.mark.parametrize("metric", ["bleu", "bleu-intl", "chrf", "chrf++", "bleu-masked"])
def test_the_shuffles_formulas_are_sacrebleus(metric):
    """Short lines of few words, so that many have an order with no match, or with no n-gram."""
    generator = random.Random(1)
    outputs, references = (
        [" ".join(generator.choices("abc", k=generator.randrange(10))) for _ in range(2000)]
        for _ in range(2)
    )
    metric, lines, *_ = count(metrics()[metric](), outputs, [references])
    totals = np.vstack([lines, lines.cumsum(axis=0)])
    expected = [metric.score(row) for row in totals.tolist()]
    assert 0 in expected
    assert metric.scores(totals.astype(float)) == pytest.approx(expected, abs=1e-11)


odd_lines = st.lists(
    st.sampled_from([*"ab5.,?:;)\"-$é' \u00a0\t中😀", " ", " ", "&amp;", "<skipped>", "ab"]),
    max_size=14,
).map("".join)


@settings(max_examples=300)
@given(
    st.integers(1, 3).flatmap(lambda n: st.lists(st.tuples(*[odd_lines] * (n + 1)), min_size=1)),
    st.sampled_from(["13a", "intl", "char", "zh", "none"]),
)
def test_each_lines_statistics_are_sacrebleus(rows, tokeniser):
    outputs, *references = zip(*rows, strict=True)
    for name in ("bleu", "chrf", "chrf++"):
        metric = metrics()[name](tokeniser)
        expected = metric.scorer()._extract_corpus_statistics(outputs, references)
        assert metric.rows(outputs, outputs, tuple(references)).tolist() == expected


def test_scores_stay_the_same_when_the_vocabulary_starts_again(monkeypatch):
    before = counts(1, 0.2).rows.tolist()
    monkeypatch.setattr(bleu, "MOST_WORDS", 0)
    count(Bleu(), ["other words"], [["some other words"]])
    bleu.bleu_rows.cache_clear()
    assert counts(1, 0.2).rows.tolist() == before


def test_repeated_columns_have_their_own_sums():
    rows = np.random.default_rng(0).integers(9, size=(20, 2))
    arrays = [rows, rows[:, ::-1], rows.view(float)]  # The last has the same bytes.
    for array, sums in zip(arrays, resampled(arrays, Documents(range(20))), strict=True):
        assert (sums == resampled([array], Documents(range(20)))[0]).all()


@pytest.mark.parametrize("lines", [1, 33, 4999])
def test_draws_made_a_few_at_a_time_are_sacrebleus(lines):
    rows = np.random.default_rng(0).integers(9000, size=(lines, 1))
    documents = Documents(range(lines))
    chosen = np.random.default_rng(12345).choice(lines, size=(1000, lines))
    assert (resampled([rows], documents)[0] == rows[chosen].sum(axis=1)).all()
    swaps = np.random.default_rng(12345).integers(2, size=(10_000, lines), dtype=bool)
    assert (swapped([rows], documents, 10_000)[0] == swaps @ rows).all()


def test_a_share_of_nothing_is_zero_in_a_shuffle():
    assert FAILED.scores(np.array([[100.0, 4], [0, 0]])).tolist() == [25, 0]


@pytest.mark.parametrize(("differing", "exact"), [(0, 1), (1, 1), (3, 0.25)])
def test_a_few_better_lines_are_not_significant(differing, exact):
    """Of the 2^n ways to swap n lines, two give as large a difference."""
    worse = ["nothing"] * differing + REFERENCES[differing:]
    first, second = (count(Bleu(), output, [REFERENCES]) for output in (REFERENCES, worse))
    assert p_value([first], [second]) == pytest.approx(exact, abs=0.015)


def test_shuffles_that_tie_count_against_a_difference():
    """Six failures against one, on different lines: the sign test gives 2 × (1 + 7) / 2^7."""
    first, second = (
        FAILED.of(np.array([100 * (n in bad) for n in range(50)])) for bad in (range(6), [9])
    )
    assert p_value([first], [second]) == pytest.approx(0.125, abs=0.01)


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.7, 0.8]) == [1, 1]


def test_a_difference_is_not_significant_if_the_seeds_disagree_on_it():
    good, middling, bad = counts(1, 0.05), counts(2, 0.3), counts(3, 0.6)
    assert p_value([good, good], [middling]) < 0.001
    assert p_value([good, bad], [middling]) > 0.5
    assert p_value([middling, middling], [bad, counts(2, 0.305)]) > 0.05


def test_masked_bleu_gives_nothing_for_what_is_copied():
    copied = "@zoe #lundi http://a.example/b 😀"
    outputs, references = [f"{copied} a b c d x"], [[f"a b c {copied} d e"]]
    found = scored(count(metrics()["bleu-masked"](), outputs, references))
    assert found.value == pytest.approx(100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)
    assert "masked:" in found.signature


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\n", "ref has 2 lines but"),
        (b"a\n\xe9\n", "hyp, line 2:"),
        (None, "hyp: there is no such file"),
    ],
)
def test_bad_input_gets_one_sentence(tmp_path, content, message):
    hypothesis = save(tmp_path / "hyp", content) if content else tmp_path / "hyp"
    result = noisymt("score", "--ref", save(tmp_path / "ref", "a\nb\n"), hypothesis)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
