"""The page of a comparison, as a reader drives it."""

import csv
import io
import re
import shutil
import subprocess
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import noisymt
from browsing import accessibility_faults, copied, dead_links, marks, opened, shown
from comparing import damaged, sentences
from helpers import save

pytestmark = pytest.mark.xdist_group("page")

HOSTILE = "=1+1 <img src=x onerror=ran=1> & #a_b|{c}%"
CLEAN_SOURCE, REFERENCE = sentences(60)
SOURCE = [line.upper() if at % 2 else line for at, line in enumerate(CLEAN_SOURCE)]
SOURCE[:3] = "@zoe c’est l’été", "c'est 40 euros, un tapis", "le voisin répar la fenêtre"
CLEAN_SOURCE[:3] = *SOURCE[:2], "le voisin répare la fenêtre"
REFERENCE[:3] = "@zoe it is summer", "it is 40 euros, a rug", "the neighbour mends the window"
POOR = ["it is summer", "it is 14 euros, a rug", "the neighbour ripens the window"]
POOR += [SOURCE[3], *damaged(REFERENCE, 0.7)[4:]]
OUTPUTS = {"good": [*REFERENCE[:4], *damaged(REFERENCE, 0.2)[4:]], "poor": POOR, HOSTILE: POOR}
CLEAN_OUTPUT = [*REFERENCE[:4], *damaged(REFERENCE, 0.1)[4:]]


def compared(out, outputs):
    noisymt.compare(
        outputs,
        source=SOURCE,
        references=[REFERENCE],
        clean_source=CLEAN_SOURCE,
        clean_outputs=dict.fromkeys(outputs, CLEAN_OUTPUT),
        labels=["", "case", "typo", f"case,{HOSTILE}"] * 15,
        name="posts",
        out=out,
    )
    return out


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    return compared(tmp_path_factory.mktemp("few"), OUTPUTS)


@pytest.fixture(scope="module")
def thirty(tmp_path_factory):
    outputs = {f"Lab-{n}_Llama-3.1-70B": damaged(REFERENCE, 0.2 + n / 40, n) for n in range(1, 31)}
    return compared(tmp_path_factory.mktemp("thirty"), outputs)


@pytest.fixture
def page(few):
    with opened(few / "report.html") as page:
        yield page


def test_the_first_screen_has_the_findings_and_the_picture(page):
    expect(page.locator("#findings li").first).to_be_in_viewport()
    expect(page.locator("#findings img")).to_be_in_viewport(ratio=1)
    findings = page.locator("#findings li")
    assert findings.get_by_role("link", name="Table").count() == findings.count() > 1
    assert dead_links(page) == []


def test_a_count_leads_to_that_many_sentences(page):
    for link, text, count in [("group=case", "30", 30), ("poor&flag=untranslated", "1.7", 1)]:
        page.locator(f"td a[href$='{link}']").get_by_text(text).click()
        expect(page.locator("#count")).to_have_text(f"{count} of 60 lines.")
        expect(page.locator("article").first).to_be_in_viewport()
        page.keyboard.press("Tab")
        expect(page.locator("#system")).to_be_focused()


def test_reload_back_and_a_pasted_link_restore_the_view(page):
    def view():
        controls = page.locator("#controls :is(select, input)").all()
        return [control.input_value() for control in controls], shown(page)

    start = view()
    page.select_option("#system", HOSTILE)
    page.select_option("#other", "good")
    page.select_option("#group", HOSTILE)
    page.select_option("#sort", "lead")
    before = view()
    page.locator("#search").press_sequentially("chaque")
    after, address = view(), page.url
    assert start != before != after and after[1]
    page.reload()
    expect(page.locator("article").first).to_be_in_viewport()
    assert view() == after
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    assert view() == before
    other = page.context.new_page()
    other.goto(address)
    expect(other.locator("article").first).to_be_in_viewport()
    assert shown(other) == after[1]
    page.locator("article h3 a").nth(2).click()
    expect(page.locator("article")).to_have_count(1)
    assert shown(page) == [before[1][2]]


@pytest.mark.parametrize(
    ("flag", "line", "span"), [("lost-handles", 1, "@zoe"), ("changed-number", 2, "40")]
)
def test_each_kind_of_span_has_a_filter_and_is_marked(page, flag, line, span):
    page.select_option("#flag", flag)
    assert shown(page) == [line]
    assert "".join(marks(page, "lost", 0)) == span


def test_the_words_that_differ_are_marked(page):
    page.fill("#line", "3")
    page.select_option("#system", "poor")
    page.select_option("#other", "good")
    found = [marks(page, "differs", row) for row in range(5)]
    assert found == [["répar"], ["répare"], [], ["ripens"], ["mends"]]


def test_a_label_an_untranslated_line_and_the_largest_drop_can_be_found(page):
    page.select_option("#group", "typo")
    assert shown(page) == [*range(3, 40, 4)]
    page.select_option("#group", "")
    page.select_option("#system", "poor")
    page.select_option("#sort", "drop")
    assert shown(page)[0] == 4
    page.select_option("#flag", "untranslated")
    assert shown(page) == [4]


@pytest.mark.parametrize(
    ("words", "expected"),
    [("c'est", [1, 2]), ("C’EST", [1, 2]), ("l'ete", [1]), ("ripens", [3]), (".*", [])],
)
def test_search_ignores_case_accents_and_apostrophes(page, words, expected):
    page.fill("#search", words)
    assert shown(page) == expected


def test_a_control_that_cannot_work_is_absent_or_says_why(page):
    expect(page.locator("#test")).to_be_hidden()
    expect(page.locator("#other")).to_be_disabled()
    expect(page.locator("#other option:checked")).to_have_text("choose a system first")
    expect(page.locator("#sort option:disabled")).to_contain_text(["a system", "two systems"])
    expect(page.locator("#flag option")).not_to_contain_text(["refusal"])


def test_a_filter_stays_when_the_chosen_system_has_no_such_line(page):
    page.select_option("#flag", "lost-handles")
    page.select_option("#system", "good")
    expect(page.locator("#count")).to_have_text("0 of 60 lines.")


def test_a_small_comparison_claims_no_test_and_marks_only_the_lost_number(tmp_path):
    source, reference = ["12 ans et 2 chats"], ["12 years and 2 cats"]
    noisymt.compare(
        {"a": ["12 years and cats"]}, source=source, references=[reference], out=tmp_path
    )
    with opened(tmp_path / "report.html") as page:
        expect(page.locator("#method")).not_to_contain_text(re.compile("bootstrap|Holm"))
        assert '12 ans et <mark class="lost">2</mark>' in page.locator("article").inner_html()


def test_the_keyboard_alone_filters_and_shows_more(page):
    def tab_to(control):
        for _ in range(200):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id") == control:
                return
        pytest.fail(f"Tab never reaches {control}")

    tab_to("system")
    page.keyboard.press("ArrowDown")
    expect(page).to_have_url(re.compile("system=good"))
    tab_to("more")
    page.keyboard.press("Enter")
    expect(page.locator("article").nth(10)).to_be_focused()


def test_the_link_to_the_provenance_lands_on_its_heading(page):
    page.get_by_role("link", name="Provenance").click()
    assert abs(page.get_by_role("heading", name="Provenance").bounding_box()["y"]) < 20


def test_tables_and_figures_can_be_taken_from_the_page(page, few):
    for form, ending in {"LaTeX": "tex", "Markdown": "md", "TSV": "tsv"}.items():
        assert copied(page, "table-drops", form) == (few / f"tables/drops.{ending}").read_text()
    for ending in ("pdf", "svg"):
        with page.expect_download() as saved:
            page.locator("#findings").get_by_text(f"Save {ending}").click()
        assert saved.value.suggested_filename == f"drops.{ending}"
        assert saved.value.path().read_bytes() == (few / f"figures/drops.{ending}").read_bytes()


def test_users_text_stays_text_in_the_address_and_in_copies(page, few):
    keys = ("test", "system", "other", "flag", "group", "line", "sort")
    page.goto(f"{page.url}#{urlencode(dict.fromkeys(keys, '__proto__') | {'search': HOSTILE})}")
    expect(page.locator("#search")).to_have_value(HOSTILE)
    assert page.evaluate("window.ran") is None and page.locator("img[src=x]").count() == 0
    rows = csv.reader(io.StringIO(copied(page, "table-ranking", "TSV")), delimiter="\t")
    assert f"'{HOSTILE}" in [row[0] for row in rows]
    assert r"\& \#a\_b" in copied(page, "table-ranking", "LaTeX")
    assert not re.search(r"(?<!\\)<img", copied(page, "table-ranking", "Markdown"))


def test_the_method_cites_exactly_what_its_bibtex_holds(page):
    page.locator("#method").get_by_text("Copy LaTeX").click()
    cited = re.findall(r"\\citep\{(\w+)\}", page.evaluate("navigator.clipboard.readText()"))
    entries = re.findall(r"@\w+\{(\w+),", page.locator("#method pre").text_content())
    assert set(cited) == set(entries) >= {"papineni2002bleu", "holm1979procedure"}


def test_thirty_systems_fit_a_phone_and_a_sheet_of_a4(thirty):
    with opened(thirty / "report.html") as page:
        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        page.set_viewport_size({"width": 680, "height": 1000})  # 210 mm, less the margins.
        page.emulate_media(media="print")
        edges = [table.bounding_box() for table in page.locator("table").all()]
        assert max(edge["x"] + edge["width"] for edge in edges) <= 680


def test_axe_finds_no_fault(page):
    page.select_option("#system", "poor")
    assert accessibility_faults(page) == {}


@pytest.mark.parametrize("report", ["few", "thirty"])
def test_tables_and_figures_fit_a_page_of_two_columns(report, request, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    folder = request.getfixturevalue(report)
    parts = [rf"\input{{{file}}}" for file in folder.glob("tables/*.tex")]
    parts += [
        rf"\begin{{figure*}}\centering\includegraphics{{{file}}}\end{{figure*}}"
        for file in folder.glob("figures/*.pdf")
    ]
    start = r"""\documentclass[11pt,a4paper,twocolumn]{article}\usepackage[margin=2.5cm]{geometry}
    \usepackage{booktabs,graphicx}\begin{document}"""
    save(tmp_path / "a.tex", start + "\n".join(parts) + r"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert not re.findall("Overfull.*|Float too large.*", run.stdout)
