"""A whole report, from the real DAG, on other people's translations of awkward text."""

import base64
import csv
import gzip
import shutil
import subprocess

import pytest
import sacrebleu
from playwright.sync_api import expect

from browsing import accessibility_faults, dead_links, opened, shown
from helpers import Workplace, lines, save, scores_in
from noisymt.core.errors import InputError
from noisymt.experiment.load import load_experiment

pytestmark = pytest.mark.xdist_group("report")

SCRIPT = "</script><script>window.ran = 1</script><img src=x> 50% & #x_y $z 😀 中"
SECRET = "personne ne doit lire cette phrase"
SOURCES = [f"la phrase numéro {n} parle de {'chats' if n % 2 else 'pluie'}" for n in range(40)]
REFERENCES = [f"sentence number {n} is all about {'cats' if n % 2 else 'rain'}" for n in range(40)]
SOURCES[:2], REFERENCES[:2] = [SCRIPT, f"@zoe {SECRET}"], [SCRIPT, "@zoe nobody may read this"]
GOOD = [*REFERENCES[:-1], "no idea"]
POOR = [line.replace("all about", "on") for line in REFERENCES]
POOR[1], POOR[4], POOR[6] = "nobody may read this", "sentence", "rain rain rain rain rain rain"

EXPERIMENT = r"""
description: <script>window.ran = 1</script>
languages: {source: French, target: English}
sources:
  test: {path: test.tsv, credit: <b>Credit</b>}
  blind: {path: blind.tsv}
  rows: {path: rows.tsv}
  marks: {path: marks}
  good: {path: good}
  poor: {path: poor}
  poor-variants: {path: poor-variants}
corpora:
  posts:
    read:
      noisy: {source: test, format: tsv, field: 1}
      target: {source: test, format: tsv, field: 2}
  hidden:
    read:
      noisy: {source: blind, format: tsv, field: 1}
      target: {source: blind, format: tsv, field: 2}
  rows:
    read:
      noisy: {source: rows, format: tsv, field: 1}
      target: {source: rows, format: tsv, field: 2}
tests:
  posts:
    subsets: {dry: {matching: phrase, without: pluie}}
    variants:
      {corpus: rows, marks: marks, closed_by: ok, label: '<(\w)>', kinds: {a: accents, s: $pelling}}
  hidden: {blind: true}
systems:
  good: {kind: translations, files: {posts: {source: good}}}
  twin: {kind: translations, files: {posts: {source: good}}}
  poor:
    kind: translations
    files: {posts: {source: poor}, posts.variants: {source: poor-variants}}
tables:
  bleu: {kind: scores, title: "BLEU 😀 & more", tests: [posts, posts/dry, hidden]}
  quoted: {kind: outputs, title: Outputs, lines: [1, 2]}
  kinds: {kind: noise-kinds, title: Kinds, tests: [posts]}
claims:
  better: {says: Good is better., tests: [posts], above: {good: [poor]}}
  longer: {says: Poor is longer., tests: [posts], metric: length-ratio, above: {poor: [good]}}
  same: {says: Good beats its twin., tests: [posts/dry], above: {good: [twin]}}
"""
# Each row's marks, reference and output. Only those with an output have one known error, or none.
VARIANTS = [
    ("<a><s>", "x", None),
    ("<a>", "a b c d e", "a b c d x"),
    ("<z>", "x", None),
    ("ok", "a b c d f", "a b c d f"),
    ("ok", "x", None),
    ("<a>", "g h i j k", "g h i j k"),
    ("<a>", "g h i j k", "g h i"),
    ("ok", "g h i j k", "g h i j k l"),
]


def write_experiment(folder, text=EXPERIMENT):
    files = {
        "test.tsv": map("\t".join, zip(SOURCES, REFERENCES, strict=True)),
        "blind.tsv": [f"@max {SECRET} !\t@max nobody may read this"],
        "rows.tsv": [f"source {n}\t{row[1]}" for n, row in enumerate(VARIANTS)],
        "marks": [row[0] for row in VARIANTS],
        "poor-variants": [row[2] for row in VARIANTS if row[2]],
        "good": GOOD,
        "poor": POOR,
    }
    for name, content in files.items():
        save(folder / name, "".join(f"{line}\n" for line in content))
    return save(folder / "mine.yaml", text)


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    workplace = Workplace(tmp_path_factory.mktemp("report"))
    write_experiment(workplace.root)
    workplace.snakemake("--config", "experiment=mine.yaml")
    return workplace


@pytest.fixture(scope="module")
def results(workplace):
    return workplace.root / "results/mine"


@pytest.fixture
def page(results):
    with opened(results / "report.html") as page:
        expect(page.locator("#count")).to_have_text("39 of 39 lines.")
        yield page


def table(results, name):
    return list(csv.reader(lines(results / "tables" / f"{name}.tsv"), delimiter="\t"))


def test_given_translations_and_subsets_are_scored(results):
    scores = scores_in(results)
    dry = [text[1::2] for text in (POOR, REFERENCES)]
    expected = sacrebleu.corpus_bleu(dry[0], [dry[1]]).score
    assert scores["poor", "posts/dry", "bleu"] == pytest.approx(expected)
    assert scores["poor", "posts", "shortened"] == scores["poor", "posts", "runaway"] == 2.5
    rows = {row[0]: row for row in table(results, "bleu")}
    assert rows["good"][rows["system"].index("posts note")] == "‡"
    assert rows["good"][4] == ""
    markdown = lines(results / "tables/bleu.md")
    assert [row.split()[1] for row in markdown[4:7] if "**" in row] == ["good", "twin"]


def test_each_verdict(results):
    verdicts = [row[:2] for row in table(results, "claims")[1:]]
    assert verdicts == [["better", "holds"], ["longer", "reversed"], ["same", "undecided"]]


def test_the_cost_of_a_kind_pairs_each_row_with_its_correction(results):
    def bleu(*rows):
        _, references, outputs = zip(*(VARIANTS[n] for n in rows), strict=True)
        return sacrebleu.corpus_bleu(outputs, [references]).score

    scores = scores_in(results)
    assert scores["poor", "posts", "noise-cost-a"] == pytest.approx(bleu(3, 7, 7) - bleu(1, 5, 6))
    assert [row[:4] for row in table(results, "kinds")[1:]] == [
        ["accents", "3", "2", ""],
        ["$pelling", "", "", ""],
    ]


def test_the_page_opens_with_the_findings(page):
    expect(page.locator("#findings li").first).to_contain_text("good has the highest BLEU")
    expect(page.locator("#findings li").first).to_contain_text("twin is not significantly behind")
    expect(page.locator("#findings")).to_contain_text("cover the test sample only")


def test_a_claim_leads_to_its_table_and_no_section_is_empty(page):
    assert dead_links(page) == []
    page.locator(".claim").first.get_by_role("link").click()
    expect(page.get_by_role("heading", name="BLEU 😀 & more")).to_be_in_viewport()
    assert "Training" not in page.locator("h2").all_inner_texts()
    assert accessibility_faults(page) == {}


def test_search_filter_and_sort(page):
    page.click("#more")
    assert shown(page) == [1, *range(3, 22)]
    page.fill("#search", "NUMÉRO 17")
    assert shown(page) == [18]
    page.fill("#search", "")
    page.select_option("#group", "dry")
    assert shown(page) == [*range(4, 23, 2)]
    page.select_option("#group", "")
    failures = {"shortened": [5, 40], "runaway": [7], "lost-numbers": [5, 7, 40]}
    for failure, expected in failures.items():
        page.select_option("#flag", failure)
        assert shown(page) == expected
    page.select_option("#system", "good")
    assert shown(page) == [40]
    page.select_option("#flag", "")
    page.select_option("#other", "poor")
    page.select_option("#sort", "lead")
    assert shown(page)[:2] == [7, 5]


def test_each_test_has_its_findings_and_its_own_address(workplace, tmp_path):
    moved = Workplace(shutil.copytree(workplace.root, tmp_path / "moved"))
    save(moved.root / "blanks", "\n" * 8)
    more = """  rows: {}\n  hidden: {blind: true}\nsystems:
  mute: {kind: translations, files: {rows: {source: blanks}}}
  fluent: {kind: translations, files: {rows: {source: rows, format: tsv, field: 2}}}
"""
    text = EXPERIMENT.replace("sources:\n", "sources:\n  blanks: {path: blanks}\n")
    save(moved.root / "mine.yaml", text.replace("  hidden: {blind: true}\nsystems:\n", more))
    moved.snakemake("--config", "experiment=mine.yaml")
    with opened(moved.root / "results/mine/report.html") as page:
        for words in ("On posts, ", "On rows, ", "mute leaves 8 of the 8 lines"):
            expect(page.locator("#findings")).to_contain_text(words)
        page.select_option("#test", "rows")
        page.reload()
        expect(page.locator("#count")).to_have_text("8 of 8 lines.")


def test_markup_is_shown_as_text(page):
    expect(page.locator("article bdi").first).to_have_text(SCRIPT)
    expect(page.locator("table.wraps").last).to_contain_text(SCRIPT)
    assert page.evaluate("window.ran") is None
    expect(page.locator("#provenance table", has_text="<b>Credit</b>")).to_have_count(1)
    assert page.locator("#provenance b, img[src=x]").count() == 0


def test_a_blind_sentence_is_left_out_even_where_another_test_has_it(page):
    packed = gzip.decompress(base64.b64decode(page.locator("#packed").text_content())).decode()
    assert "pluie" in packed and "personne" not in packed + page.content()
    page.fill("#search", "personne")
    expect(page.locator("#count")).to_have_text("0 of 39 lines.")


def test_no_flag_quotes_a_line_that_a_blind_test_shares(results):
    flagged = [row.split("\t") for row in lines(results / "flags.tsv")]
    assert [row[3:] for row in flagged if row[2] == "2"] == [["lost-handles", ""]]


@pytest.mark.parametrize("width", [1280, 400])
def test_the_page_fits_its_window(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("for (const part of document.querySelectorAll('details')) part.open = true")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert {*page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")} == {True}


def test_the_latex_tables_compile(results, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    tables = "\\clearpage\n".join(file.read_text() for file in results.glob("tables/*.tex"))
    assert tables.count(r"\begin{tabular}") == len(list(results.glob("tables/*.tsv"))) > 0
    start = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{booktabs,graphicx}"
    save(tmp_path / "a.tex", rf"{start}\begin{{document}}" + "\n" + rf"{tables}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout.decode(errors="replace")


def test_snakemakes_own_report(workplace):
    workplace.snakemake("--report", "own.html", "--config", "experiment=mine.yaml")
    assert "lengths-posts.pdf" in (workplace.root / "own.html").read_text()


def test_a_test_that_stops_being_blind_gets_its_analyses(workplace, tmp_path):
    moved = Workplace(shutil.copytree(workplace.root, tmp_path / "moved"))
    save(moved.root / "mine.yaml", EXPERIMENT.replace("{blind: true}", "{}"))
    moved.snakemake("results/mine/tables/failures.tsv", "--config", "experiment=mine.yaml")
    assert "hidden (% shortened)" in table(moved.root / "results/mine", "failures")[0]


def test_a_subset_with_no_lines_is_named_and_the_rest_is_reported(workplace, tmp_path):
    moved = Workplace(shutil.copytree(workplace.root, tmp_path / "moved"))
    save(moved.root / "mine.yaml", EXPERIMENT.replace("matching: phrase", "matching: zzz"))
    output = moved.snakemake("--config", "experiment=mine.yaml", fails=True)
    assert "tests.posts.subsets.dry: no line of the test is in it." in output
    assert "Traceback" not in output
    assert "failed or not run" in (moved.root / "results/mine/partial/report.html").read_text()


def test_a_changed_subset_is_scored_afresh_even_without_snakemakes_hooks(workplace, tmp_path):
    moved = Workplace(shutil.copytree(workplace.root, tmp_path / "moved"))
    save(moved.root / "mine.yaml", EXPERIMENT.replace("without: pluie", "without: chats"))
    moved.snakemake("results/mine/scores.tsv", "--no-hooks", "--config", "experiment=mine.yaml")
    output, reference = ([text[1], *text[2::2]] for text in (POOR, REFERENCES))
    found = scores_in(moved.root / "results/mine")["poor", "posts/dry", "bleu"]
    assert found == pytest.approx(sacrebleu.corpus_bleu(output, [reference]).score)


def test_an_experiment_with_nothing_to_score_still_gets_its_page(tmp_path):
    workplace = Workplace(tmp_path)
    write_experiment(
        tmp_path, EXPERIMENT.partition("tests:\n")[0] + "tests: {hidden: {blind: true}}"
    )
    workplace.snakemake("--config", "experiment=mine.yaml")
    assert scores_in(tmp_path / "results/mine") == {}
    assert "Provenance" in (tmp_path / "results/mine/report.html").read_text()


def test_a_translation_of_another_length_is_refused(tmp_path):
    workplace = Workplace(tmp_path)
    write_experiment(tmp_path)
    save(tmp_path / "good", "one line\n")
    target = "results/mine/translations/good/posts.txt"
    output = workplace.snakemake(target, "--config", "experiment=mine.yaml", fails=True)
    assert "good has 1 lines but the test 'posts' has 40 lines" in output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("without: pluie", "without: '('", "subsets.dry.without: this is not a regular expression"),
        ("tests: [posts/dry]", "tests: [posts/wet]", "claims.same.tests: there is no test or sub"),
        ("tests: [posts/dry]", "tests: [hidden]", "systems.good.files has no translation of 'hid"),
        ("good: [twin]", "good: [good]", "'good' is compared with itself"),
        ("posts.variants:", "posts.clean:", "systems.poor.files: there is no text 'posts.clean'"),
        ("  twin: {kind", "  reference: {kind", "systems.reference: a report gives this name"),
        ("lines: [1, 2]", "tests: [posts/dry]", "is a subset, and this table shows only whole"),
        ("  quoted:", "  cost:", "tables.cost: every report has a table of this name"),
        ("noise-kinds", "noise-ratio", "'posts' needs both a `clean` and a `noisy` column"),
        ("claims:", "attention: {systems: [good]}\nclaims:", "no system that is neural"),
        ("claims:", "attention: {lines: {hidden: [1]}}\nclaims:", "'hidden' is blind"),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, message):
    with pytest.raises(InputError) as error:
        load_experiment(write_experiment(tmp_path, EXPERIMENT.replace(old, new)))
    assert message in str(error.value)
