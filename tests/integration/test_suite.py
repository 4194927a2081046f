"""Several tests in one report, as a user runs it."""

import base64
import gzip
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
import sacrebleu

import noisymt as package
from comparing import damaged, save_lines, sentences
from helpers import Workplace, noisymt, save

SHARES = {"good": 0.2, "poor": 0.8}
CHINESE = [f"今天第{n}位邻居在花园里修理{'自行车' if n % 2 else '窗户'}。" for n in range(40)]


def write_suite(folder):
    for seed, name in enumerate(["posts", "news"]):
        source, reference = sentences(60, seed)
        save_lines(folder / name / "source.fr", map(str.upper, source))
        save_lines(folder / name / "ref.en", reference)
        for system, share in SHARES.items():
            save_lines(folder / name / f"noisy/{system}.txt", damaged(reference, share))
    save_lines(folder / "news/clean-source.fr", source)
    save_lines(folder / "news/noisy/visitor.txt", damaged(reference, 0.1))
    for system in [*SHARES, "visitor"]:
        save_lines(folder / f"news/clean/{system}.txt", damaged(reference, 0.05))
        save_lines(folder / f"news/scores/comet/{system}.txt", [0.5] * 60)
        save_lines(folder / f"news/scores/comet/clean/{system}.txt", [0.75] * 60)
    return folder


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    suite = write_suite(tmp_path_factory.mktemp("suite"))
    done = noisymt("compare", "--suite", suite, "--out", out := suite / "report")
    assert done.returncode == 0, done.stderr
    return out


def sheet(folder, name):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t")


def test_each_test_has_the_rows_that_it_gets_alone(report):
    news = report.parent / "news"
    alone = package.compare(
        news / "noisy",
        **{"source": news / "source.fr", "references": news / "ref.en"},
        **{"clean_source": news / "clean-source.fr", "clean_outputs": news / "clean"},
        scores={"comet": news / "scores/comet"},
        clean_scores={"comet": news / "scores/comet/clean"},
    )
    for name in ("scores", "significance", "robustness", "ranks"):
        rows = sheet(report, name)
        rows = (
            rows[rows["test"].str.startswith("news")]
            .reset_index(drop=True)
            .fillna({"signature": ""})
        )
        pd.testing.assert_frame_equal(rows, getattr(alone, name), check_dtype=False, atol=1e-5)


def test_the_mean_leaves_out_a_system_that_lacks_a_test(report):
    ranks = sheet(report, "ranks").query("metric == 'bleu'").set_index(["test", "system"])
    assert ranks.loc["all"].index.tolist() == ["good", "poor"]
    references = [sentences(60, seed)[1] for seed in range(2)]
    scores = [sacrebleu.corpus_bleu(damaged(text, 0.2), [text]).score for text in references]
    assert ranks["value"]["all", "good"] == pytest.approx(sum(scores) / 2)
    table = (report / "tables/main-bleu.md").read_text()
    assert [row.split(" | ")[2:] for row in table.splitlines() if "visitor" in row] == [
        ["–", "– |"]
    ]
    assert (
        (report / "findings.md").read_text().startswith("- Over news and posts, good has the best")
    )


def test_the_page_says_which_tests_a_system_has_and_keeps_a_metrics_spelling(report):
    page = (report / "report.html").read_text()
    assert "<dt>good</dt> <dd>It has outputs for every test.</dd>" in page
    assert "<dt>visitor</dt> <dd>It has outputs for news.</dd>" in page
    assert "chrF on each test" in page and "ChrF" not in page


def test_the_main_tables_compile_in_two_columns(report, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    tables = "\n".join(
        (report / f"tables/main-{m}.tex").read_text() for m in ("bleu", "comet-drop")
    )
    start = (
        r"\documentclass[twocolumn]{article}\usepackage[T1]{fontenc}\usepackage{booktabs,graphicx}"
    )
    save(tmp_path / "a.tex", f"{start}\\begin{{document}}\n{tables}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


def test_each_test_has_its_own_tokeniser_and_a_second_run_leaves_no_old_test(tmp_path):
    suite, out = write_suite(tmp_path / "suite"), tmp_path / "out"
    shutil.rmtree(suite / "news")
    package.compare(suite=suite, out=out)
    (suite / "posts").rename(suite / "posts-en")
    save_lines(suite / "posts-zh/source.txt", sentences(40)[0])
    save_lines(suite / "posts-zh/refA.txt", CHINESE)
    save_lines(suite / "posts-zh/noisy/good.txt", [line.replace("窗户", "门") for line in CHINESE])
    signatures = package.compare(suite=suite, out=out).scores.query("metric == 'bleu'")
    signatures = dict(signatures[["test", "signature"]].to_numpy())
    assert "tok:zh" in signatures["posts-zh"] and "tok:13a" in signatures["posts-en"]
    assert {page.parent.name for page in out.glob("tests/*/report.html")} == {
        "posts-en",
        "posts-zh",
    }


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("crapbnk/noisy/a.txt", "crapbnk: it has no source.*did you mean 'crapbank'"),
        ("empty/source.txt", "empty: it has no folder noisy/"),
        ("posts/source.txt", r"source\.fr and .*source\.txt are both the test's source"),
        ("all/noisy/a.txt", "stands for the mean over tests"),
        ("posts.clean/noisy/a.txt", "the sheets use such names"),
        ("noisy/a.txt", "a suite has a folder for each test"),
        ("posts/clean-source.fr", "posts: A clean source needs the clean outputs too"),
    ],
)
def test_a_faulty_folder_is_named_before_any_test_is_scored(tmp_path, file, message):
    save(write_suite(tmp_path / "suite") / file, "a line\n")
    with pytest.raises(package.InputError, match=message):
        package.compare(suite=tmp_path / "suite", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_suite_can_fail_a_check(tmp_path):
    suite, check = write_suite(tmp_path / "suite"), ("--baseline", "good", "--fail-if")
    for way, status, words in [
        ("worse", 3, "poor is significantly worse"),
        ("less-robust", 3, "noise takes"),
    ]:
        done = noisymt("compare", "--suite", suite, "--out", tmp_path / "out", *check, way)
        assert (done.returncode, words in done.stderr) == (status, True), done.stderr


def test_tests_that_are_each_too_small_can_fail_a_check_together(tmp_path):
    for seed in range(6):
        source, reference = sentences(20, seed)
        released = damaged(reference, 0.1, seed)
        texts = {"source": source, "ref": reference, "noisy/released": released}
        texts["noisy/new"] = [f"{line} thing" for line in released[:3]] + released[3:]
        for name, text in texts.items():
            save_lines(tmp_path / f"suite/t{seed}/{name}.txt", text)
    check = "--baseline", "released", "--fail-if", "worse"
    done = noisymt("compare", "--suite", tmp_path / "suite", "--out", tmp_path / "out", *check)
    assert done.returncode == 3 and "in the mean BLEU" in done.stderr


def test_a_blind_tests_sentences_stay_out_of_every_page(tmp_path):
    secret = "@lou personne ne doit lire cette phrase"
    for seed, name in enumerate(["a-open", "crapbank-blind"]):
        source, reference = ([f"{word} {seed}{n}" for n in range(20)] for word in ("un", "one"))
        texts = {"source": [secret, *source], "ref": ["@lou nobody may read this", *reference]}
        for file, text in (texts | {"noisy/a": ["nobody may read this", *reference]}).items():
            save_lines(tmp_path / f"suite/{name}/{file}.txt", text)
    suite = package.compare(suite=tmp_path / "suite", out=tmp_path / "out")
    assert suite.flags.query("flag == 'lost-handles'")["detail"].tolist() == ["", ""]
    pages = [
        (tmp_path / f"out/tests/{n}/report.html").read_text() for n in ("a-open", "crapbank-blind")
    ]
    packed = [re.findall(r'id="packed"[^>]*>([^<]+)<', page) for page in pages]
    assert packed[1] == []
    sentences_shown = gzip.decompress(base64.b64decode(packed[0][0])).decode()
    assert "un 01" in sentences_shown and "personne" not in sentences_shown + "".join(pages)


EXPERIMENT = """
languages: {source: French, target: English}
sources:
  posts-fr: {path: posts/source.fr}
  posts-en: {path: posts/ref.en}
  news-fr: {path: news/source.fr}
  news-en: {path: news/ref.en}
  good-posts: {path: posts/noisy/good.txt}
  good-news: {path: news/noisy/good.txt}
  poor-posts: {path: posts/noisy/poor.txt}
  poor-news: {path: news/noisy/poor.txt}
corpora:
  news: {read: {noisy: {source: news-fr}, target: {source: news-en}}}
  posts: {read: {noisy: {source: posts-fr}, target: {source: posts-en}}}
tests: {news: {}, posts: {}}
systems:
  good: {kind: translations, files: {posts: {source: good-posts}, news: {source: good-news}}}
  poor: {kind: translations, files: {posts: {source: poor-posts}, news: {source: poor-news}}}
tables:
  chrf: {kind: main, title: chrF on both tests, metric: chrf}
"""


def test_an_experiment_gets_the_same_table(report, tmp_path):
    save(write_suite(tmp_path) / "e.yaml", EXPERIMENT)
    Workplace(tmp_path).snakemake("--config", "experiment=e.yaml")
    results = tmp_path / "results/e"
    ours, theirs = (
        sheet(folder, "ranks").query("test == 'all'").reset_index(drop=True)
        for folder in (results, report)
    )
    pd.testing.assert_frame_equal(ours, theirs)
    for table, same in {"compare.main": "main-bleu", "chrf": "main-chrf"}.items():
        rows = [
            [
                row.replace(" ‡", "")
                for row in file.read_text().splitlines()
                if row.startswith("| poor")
            ]
            for file in (results / f"tables/{table}.md", report / f"tables/{same}.md")
        ]
        assert rows[0] == rows[1] != []


def test_published_shares_and_drops_without_typography(shared, tmp_path):
    outputs, rocs = shared / "outputs", tmp_path / "rocs-mt-en-de"
    shutil.copytree(outputs / "crapbank/verbatim", tmp_path / "crapbank/noisy")
    drops = {"GPT4-5shot": 3.49, "NLLB_Greedy": 6.39, "ONLINE-W": 17.31}
    for side in ("noisy", "clean"):
        for system in drops:
            file = Path(side, f"{system}.txt")
            save(rocs / file, (outputs / "rocs-en-de" / file).read_bytes())
    suite = package.compare(suite=tmp_path, mirror=shared / "mirror")
    ranks = suite.ranks.query("metric == 'bleu-words-drop'").set_index("system")
    assert ranks["value"].round(2).to_dict() == drops
    gaps = suite.gaps.query("metric == 'bleu' and system == 'TowerInstruct-7B-v0.2'")
    shares = gaps.set_index(["other", "cause"])["share"]
    for other, (whole, expected) in {
        "Mistral-7B-Instruct-v0.3": (
            11.08,
            {"unflagged": 5.53, "refusal": 0.14, "runaway": 3.06},
        ),
        "Llama-3.1-8B-Instruct": (6.35, {"unflagged": 2.98, "refusal": 0.75}),
        "gemma-2-9b-it": (4.95, {"unflagged": 2.48}),
    }.items():
        assert shares[other].sum() == pytest.approx(whole, abs=0.006)
        # The rest is lost spans. A line's flags move a little between releases.
        assert shares[other][list(expected)].to_dict() == pytest.approx(expected, abs=0.08)
    assert any("Mistral-7B-Instruct-v0.3" in text and "line 277" in text for text in suite.findings)
