"""`noisymt.compare`, against values worked out by hand or by other code."""

import json
import random

import numpy as np
import pandas as pd
import pytest
import sacrebleu

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import save
from noisymt.evaluation.labels import kinds_between
from noisymt.report.comparison.tables import drops

SOURCE, REFERENCE = sentences(200)
CLEAN = {"steady": damaged(REFERENCE, 0.5), "fragile": damaged(REFERENCE, 0.05)}
NOISY = {"steady": damaged(REFERENCE, 0.55), "fragile": damaged(REFERENCE, 0.7)}

HIGHER = {"higher_is_better": ["m"]}
NEARLY = [*REFERENCE[:-1], f"{REFERENCE[-1]} !"]  # The reference itself is refused as an output.


def compare(outputs=NOISY, **given):
    return noisymt.compare(
        outputs, **{"source": SOURCE, "references": [REFERENCE], "language": "en"} | given
    )


def row(frame, **keys):
    [found] = frame.loc[(frame[list(keys)] == [*keys.values()]).all(axis=1)].itertuples()
    return found


def bleu(outputs, references=REFERENCE, lines=range(200)):
    return sacrebleu.corpus_bleu(
        [outputs[n] for n in lines], [[references[n] for n in lines]]
    ).score


@pytest.fixture(scope="module")
def found():
    labels = ["odd, third" if n % 3 == 0 else "odd" if n % 2 else "" for n in range(200)]
    return compare(clean_outputs=CLEAN, labels=labels)


def test_a_drop_is_the_difference_of_sacrebleus_scores_with_a_paired_interval(found):
    def lost(lines):
        return bleu(CLEAN["fragile"], lines=lines) - bleu(NOISY["fragile"], lines=lines)

    drop = row(found.robustness, system="fragile", test="test", metric="bleu")
    assert (drop.clean, drop.drop) == pytest.approx((bleu(CLEAN["fragile"]), lost(range(200))))
    generator = random.Random(0)
    drawn = [lost(generator.choices(range(200), k=200)) for _ in range(150)]
    assert [drop.ci_low, drop.ci_high] == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.5)
    third = row(found.robustness, system="fragile", test="test/third", metric="bleu")
    assert (third.lines, third.drop) == (67, pytest.approx(lost(range(0, 200, 3))))


def test_the_share_of_clean_bleu_that_is_lost_has_a_paired_interval(found):
    def share(lines):
        return 100 - 100 * bleu(NOISY["fragile"], lines=lines) / bleu(CLEAN["fragile"], lines=lines)

    table = drops(found)
    assert table.header[-1] == "% of clean BLEU lost"
    shown = {name: last for name, *_, last in table.rows}["fragile"]
    assert shown.value == pytest.approx(share(range(200)))
    generator = random.Random(0)
    drawn = [share(generator.choices(range(200), k=200)) for _ in range(150)]
    assert shown.interval == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.6)


def test_consistency_and_chrf_plus_plus_are_sacrebleus(found):
    consistency = row(found.scores, system="steady", metric="consistency")
    assert consistency.value == pytest.approx(bleu(NOISY["steady"], CLEAN["steady"]))
    ours = row(found.scores, system="steady", test="test", metric="chrf++")
    assert ours.value == pytest.approx(
        sacrebleu.corpus_chrf(NOISY["steady"], [REFERENCE], word_order=2).score
    )
    assert "nw:2" in ours.signature


def test_the_findings_give_both_scores_of_a_drop(found):
    before, after = (f"{bleu(side['steady']):.1f}" for side in (CLEAN, NOISY))
    assert found.findings[0].startswith(f"On test, steady has the highest BLEU, {after} ±")
    assert found.findings[1].startswith("steady loses least")
    assert f"from {before} to {after}. That is significantly less" in found.findings[1]
    assert row(found.significance, metric="bleu-drop").p < 0.001


def test_systems_that_differ_in_quality_may_lose_the_same():
    generator = np.random.default_rng(1)
    lost = generator.normal(3, 1, 200)
    clean = {"a": generator.normal(80, 9, 200), "b": generator.normal(40, 9, 200)}
    noisy = {"a": clean["a"] - lost, "b": clean["b"] - generator.permutation(lost)}
    tests = compare(
        {"a": SOURCE, "b": SOURCE}, scores={"m": noisy}, clean_scores={"m": clean}, **HIGHER
    )
    assert row(tests.significance, metric="m").p < 0.001
    assert row(tests.significance, metric="m-drop").p > 0.99


def test_a_label_that_only_keeps_company_with_a_costly_one_costs_nothing():
    typo = np.arange(200) < 80
    emoji = (np.arange(200) >= 20) & (np.arange(200) < 100)
    labels = [
        ",".join(["typo"] * int(a) + ["emoji"] * int(b)) for a, b in zip(typo, emoji, strict=True)
    ]
    scores = {"scores": {"m": {"a": 50 - 10 * typo}}, "clean_scores": {"m": {"a": [50] * 200}}}
    clean, noisy = {"a": REFERENCE}, {"a": [*damaged(REFERENCE[:80], 1), *REFERENCE[80:]]}
    rows = compare(
        noisy, clean_outputs=clean, labels=labels, as_is=True, **scores, **HIGHER
    ).robustness
    innocent, guilty = (row(rows, test=f"test/{label}", metric="m") for label in ("emoji", "typo"))
    assert (innocent.drop, innocent.cost, guilty.cost) == pytest.approx((7.5, 0, 10), abs=1e-3)
    innocent, guilty = (row(rows, test=f"test/{n}", metric="bleu") for n in ("emoji", "typo"))
    assert innocent.drop > 10 > 1 > abs(innocent.cost)
    assert guilty.cost == pytest.approx(guilty.drop, rel=0.1)


def test_labels_that_always_come_together_have_no_cost():
    rows = compare(clean_outputs=CLEAN, labels=["a,b", "", "c", ""] * 50).robustness
    costs = rows[rows["metric"] == "bleu"].groupby("test")["cost"].count()
    assert costs.to_dict() == {"test": 0, "test/a": 0, "test/b": 0, "test/c": 2}


@pytest.mark.parametrize(
    ("noisy", "kinds"),
    [
        ("Un été trop chaud.", ""),
        ("UN été trop chaud.", "case"),
        ("Un ete trop chaud.", "accents"),
        ("Un été trop chaud", "punctuation"),
        ("Un été troooop chaud.", "stretching"),
        ("Un été tro cho.", "spelling"),
        ("un ete troooop cho", "case accents punctuation stretching spelling"),
    ],
)
def test_kinds_of_noise_by_rule(noisy, kinds):
    assert set(kinds_between(noisy, "Un été trop chaud.")) == set(kinds.split())


def test_kinds_that_a_rule_found_are_called_so():
    shouted = [line.upper() if n % 2 else line for n, line in enumerate(SOURCE)]
    noisy = {
        "a": [
            a if n % 2 else b
            for n, (a, b) in enumerate(zip(damaged(REFERENCE, 1), REFERENCE, strict=True))
        ]
    }
    by_rule = compare(noisy, source=shouted, clean_source=SOURCE, clean_outputs={"a": NEARLY})
    assert any("found by rule" in text and " is case: " in text for text in by_rule.findings)


FAILURES = [
    ("blank", "il pleut", "it is raining", " "),
    (
        "refusal",
        "il pleut sur la ville depuis hier",
        "it has been raining on the town since early yesterday",
        "I can't fulfill that request.",
    ),
    ("refusal", "il pleut", "it is raining", "Je ne peux pas traduire ce texte."),
    ("", "jpp", "I'm done", "I can't anymore"),
    ("", "je peux pas t'aider", "I can't help you with that", "I can't help with that."),
    ("", "la trad est nulle", "the subtitles are awful", "the translation is awful"),
    ("commentary", "il pleut", "it is raining", "Here is the translation: it is raining"),
    ("commentary", "il pleut", "it is raining", "it is raining (Note: this is informal.)"),
    (
        "off-topic",
        "mon chien adore dormir sous le piano",
        "my dog loves sleeping under the piano",
        "The committee adopted that report by a large majority.",
    ),
    (
        "wrong-language",
        "le chat dort dans la cuisine",
        "the cat sleeps in the kitchen",
        "Die Katze schläft schon wieder in der Küche.",
    ),
    ("wrong-language", "le chat dort", "the cat is sleeping", "the cat is 睡觉"),
    (
        "untranslated",
        "le chat dort ici ce soir",
        "the cat sleeps here tonight",
        "le chat dort ici ce soir",
    ),
    (
        "shortened",
        "le chat dort ici depuis hier soir",
        "the cat has slept here since last night",
        "the cat",
    ),
    ("runaway", "le chat dort", "the cat sleeps", "the cat sleeps sleeps sleeps sleeps"),
    ("changed-number", "il fait -40", "it is -40", "it is 40"),
    ("lost-handles", "@lou il pleut", "@lou it is raining", "it is raining"),
]


@pytest.mark.parametrize("has_reference", [True, False])
def test_each_failure_has_its_one_name(has_reference):
    expected, source, reference, output = zip(*FAILURES, strict=True)
    outputs = {"mine": output, "other": reference, "third": reference}
    flagged = compare(outputs, source=source, references=[reference] * has_reference).flags
    assert flagged[["system", "line", "flag"]].to_numpy().tolist() == [
        ["mine", line, flag] for line, flag in enumerate(expected, 1) if flag
    ]
    assert flagged["detail"].iloc[-1] == "@lou"


def test_a_system_that_loses_every_kind_of_span_has_one_finding():
    spans = [" #tag @lou" if at % 2 else " #tag" for at in range(len(REFERENCE))]
    reference = [line + own for line, own in zip(REFERENCE, spans, strict=True)]
    source = [f"ligne{own}" for own in spans]
    outputs = {"dropping": REFERENCE, "keeping": [f"{line} !" for line in reference]}
    found = compare(outputs, source=source, references=[reference]).findings
    assert [text for text in found if " loses " in text] == [
        "dropping loses 200 of the 200 hashtags (100.0%), against 0.0% for keeping."
    ]


def test_a_system_that_refuses_stands_out_and_is_scored_on_what_all_answered():
    refusing = ["I cannot translate this."] * 30 + REFERENCE[30:]
    own = compare({"llm": refusing, **NOISY})
    assert "llm refuses 30 of the 200 lines (15.0%), against 0.0% for steady" in own.findings[1]
    answered = {
        s: row(own.scores, system=s, test="test.answered", metric="bleu").value
        for s in ("llm", "steady")
    }
    assert answered == pytest.approx(
        {"llm": 100, "steady": bleu(NOISY["steady"], lines=range(30, 200))}
    )


def test_without_references_there_are_no_drops_but_consistency():
    own = compare(references=[], clean_outputs=CLEAN)
    assert own.robustness.empty
    assert row(own.scores, system="fragile", metric="consistency").value == pytest.approx(
        bleu(NOISY["fragile"], CLEAN["fragile"])
    )
    assert "consistency" in own.findings[0]


def test_imported_scores_as_text_and_as_json(tmp_path):
    values = {"steady": [0.5, 0.6] * 100, "fragile": [0.7, 0.9] * 100}
    for system, own in values.items():
        save(tmp_path / f"json/{system}.json", json.dumps({"comet": own, "cometkiwi": [0] * 200}))
        save(tmp_path / f"text/{system}.txt", "\ufeff" + "".join(f"{v}\r\n" for v in own) + "\r\n")
    own = compare(
        scores={"comet": tmp_path / "json", "errors": tmp_path / "text"}, lower_is_better=["errors"]
    )
    comet = row(own.scores, system="fragile", metric="comet", test="test")
    assert (comet.value, comet.ci_high - comet.ci_low) == pytest.approx(
        (80, 2 * 1.96 * 10 / 200**0.5), abs=0.3
    )
    assert comet.signature.startswith("imported:comet")
    assert row(own.significance, metric="errors")[3:6] == (
        "steady",
        "fragile",
        pytest.approx(-0.25),
    )
    assert "BLEU and COMET rank 1 of the 1 pairs of systems differently" in own.findings[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,5\n" * 200, r"steady\.txt, line 1: '0,5' is not a number"),
        ("1\ninf\n", "line 2: 'inf' is not a number"),
        ("1\n", r"has 200 lines but .*steady\.txt has 1 lines"),
        ("70\n" * 200, r"fragile\.txt has fractions but .*steady\.txt has percentages"),
    ],
)
def test_bad_scores_are_refused(tmp_path, content, message):
    save(tmp_path / "steady.txt", content)
    save_lines(tmp_path / "fragile.txt", [0.5] * 200)
    with pytest.raises(noisymt.InputError, match=message):
        compare(scores={"comet": tmp_path})


def test_the_language_is_found_from_the_references():
    reference = ["今天早上我的邻居在花园里修理自行车。"] * 3
    own = compare({"a": reference}, source=SOURCE[:3], references=[reference], language=None)
    assert "tok:zh" in row(own.scores, test="test", metric="bleu").signature


def test_a_clean_source_may_have_its_own_reference():
    renamed = [line.replace("neighbour", "John") for line in REFERENCE]
    given = {"outputs": {"a": NEARLY}, "clean_outputs": {"a": [*renamed[:-1], f"{renamed[-1]} !"]}}
    assert "a is significantly better from the noisy source" in compare(**given).findings[1]
    drops = compare(**given, clean_references=[renamed]).robustness["drop"]
    assert drops.abs().max() < 0.01


def test_clean_lines_with_no_answer_are_held_against_the_drop():
    own = compare(clean_outputs=CLEAN | {"fragile": [*CLEAN["fragile"][:160], *[""] * 40]})
    assert own.findings[1].startswith("fragile fails on 40 lines from the clean source")
    assert row(own.scores, system="fragile", metric="unanswered").value == 20


def test_a_failure_that_every_system_has_is_a_finding():
    refusing = ["I cannot translate this."] * 50 + REFERENCE[50:]
    findings = compare({"a": refusing, "b": refusing}).findings
    assert findings[1] == "Each system refuses 25.0% of the 200 lines."


def test_what_most_systems_say_is_no_refusal():
    outputs = dict.fromkeys("abc", ("I can't help with that.",))
    assert (
        compare(outputs, source=["c mort"], references=[["no way"]])
        .flags.query("flag == 'refusal'")
        .empty
    )


def test_a_dataframe_of_outputs_and_lines_that_are_not_in_a_list():
    assert compare(pd.DataFrame(NOISY)).findings == compare().findings
    with pytest.raises(noisymt.InputError, match=r"as in \[lines\]"):
        compare(references=REFERENCE)
