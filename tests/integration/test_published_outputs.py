"""Comparisons of real systems' published outputs, against values that sacreBLEU gave."""

import pytest

import noisymt
from comparing import save_lines
from helpers import Workplace, lines, save
from noisymt.corpora.named import catalogue, fetch_test

# Noisy and clean BLEU, the drop's interval by post, noisy and clean chrF, consistency, and three
# labels.
ROCS = {
    "GPT4-5shot": [40.79, 46.60, 4.9, 6.7, 62.83, 66.71, 74.01, 5.74, 6.81, 7.08],
    "NLLB_Greedy": [34.01, 41.96, 7.1, 8.9, 56.51, 62.43, 64.36, 11.34, 10.61, 9.22],
    "ONLINE-W": [47.06, 65.99, 17.3, 20.5, 65.78, 78.93, 63.73, 26.91, 28.00, 23.22],
}
LABELS = {"acronymisation": 277, "devowelling": 122, "capitalisation": 1059}
KEYS = ["system", "test", "metric"]
PMUMT = """
languages: {source: French, target: English}
sources: {noisy: {path: noisy}, clean: {path: clean}}
tests: {pmumt: {}}
systems: {a: {kind: translations, files: {pmumt: {source: noisy}, pmumt.clean: {source: clean}}}}
"""


def compare(shared, test, outputs, **given):
    return noisymt.compare(outputs, test=test, name="t", mirror=shared / "mirror", **given)


def test_rocs_mt(shared):
    folder = shared / "outputs/rocs-en-de"
    outputs = [folder / f"noisy/{system}.txt" for system in ROCS]
    found = compare(shared, "rocs-mt-en-de", outputs, clean_outputs=folder / "clean")
    drops, scores = found.robustness.set_index(KEYS), found.scores.set_index(KEYS)["value"]
    for system, (noisy, clean, low, high, *rest) in ROCS.items():
        bleu, chrf = (drops.loc[system, "t", metric] for metric in ("bleu", "chrf"))
        labelled = [drops.loc[system, f"t/{label}", "bleu"] for label in LABELS]
        ours = [bleu.noisy, bleu.clean, chrf.noisy, chrf.clean, scores[system, "t", "consistency"]]
        assert [*ours, *(own["drop"] for own in labelled)] == pytest.approx(
            [noisy, clean, *rest], abs=0.0051
        )
        assert [bleu.ci_low, bleu.ci_high] == pytest.approx([low, high], abs=0.2)
        assert [own.lines for own in labelled] == [*LABELS.values()]
    assert found.flags.query("flag == 'blank'")["system"].tolist() == ["GPT4-5shot"] * 19


def test_imported_comet_and_a_blind_test(shared, tmp_path):
    folder = shared / "outputs/crapbank-blind"
    found = compare(
        shared, "crapbank-blind", folder / "noisy", scores={"comet": folder / "comet"}, out=tmp_path
    )
    scores = found.scores.set_index(KEYS)["value"]
    expected = {
        "nllb-200-3.3B": [37.06, 53.00, 73.17],
        "TowerInstruct-7B-v0.2": [45.59, 61.07, 79.05],
    }
    for system, values in expected.items():
        assert [scores[system, "t", m] for m in ("bleu", "chrf++", "comet")] == pytest.approx(
            values, abs=0.0051
        )
    assert 'id="packed"' not in (tmp_path / "report.html").read_text()


def test_the_refusals_that_the_outputs_authors_found_are_flagged(shared):
    folder = shared / "outputs/crapbank"
    flags = compare(shared, "crapbank", folder / "verbatim").flags.query("flag == 'refusal'")
    theirs = {
        (f.stem, n)
        for f in folder.glob("noisy/*")
        for n, line in enumerate(lines(f), 1)
        if "REFUSAL" in line
    }
    assert theirs <= set(zip(flags["system"], flags["line"], strict=True))
    assert 10 < len(theirs) <= len(flags) < 25


def test_human_translations_from_japanese_are_seldom_flagged(shared):
    source, human = (
        [
            line
            for part in ("colloq", "variant")
            for line in lines(shared / f"outputs/phemt/{part}.{end}")
        ]
        for end in ("orig.ja", "en")
    )
    flags = noisymt.compare({"human": human}, source=source, language="en").flags
    assert flags["line"].nunique() < 0.015 * len(source)


@pytest.mark.parametrize("language", ["de", "fr", "uk"])
def test_rocs_mts_human_translations_are_seldom_flagged(shared, language):
    test = fetch_test(f"rocs-mt-en-{language}", shared / "mirror")
    human = [line.partition("\t")[0] for line in test.references[0]]
    flags = noisymt.compare({"human": human}, source=test.source, language=language).flags
    assert flags["line"].nunique() < 0.015 * len(human)


def test_chinese_is_called_foreign_only_where_it_has_foreign_words(shared):
    folder = shared / "outputs/wmt24-en-zh-social"
    outputs = [folder / f"{system}.txt" for system in ("GPT-4", "Llama3-70B", "ONLINE-B")]
    flags = noisymt.compare(
        outputs, source=folder / "src.txt", references=[folder / "ref.txt"]
    ).flags
    foreign = flags.query("flag in ('wrong-language', 'off-topic')")
    assert foreign[["system", "line"]].to_numpy().tolist() == [
        ["Llama3-70B", n] for n in (12, 88, 492)
    ]


@pytest.mark.parametrize("name", catalogue().tests)
def test_each_named_test_has_its_stated_size(shared, name):
    test = catalogue().tests[name]
    for file in (catalogue().sources[source].file_name for source in test.named("source")):
        if not (shared / "mirror" / file).exists():
            pytest.skip(f"the mirror has no {file}")
    found = fetch_test(name, shared / "mirror")
    assert len(found.source) == len(found.labels or found.source) == test.lines


def test_pmumts_corrections_have_their_own_reference(shared, tmp_path):
    test = fetch_test("pmumt", shared / "mirror")
    perfect = {"noisy": test.references[0], "clean": test.clean_references[0]}
    twin = {"clean_outputs": {"a": perfect["clean"]}, "as_is": True}
    found = compare(shared, "pmumt", {"a": perfect["noisy"]}, **twin)
    assert found.robustness["drop"].abs().max() == pytest.approx(0)
    for name, text in perfect.items():
        save_lines(tmp_path / name, text)
    save(tmp_path / "mine.yaml", f"as_is: true\n{PMUMT}")
    config = "--config", "experiment=mine.yaml", f"mirror={shared / 'mirror'}"
    Workplace(tmp_path).snakemake(sheet := "results/mine/robustness.tsv", *config)
    assert lines(tmp_path / sheet)[1].split("\t")[:6] == ["a", "pmumt", "bleu", "100", "100", "0"]


def test_an_experiment_uses_a_tests_name(shared, tmp_path):
    save(tmp_path / "mine.yaml", "languages: {source: en, target: de}\ntests: {rocs-mt-en-de: {}}")
    config = "--config", "experiment=mine.yaml", f"mirror={shared / 'mirror'}"
    Workplace(tmp_path).snakemake(labels := "results/mine/work/labels/rocs-mt-en-de.txt", *config)
    assert lines(tmp_path / labels) == lines(shared / "outputs/rocs-en-de/labels.txt")
