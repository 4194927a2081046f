"""Other tools' scores, read as those tools write them."""

import json
import shutil
from pathlib import Path

import pytest
import sacrebleu

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import INPUTS, column, save
from noisymt import InputError

SOURCE, REFERENCE = sentences(60)
OUTPUTS = {"good": damaged(REFERENCE, 0.2), "bad": damaged(REFERENCE, 0.7)}
# 1 for a line with a wrong word.
WRONG = {s: [float(a != b) for a, b in zip(t, REFERENCE, strict=True)] for s, t in OUTPUTS.items()}
FLAT = {"good": [3.0] * 60, "bad": [7.0] * 60}


@pytest.fixture(autouse=True)
def faults(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(INPUTS / "faults", tmp_path / "faults"))


def compare(scores, outputs=OUTPUTS, **given):
    return noisymt.compare(
        outputs, source=SOURCE, references=[REFERENCE], scores=scores, language="en", **given
    )


def in_folder(folder, *outputs, **scores):
    files = [f"{folder}/{name}.txt" for name in outputs]
    texts = {"source": f"{folder}/src.txt", "references": f"{folder}/ref.txt"}
    return noisymt.compare(files, **texts, scores=scores)


def times(factor, scores):
    return {system: [factor * value for value in values] for system, values in scores.items()}


def test_negated_metricx_ranks_as_wmt_does():
    name = "MetricX-24-Hybrid-XL"
    results = in_folder("metricx-negated", "good", "bad", **{name: "metricx-negated/scores"})
    assert list(results.ranking(name)) == ["good", "bad"]
    assert "better:higher" in results.signature(name)


@pytest.mark.parametrize(
    ("name", "scores", "given"),
    [
        ("metricx", FLAT, {}),
        ("metricx", times(-1, FLAT), {}),
        ("mqm", times(-1, FLAT), {}),
        ("mqm", FLAT, {"lower_is_better": ["mqm"]}),
        ("judge", times(-1, WRONG), {}),  # It rises with likeness to the reference.
        ("judge", times(-1, FLAT), {"higher_is_better": ["judge"]}),
    ],
)
def test_a_direction_that_is_settled(name, scores, given):
    assert list(compare({name: scores}, **given).ranking(name)) == ["good", "bad"]


@pytest.mark.parametrize(
    ("name", "scores", "given", "message"),
    [
        ("mqm", FLAT, {}, "neither the name mqm nor its values settle"),
        ("judge", WRONG, {}, "--higher-is-better judge or --lower-is-better judge"),
        ("comet", WRONG, {}, "a higher comet is usually better, but these scores go the other"),
        ("metricx", times(-1, FLAT), {"lower_is_better": ["metricx"]}, "are negated"),
        ("metricx", FLAT | {"bad": [-7.0] * 60}, {}, "the metricx of bad is negated but"),
    ],
)
def test_a_direction_that_is_not_settled_is_asked_for(name, scores, given, message):
    with pytest.raises(InputError, match=message):
        compare({name: scores}, **given)


@pytest.mark.parametrize(
    ("name", "scores", "message"),
    [
        ("ter", {"good": [0.3] * 60, "bad": [44.0] * 60}, "has fractions but"),
        ("comet", {"good": [0.8] * 60, "bad": [0.7] * 40 + [-1] * 20}, "line 41: -1 seems to"),
    ],
)
def test_scores_on_another_scale_or_with_stand_ins_are_refused(name, scores, message):
    with pytest.raises(InputError, match=message):
        compare({name: scores})


def test_the_noisy_scores_are_no_clean_ones():
    scores = {"comet": {system: [at / 60 for at in range(60)] for system in OUTPUTS}}
    with pytest.raises(InputError, match="these clean scores are the noisy ones"):
        compare(scores, clean_scores=scores)


def test_imported_ter_is_that_of_the_whole_test():
    reference = [" ".join([line] * (1 + 4 * (at % 2))) for at, line in enumerate(REFERENCE)]
    output = damaged(reference, 0.7)
    by_line = [sacrebleu.sentence_ter(o, [r]).score for o, r in zip(output, reference, strict=True)]
    results = noisymt.compare(
        {"a": output}, source=SOURCE, references=[reference], scores={"ter": {"a": by_line}}
    )
    whole = sacrebleu.corpus_ter(output, [reference]).score
    assert results.score("a", "ter").value == pytest.approx(whole)
    assert sum(by_line) / 60 > 1.5 * whole


def test_one_systems_other_metric_is_refused_and_the_signature_has_the_key():
    def posts(*systems, name="comet"):
        outputs = [f"posts/noisy/{system}.txt" for system in systems]
        texts = {"source": "posts/posts.fr", "references": "posts/posts.en"}
        return noisymt.compare(outputs, **texts, scores={name: "posts/scores"})

    with pytest.raises(InputError, match=r"has 'comet' but .*gamma\.json has 'cometkiwi'"):
        posts("alpha", "beta", "gamma")
    with pytest.raises(InputError, match="it has 'cometkiwi', which is not comet"):
        posts("gamma")
    assert posts("gamma", name="qe").signature("qe").startswith("imported:qe|key:cometkiwi|")


def test_comet_scores_json():
    results = in_folder("metric-tool-output", "mt", comet="metric-tool-output/scores")
    assert results.score("mt", "comet").value == pytest.approx(65)


def records(system, output_key, score_key, **more):
    return [{output_key: line, score_key: FLAT[system][0], **more} for line in OUTPUTS[system]]


def test_one_file_may_hold_every_system():
    by_file = {f"out/{s}.txt": records(s, "mt", "COMET", ref="x") for s in OUTPUTS}
    printed = [
        f"out/{s}.txt\tSegment {at}\tscore: {FLAT[s][at]:.4f}" for at in range(60) for s in FLAT
    ]
    printed += [f"out/{s}.txt\tscore: {FLAT[s][0]:.4f}" for s in FLAT]
    for file in [
        save(Path("all.json"), json.dumps(by_file, indent=4)),
        save_lines(Path("printed.txt"), [*printed, "Predictions saved in: all.json."]),
        save_lines(Path("m.seg.score"), [f"{s}\t{value}" for s in FLAT for value in FLAT[s]]),
    ]:
        assert compare({"comet": file}).ranking("comet") == {"bad": 7, "good": 3}
    with pytest.raises(InputError, match="it names no systems"):
        compare({"comet": save_lines(Path("plain.txt"), FLAT["good"])})


@pytest.mark.parametrize("extension", ["jsonl", "json"])
def test_metricxs_predictions(extension):
    for system in OUTPUTS:
        rows = records(system, "hypothesis", "prediction", reference="x")
        save_lines(Path(f"scores/{system}.{extension}"), map(json.dumps, rows))
    assert compare({"metricx": "scores"}).ranking("metricx") == {"good": 3, "bad": 7}


def test_scores_of_another_output_or_with_no_reference_are_refused():
    save(Path("scores/good.json"), json.dumps({"x": records("good", "mt", "COMET", ref="x")}))
    for rows, message in [
        (records("good", "mt", "COMET", ref="x"), r"of another text than line \d+ of bad's output"),
        (records("bad", "mt", "COMET"), "has 'with-references' but .* has 'no-references'"),
    ]:
        save(Path("scores/bad.json"), json.dumps({"x": rows}))
        with pytest.raises(InputError, match=message):
            compare({"comet": "scores"})


@pytest.mark.parametrize("content", ["[" * 100_000, '{"a": 1}\n{"b"', "[1" + "0" * 400 + "]"])
def test_odd_json_gets_one_sentence(content):
    with pytest.raises(InputError, match=r"a\.json"):
        compare({"comet": save(Path("a.json"), content)}, {"a": OUTPUTS["good"]})


@pytest.mark.parametrize("field", ["filtered_resps.0", "filtered_resps", "resps.0.0"])
def test_a_text_in_a_list_as_lm_evaluation_harness_writes_it(field):
    file = Path("jsonl-list-field/samples.jsonl")
    assert column(file, field=field) == column(file, field="target")


def test_a_text_in_a_list_as_openais_batches_write_it():
    row = {"response": {"body": {"choices": [{"message": {"content": "hi"}}]}}}
    file = save_lines(Path("batch.jsonl"), [json.dumps(row)])
    assert column(file, field="response.body.choices.0.message.content") == ["hi"]
    with pytest.raises(InputError, match=r"as in response\.body\.choices\.0\.message\."):
        column(file, field="response.body.choices.0")


def rows_by_system(row):
    return [row.format(system, value) for system, values in FLAT.items() for value in values]


@pytest.mark.parametrize("row", ['"{}"\t"{}"', '"{}"\t{}', " {} \t {} ", "{}\t{}\n", "{}\t{}\n "])
def test_quotes_spaces_and_blank_lines_among_named_scores_change_nothing(row):
    save_lines(Path("all.tsv"), rows_by_system(row))
    assert compare({"metricx": "all.tsv"}).ranking("metricx") == {"good": 3, "bad": 7}


def test_a_blank_line_between_records_is_no_line_of_the_test():
    for system, values in FLAT.items():
        save_lines(Path(f"spaced/{system}.jsonl"), [f'{{"prediction": {v}}}\n' for v in values])
    assert compare({"metricx": "spaced"}).ranking("metricx") == {"good": 3, "bad": 7}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("bad 7.0", r"all.tsv, line 63: 'bad 7.0' is not a system, a tab and a score"),
        ("bad\t7,0", r"all.tsv \(the part for bad\), line 3: '7,0' is not a number"),
        ("Bad\t7.0", r"all.tsv \(the part for bad\) has 59 lines"),
    ],
)
def test_a_bad_row_among_named_scores_is_the_one_that_is_named(row, message):
    rows = rows_by_system("{}\t{}")
    save_lines(Path("all.tsv"), [*rows[:62], row, *rows[63:]])
    with pytest.raises(InputError, match=message):
        compare({"metricx": "all.tsv"})
