"""The stress test's noise and its table, and the share of a drop that is won back."""

import re
import unicodedata

import pytest
import sacrebleu

from noisymt.core.lines import batches
from noisymt.evaluation import test_set
from noisymt.evaluation.evaluate import evaluate
from noisymt.evaluation.sensitivity import sensitivities, stress_rows
from noisymt.experiment.analyses.recovery import recovery, spans_kept
from noisymt.noise.copies import stressed
from noisymt.noise.settings import NOISES, Stress
from noisymt.report import sensitivity
from noisymt.text.languages import Languages
from noisymt.text.slang import chosen_slang

LANGUAGES, SLANG = Languages(source="English", target="German"), chosen_slang(None, "en-GB")
LINES = [
    f"To be honest, people like {name} would see the café tonight, at {n}: ask @lou_{n} about that."
    for n, name in enumerate(["Anna", "Ben", "Chloe", "Dev"] * 10, 10)
]


def copies(rates):
    found = stressed(LINES, Stress(rates=rates), SLANG, 1, "text")
    plain, *noisy = batches(found, len(LINES))
    assert plain == LINES
    return found, dict(zip(((n, r) for n in NOISES for r in rates), noisy, strict=True))


def test_each_kind_of_noise_changes_what_it_names_and_no_span():
    _, noisy = copies([1])
    for own in noisy.values():
        assert all(line != plain for line, plain in zip(own, LINES, strict=True))
        assert all(f"@lou_{n}" in line and f" {n}" in line for n, line in enumerate(own, 10))
    assert [line.lower() for line in noisy["case", 1]] == [line.lower() for line in LINES]
    assert noisy["accents", 1][0] == LINES[0].replace("é", "e")
    assert noisy["acronyms", 1][0] == LINES[0].replace("To be honest", "tbh")
    assert noisy["punctuation", 1][0] == LINES[0].replace(",", "").removesuffix(".")


def test_the_sample_has_no_blank_line_and_follows_the_seed():
    def sample(seed):
        return stressed(["", *LINES, " "], Stress(lines=5), SLANG, seed, "text")[:5]

    assert sample(1) == sample(1) != sample(2)
    assert len(set(sample(1)) & set(LINES)) == 5


def test_accents_and_spaces_as_people_save_them_change_nothing():
    saved = [unicodedata.normalize("NFD", f"{line} ") for line in LINES]
    assert stressed(saved, Stress(rates=[1]), SLANG, 1, "text") == copies([1])[0]


def test_the_table_finds_the_noise_that_a_system_minds():
    def system(line):
        return "" if "😂" in line else re.sub(r"@\w+|[^\w ]", "", line.lower())

    sources, noisy = copies([0.25])
    rows = stress_rows("toy", sources, [map(system, sources)], [0.25], LANGUAGES).set_index("noise")
    assert rows.loc["case", "masked_consistency"] == pytest.approx(100)
    assert rows.loc["case", "failed"] == 0
    changed, usual = ([*map(system, own)] for own in (noisy["vowels", 0.25], LINES))
    expected = sacrebleu.corpus_bleu(changed, [usual]).score
    assert rows.loc["vowels", "masked_consistency"] == pytest.approx(expected)
    assert rows.loc["vowels", "words_changed"] == pytest.approx(25, abs=2)
    emptied = sum("😂" in line for line in noisy["emoji", 0.25])
    assert f"blank ({emptied})" in rows.loc["emoji", "failures"]
    assert {*sensitivities(rows.reset_index())["noise"].iloc[-2:]} == {"case", "punctuation"}


def test_neither_the_table_nor_a_finding_ranks_the_kinds():
    sources, _ = copies([0.25])
    rows = stress_rows("toy", sources, [[line.lower() for line in sources]], [0.25], LANGUAGES)
    assert [row[1] for row in sensitivity.table("", rows).rows] == list(NOISES)
    finding, *_ = sensitivity.findings(rows)
    assert f"by 0.00 to {sensitivities(rows)['cost'].max():.2f} points" in finding
    assert not any(kind in finding for kind in NOISES)


def test_a_line_with_no_output_even_without_noise_is_left_out():
    sources, _ = copies([0.25])
    outputs = ["" if "@lou_1" in line else "ja" for line in sources]
    rows = stress_rows("toy", sources, [outputs], [0.25], LANGUAGES)
    assert {*zip(rows["lines"], rows["unanswered"], rows["masked_consistency"], strict=True)} == {
        (30, 10, 100)
    }
    assert stress_rows("toy", sources, [[""] * len(sources)], [0.25], LANGUAGES).empty


def test_the_share_won_back_is_the_gain_over_the_drop():
    def without(words):
        return [" ".join(line.split()[words:]) for line in LINES]

    noisy, clean = [without(15), without(4)], [without(1), without(2)]
    outputs, clean_outputs = ({"plain": side[0], "robust": side[1]} for side in (noisy, clean))
    results = evaluate(
        test_set.TestSet("toy", LINES, [LINES], outputs, clean_outputs=clean_outputs)
    )
    row = recovery(results.counts, "robust", "plain", "bleu")
    before, after, top, lowered = (sacrebleu.corpus_bleu(o, [LINES]).score for o in noisy + clean)
    assert row.share.value == pytest.approx(100 * (after - before) / (top - before))
    assert row.clean_gain == pytest.approx(lowered - top)
    gain = results.paired_test("robust", "plain", "chrf")
    assert gain.p < 0.01 and gain.difference > 0
    assert [spans_kept(results.counts, system).value for system in outputs] == [0, 100]
