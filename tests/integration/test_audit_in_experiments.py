"""An experiment's texts get the audit that the commands' do, and real outputs pass it."""

import shutil
import sys

import pytest

import noisymt
from comparing import save_lines
from helpers import INPUTS, Workplace, lines, save, scores_in

EXPERIMENT = """
languages: {source: French, target: English}
sources:
  fr: {path: posts.fr}
  clean: {path: clean.fr}
  en: {path: posts.en}
  noisy-output: {path: noisy/alpha.txt}
  clean-output: {path: clean/alpha.txt}
corpora: {posts: {read: {noisy: {source: fr}, clean: {source: clean}, target: {source: en}}}}
tests: {posts: {}}
systems:
  alpha:
    kind: translations
    files: {posts: {source: noisy-output}, posts.clean: {source: clean-output}}
"""
RUN = "--config", "experiment=e.yaml"


@pytest.fixture
def workplace(tmp_path):
    shutil.copytree(INPUTS / "faults/posts", tmp_path, dirs_exist_ok=True)
    save(tmp_path / "e.yaml", EXPERIMENT)
    return Workplace(tmp_path)


def test_missing_and_doubled_references_are_read_as_the_commands_read_them(workplace):
    reference = lines(file := workplace.root / "posts.en")
    save_lines(file, [*(f"{line}\t{line}" for line in reference[:45]), *[""] * 15])
    workplace.snakemake("results/e/scores.tsv", *RUN)
    assert round(scores_in(workplace.root / "results/e")["alpha", "posts", "bleu"], 1) == 70.5


def test_a_broken_clean_output_is_refused_until_the_switch_is_given(workplace):
    clean = lines(file := workplace.root / "clean/alpha.txt")
    save_lines(file, [*clean[:45], *["Error: 429 Too Many Requests"] * 15])
    said = workplace.snakemake("results/e/scores.tsv", *RUN, fails=True)
    assert "alpha.txt (the output of alpha for posts.clean), line 46: 15 lines are" in said
    save(workplace.root / "e.yaml", f"as_is: true\n{EXPERIMENT}")
    workplace.snakemake(*RUN)
    page = (workplace.root / "results/e/report.html").read_text()
    assert page.partition("<li>")[2].startswith("On posts, faulty files were scored as they are")


def test_a_programs_undecoded_output_is_refused(workplace):
    program = "import sys\nfor line in sys.stdin: print(line.strip(), '</s>')"
    save(workplace.root / "mt.py", program)
    mine = f"  mine: {{kind: command, run: [{sys.executable}, mt.py]}}\n"
    save(workplace.root / "e.yaml", EXPERIMENT + mine)
    said = workplace.snakemake("results/e/scores.tsv", *RUN, fails=True)
    assert "the output of mine for posts, line 1: 100% of its lines have special tokens" in said


def test_rocs_mt_in_ukrainian_has_both_references(shared, tmp_path):
    expected = {
        "GPT4-5shot": (25.40, 27.78),
        "NLLB_Greedy": (22.00, 26.21),
        "ONLINE-B": (29.61, 38.99),
        "ONLINE-W": (27.43, 31.46),
    }
    folder, mirror = shared / "outputs/rocs-en-uk", shared / "mirror"
    drops = noisymt.compare(
        folder / "noisy", clean_outputs=folder / "clean", test="rocs-mt-en-uk", mirror=mirror
    ).drops("bleu")
    assert {s: (round(row.noisy, 2), round(row.clean, 2)) for s, row in drops.items()} == expected
    save(
        tmp_path / "e.yaml",
        f"""
languages: {{source: en, target: uk}}
sources: {{output: {{path: {folder}/noisy/ONLINE-B.txt}}}}
tests: {{rocs-mt-en-uk: {{}}}}
systems: {{b: {{kind: translations, files: {{rocs-mt-en-uk: {{source: output}}}}}}}}
""",
    )
    Workplace(tmp_path).snakemake("results/e/scores.tsv", *RUN, f"mirror={mirror}")
    assert round(scores_in(tmp_path / "results/e")["b", "rocs-mt-en-uk", "bleu"], 2) == 29.61


def test_rocs_mt_in_french_has_the_figure_without_typography(shared):
    outputs = shared / "outputs/rocs-en-fr/verbatim"
    results = noisymt.compare(outputs, test="rocs-mt-en-fr", mirror=shared / "mirror")
    gains = [results.ranking("bleu-plain")[s] - bleu for s, bleu in results.ranking("bleu").items()]
    assert 1.8 <= min(gains) < max(gains) < 4
    assert any("Without such typography" in finding for finding in results.findings)


def test_wmts_negated_metricx(shared):
    folder = shared / "outputs/wmt25-en-ja-metricx"
    scores = {"MetricX-24-Hybrid-XL": folder / "scores", "XCOMET-XL": folder / "xcomet"}
    outputs = [folder / f"{system}.txt" for system in ("SH", "KIKIS", "Systran")]
    results = noisymt.compare(outputs, source=folder / "ids.txt", scores=scores, tokeniser="char")
    assert [next(iter(results.ranking(metric))) for metric in scores] == ["KIKIS"] * 2
