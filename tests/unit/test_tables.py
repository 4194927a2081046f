import csv
import math
from collections import defaultdict

import numpy as np
import pytest

from helpers import lines
from noisymt.core.errors import InputError
from noisymt.core.layout import CURVE, Layout
from noisymt.core.lines import write_json
from noisymt.corpora.store import write_rows
from noisymt.evaluation.counts import Counts, Key
from noisymt.evaluation.evaluate import rows_of
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.results import Facts, Results, Rows, frame_of
from noisymt.evaluation.significance import PairedTest, Score
from noisymt.evaluation.storage import read_results, write_results
from noisymt.experiment.analyses import ExperimentResults, Texts
from noisymt.experiment.analyses.collecting import collected
from noisymt.experiment.analyses.method import of_experiment
from noisymt.experiment.analyses.resources import still_improving
from noisymt.experiment.analyses.tables import Marks
from noisymt.experiment.analyses.verdicts import judge
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.metrics import Statistics
from noisymt.metrics.bleu import Bleu
from noisymt.report.formats import save, write_tsv
from noisymt.report.table import Number, Table, is_bold

HOSTILE = ["<script>", "=2+2", "9% & #a_b", "x|y"]


@pytest.fixture(scope="module")
def laptop():
    return load_experiment(find_experiment("laptop"))


def cell(bleu, kept=0, overlap=0):
    scores = {"bleu": Score(bleu, "sig", bleu - 1, bleu + 2), "bleu-unk-kept": Score(kept)}
    return scores | {"overlap": Score(overlap)}


def counted(bleu):
    """Twenty lines as long as their references, with that percentage of each order matched."""
    return Statistics(Bleu("13a"), np.array([[100, 100, *[bleu] * 4, *[100] * 4]] * 20))


def stored(folder, test, by_system, tested=()):
    """One test's results, by way of their file, as in a run."""
    runs = {system: [system] for system in by_system}
    scores = [
        row
        for system, by_metric in by_system.items()
        for metric, score in by_metric.items()
        for row in rows_of(system, test, metric, runs, [score], score)
    ]
    statistics = {
        Key(system, "bleu"): [counted(by_metric["bleu"].value)]
        for system, by_metric in by_system.items()
        if tested
    }
    results = Results(
        Facts(test, runs), Counts(statistics, Documents(range(20))), Rows(scores, list(tested))
    )
    write_results(results, folder / "results.npz")
    return read_results(folder / "results.npz")


def results_of(experiment, folder, scores, purpose="", comparisons=()):
    """Each comparison is of BLEU, and the interval of its difference reaches 1 to either side."""
    by_test, tested = defaultdict(dict), defaultdict(list)
    for (system, test), by_metric in scores.items():
        by_test[test][system] = by_metric
    for test, system, other, p_holm in comparisons:
        difference = scores[system, test]["bleu"].value - scores[other, test]["bleu"].value
        row = PairedTest(
            test,
            "bleu",
            system,
            other,
            difference,
            p=0,
            p_holm=p_holm,
            family=f"{purpose}:{test}:bleu",
            ci_low=difference - 1,
            ci_high=difference + 1,
            sensitivity=math.nan,
        )
        tested[test].append(row)
    tests = [stored(folder, test, by_test[test], tested[test]) for test in by_test]
    return ExperimentResults(experiment.view(Layout(folder)), [], tests)


def by_name(table):
    return {row[0]: dict(zip(table.header, map(str, row), strict=True)) for row in table.rows}


def test_cells_are_honest(laptop, tmp_path):
    scores = {
        ("pbsmt-large", "mtnt"): cell(12.34),
        ("seq2seq-large", "mtnt"): cell(5, 4, overlap=3) | {"bleu-masked": Score(3)},
        ("transformer-large", "mtnt"): cell(11),
    }
    tested = {"seq2seq-large": 0.04, "transformer-large": 0.06}
    results = results_of(
        laptop,
        tmp_path,
        scores,
        "tables.bleu",
        [("mtnt", "pbsmt-large", *p) for p in tested.items()],
    )
    table = laptop.tables["bleu"].table(results)
    rows = by_name(table)
    assert rows["pbsmt-large"]["engine"] == "Thot"
    bold = [str(entry) for row in table.rows for entry in row if is_bold(entry)]
    assert bold == ["12.3 ±1.5", "3.0 †", "11.0 ±1.5"]  # The one masked score leads.
    assert rows["seq2seq-large"]["mtnt"] == "5.0 ±1.5 †"
    assert rows["seq2seq-large"]["mtnt (masked BLEU)"] == "3.0 †"
    assert "3 of mtnt for seq2seq-large" in table.notes[2]
    assert "test sample only" in table.notes[0]
    assert rows["pbsmt-ted"]["mtnt"] == rows["copy-source"]["news (masked BLEU)"] == "not run"
    assert rows["pbsmt-ted"]["mtnt (paper, not comparable)"] == "21.2"
    before = by_name(laptop.tables["unknowns-kept"].table(results_of(laptop, tmp_path, scores)))
    assert before["seq2seq-large"]["mtnt"] == "4.0 †"
    assert before["Michel and Neubig 2018"]["mtnt"] == "–"
    assert before["Michel and Neubig 2018"]["mtnt (paper, not comparable)"] == "23.27"


@pytest.mark.parametrize(
    ("others", "p", "verdict"),
    [
        ((5, 6), 0.01, "holds"),
        ((15, 16), 0.01, "reversed"),
        ((5, 16), 0.01, "holds in part"),
        ((5, 6), 0.05, "holds in part"),
        ((15, 6), 0.05, "reversed in part"),
    ],
)
def test_a_verdict_needs_every_comparison(laptop, tmp_path, others, p, verdict):
    systems = ("pbsmt-large", "seq2seq-large", "transformer-large")
    scores = {(s, "crapbank"): cell(bleu) for s, bleu in zip(systems, (10, *others), strict=True)}
    tested = [("crapbank", *systems[:2], 0.01), ("crapbank", systems[2], systems[0], p)]
    results = results_of(laptop, tmp_path, scores, "claim", tested)
    assert judge(laptop.claims["phrase-based-on-noise"], "claim", results).verdict == verdict
    assert judge(laptop.claims["neural-in-domain"], "claim", results).verdict == "not run"


def test_a_claim_cannot_hold_on_a_test_that_lacks_the_metric(laptop, tmp_path):
    pair = ("pbsmt-large", "pbsmt-large-2v")
    scores = {(s, "crapbank"): cell(bleu) for s, bleu in zip(pair, (10, 5), strict=True)}
    scores |= {(system, "mtnt"): {"chrf": Score(1)} for system in pair}
    results = results_of(laptop, tmp_path, scores, "claim", [("crapbank", *pair, 0.0497)])
    judgement = judge(laptop.claims["small-vocabulary"], "claim", results)
    assert judgement.verdict == "holds in part"
    assert judgement.remarks[0] == "It holds for pbsmt-large above pbsmt-large-2v on crapbank."
    assert judgement.evidence == [
        "BLEU on crapbank: pbsmt-large 10.0, pbsmt-large-2v 5.0, "
        "a difference of 5.0 [4.0, 6.0] (p < 0.05): holds.",
        "BLEU on mtnt cannot compare pbsmt-large with pbsmt-large-2v.",
    ]


def test_options_chosen_on_a_test_flatter_the_systems_that_inherit_them(laptop, tmp_path):
    chosen = laptop.tests["crapbank"].model_copy(update={"guided": ["robust-wide"]})
    experiment = laptop.model_copy(update={"tests": laptop.tests | {"crapbank": chosen}})
    expected = {"robust-wide": " §", "robust": " §", "robust-no-guide": " §", "robust-short": ""}
    scores = {(system, test): cell(1) for system in expected for test in ("crapbank", "mtnt")}
    marks = Marks(results_of(experiment, tmp_path, scores))
    assert {system: marks.of(system, "crapbank") for system in expected} == expected
    assert not any(marks.of(system, "mtnt") for system in expected)


def test_the_method_says_how_each_systems_unknown_tokens_were_replaced(laptop, tmp_path):
    scores = {(f"{kind}-large", "mtnt"): cell(1) for kind in ("pbsmt", "seq2seq", "transformer")}
    said = " ".join(of_experiment(results_of(laptop, tmp_path, scores)))
    start = "an unknown token is replaced by the source piece"
    assert f"In pbsmt-large, {start} that the decoder had no phrase for." in said
    assert f"In seq2seq-large, {start} that fast_align" in said
    assert f"In transformer-large, {start} with the most attention." in said


def test_noised_text_is_called_synthetic(laptop):
    assert [laptop.label(name) for name in ("large", "route-1")] == ["large", "route-1 (synthetic)"]


@pytest.mark.parametrize(
    ("parent", "child", "expected"),
    [
        ("3456", "2345", False),
        ("3456", "3234", False),
        ("3456", "4323", True),
        ("6543", "2345", True),
    ],
)
def test_a_model_is_still_improving_if_it_or_its_parent_was(
    laptop, tmp_path, parent, child, expected
):
    models = [tmp_path / "systems" / name / "model" for name in ("vanilla", "vanilla-synthetic")]
    for model, losses in zip(models, (parent, child), strict=True):
        write_json(model / CURVE, dict(enumerate(map(int, losses))))
    results = ExperimentResults(laptop.view(Layout(tmp_path)), models, [])
    assert still_improving(results, "vanilla-synthetic") == expected


@pytest.mark.parametrize(("title", "caption"), [("BLEU", "BLEU."), ("Why?", "Why?")])
def test_a_caption_ends_its_title_once(title, caption, tmp_path):
    save(Table(title, ["a"], [["b"]], notes=["Note."]), tmp_path / "t.tex")
    assert rf"\caption{{{caption} Note.}}" in lines(tmp_path / "t.tex")


def test_text_stays_text(tmp_path):
    table = Table("<script>", ["a", "b", "c", "d"], [HOSTILE])
    for ending in ("tsv", "md", "tex"):
        save(table, tmp_path / f"t.{ending}")
    [_, row] = csv.reader(lines(tmp_path / "t.tsv"), delimiter="\t")
    assert row == ["<script>", "'=2+2", "9% & #a_b", "x|y"]
    assert r"| \<script\> | =2+2 | 9% \& \#a\_b | x\|y |" in lines(tmp_path / "t.md")
    latex = r"\textless{}script\textgreater{} & =2+2 & 9\% \& \#a\_b & x\textbar\allowbreak{}y \\"
    assert latex in lines(tmp_path / "t.tex")


def test_a_spreadsheet_gets_plain_numbers_and_no_formula(tmp_path):
    row = [Number(12345, ",.0f"), Number(-0.5), Number(-0.5, interval=(-1, 0)), "1,234"]
    save(Table("T", ["a", "b", "c", "d"], [row]), tmp_path / "t.tsv")
    assert lines(tmp_path / "t.tsv") == [
        "a\tb\tc\td\tc low\tc high",
        "12345\t-0.5\t-0.5\t1,234\t-1.0\t0.0",
    ]


def test_two_tables_may_repeat_a_score_but_not_disagree_on_it(laptop, tmp_path):
    renamed = laptop.model_copy(
        update={"systems": laptop.systems | {"007": laptop.systems["vanilla"]}}
    )
    view, evaluated = renamed.view(Layout(tmp_path)), stored(tmp_path, "mtnt", {"007": {}})
    measured = [stored(tmp_path, "mtnt", {"007": {"m": Score(value)}}) for value in (1.5, 1.5, 2)]
    write_tsv(
        frame_of("scores", collected(view, evaluated, measured[:2]).rows), tmp_path / "scores.tsv"
    )
    assert lines(tmp_path / "scores.tsv")[1:] == ["007\tmtnt\tm\t1.5\t\t\t"]
    with pytest.raises(InputError, match="different values of m for 007 on mtnt"):
        collected(view, evaluated, measured)


def test_an_analysis_gets_every_reference_that_the_built_corpus_has(laptop, tmp_path):
    """The settings cannot tell how many: further references outlive `columns` and `fill`."""
    write_rows(tmp_path / "corpora/mtnt", [{"noisy": "x", "target": "a", "references": '["b"]'}])
    texts = Texts(laptop, Layout(tmp_path), "copy-source", "mtnt")
    assert [list(reference) for reference in texts.references()] == [["a"], ["b"]]


def test_a_note_names_an_overlap_once_however_many_cells_it_marks():
    marks = Marks(results=None)
    assert [marks.of_overlap(2, "mine", "posts") for _ in range(2)] == [" †", " †"]
    [note] = marks.notes()
    assert note.endswith("development data: 2 of posts for mine.")
