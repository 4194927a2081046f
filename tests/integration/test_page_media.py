"""The page on a phone and on paper, in Chromium."""

import math
import re

import pypdfium2
import pytest
from playwright.sync_api import expect

import noisymt
from browsing import accessibility_faults, opened, visit
from comparing import damaged, sentences
from noisymt.report import Number, Table, plots, render
from noisymt.report.comparison.tables import joined
from noisymt.report.page import PROVENANCE, SCORES, Block, Heading, write_page

pytestmark = pytest.mark.xdist_group("page-media")

PHONE = {"width": 375, "height": 700}
SYSTEMS = [f"Lab-{n}_Llama-3.1-70B-Instruct-tuned-on-noisy-posts" for n in range(1, 29)]
METRICS = range(1, 21)


def wide_table(start):
    """No two cells are alike."""
    table = Table("Ranking", ["system"], [[system] for system in SYSTEMS])
    for metric in METRICS:
        values = (start + 100 * metric + row for row in range(len(SYSTEMS)))
        cells = (Number(value, interval=(0.25, 0.75)) for value in values)
        table.add_column(f"group {metric // 8}", f"metric{metric}", cells)
    return table


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """A page with a wide table of two tests, a map and a closed fold."""
    folder = tmp_path_factory.mktemp("tables")
    table = joined({"posts": wide_table(10_000), "tweets": wide_table(20_000)})
    figure = plots.start(plots.PAGE_WIDTH, 2, "A map")[0]
    captions = plots.save_all([plots.Plot("map", "The cost of each kind.", figure)], folder)
    folded = Table("Checksums", ["file", "checksum"], [["tucked-away.txt", "0f" * 64]], 2)
    blocks = [
        Block(SCORES, render("table.html", table=table), captions),
        Block(PROVENANCE, render("folded.html", tables=[folded])),
    ]
    write_page(folder / "report.html", Heading("suite", "2 tests"), [], blocks, folder)
    return folder / "report.html"


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    out, (source, reference) = tmp_path_factory.mktemp("comparison"), sentences(60)
    outputs = {system: damaged(reference, 0.3 + n / 50, n) for n, system in enumerate(SYSTEMS)}
    clean = dict.fromkeys(outputs, damaged(reference, 0.2))
    noisymt.compare(outputs, source=source, references=[reference], clean_outputs=clean, out=out)
    return out / "report.html"


def printed(page):
    """The text of each sheet. No letter may be under 6.5 points, or in the right margin."""
    sheets = []
    for sheet in pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True)):
        text = sheet.get_textpage()
        for part in sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT], max_depth=1):
            scale = math.hypot(*part.get_matrix().get()[:2])
            assert part.get_font_size() * scale >= 6.5
            assert part.get_bounds()[2] <= sheet.get_width() - 42  # 15 mm.
        sheets.append(text.get_text_range())
    return sheets


def test_a_phone_keeps_the_system_in_sight_and_room_for_its_figures(tables):
    with opened(tables) as page:
        page.set_viewport_size(PHONE)
        cells = page.locator("#scores tbody tr").first.locator("td")
        cells.last.scroll_into_view_if_needed()
        expect(cells.nth(1)).to_have_text(SYSTEMS[0])
        expect(cells.nth(1)).to_be_in_viewport(ratio=0.99)
        expect(cells.first).not_to_be_in_viewport()
        name, figure = cells.nth(1).bounding_box(), cells.last.bounding_box()
        assert name["x"] + name["width"] <= figure["x"]
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_map_scrolls_on_a_phone_and_its_text_stays_readable(tables):
    with opened(tables) as page:
        page.set_viewport_size(PHONE)
        pixels_in_a_point = page.locator("figure img").bounding_box()["width"] / (6.3 * 72)
        assert plots.STYLE["font.size"] * pixels_in_a_point >= 10
        page.locator("figure").evaluate("own => { own.scrollIntoView(); own.scrollLeft = 1000 }")
        picture = page.locator("figure img").bounding_box()
        assert picture["x"] + picture["width"] <= PHONE["width"]
        expect(page.locator("figcaption")).to_be_in_viewport(ratio=0.99)
        assert accessibility_faults(page) == {}


@pytest.mark.parametrize("window", [PHONE, {"width": 1280, "height": 800}])
def test_a_wide_table_prints_whole_at_full_size_and_a_fold_prints_open(tables, window):
    with opened(tables) as page:
        page.set_viewport_size(window)
        before = page.locator("main").inner_text()
        text = "\n".join(printed(page))
        values = [start + 100 * m + n for start in (1e4, 2e4) for m in METRICS for n in range(28)]
        assert sorted(map(float, re.findall(r"\d{5}\.0", text))) == values
        assert "tucked-away.txt" in text and "0f" * 64 in re.sub(r"\s", "", text)
        assert page.locator("main").inner_text() == before


def test_each_part_of_a_printed_table_has_the_names_and_its_own_headings(tables):
    with opened(tables) as page:
        page.emulate_media(media="print")
        expect(page.locator("#scores table").nth(1)).to_be_visible()
        for part in page.locator("#scores table").all():
            headings = part.locator("th[scope=col]").all_inner_texts()
            row = part.locator("tbody tr").first.locator("td").all_inner_texts()
            assert (headings[:2], row[:2]) == (["test", "system"], ["posts", SYSTEMS[0]])
            metrics = [int(heading.removeprefix("metric")) for heading in headings[2:]]
            assert [float(cell.split()[0]) for cell in row[2:]] == [1e4 + 100 * m for m in metrics]
            groups = part.locator("th.group").evaluate_all(
                "all => all.flatMap(own => Array(own.colSpan).fill(own.textContent))"
            )
            assert groups == [f"group {metric // 8}" for metric in metrics]


def test_the_sentences_print_only_when_they_are_chosen_and_then_take_little_room(comparison):
    def lines_by_sheet(sheets):
        return [found for sheet in sheets if (found := re.findall(r", line (\d+)", sheet))]

    with opened(comparison) as page:
        sheets = printed(page)
        assert lines_by_sheet(sheets) == []
        assert "printed only when a system or a line is chosen" in "".join(sheets)
        visit(page, system=SYSTEMS[3])
        chosen = lines_by_sheet(printed(page))
        assert [int(line) for sheet in chosen for line in sheet] == [*range(1, 11)]
        assert len(chosen) <= 3
