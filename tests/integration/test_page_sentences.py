"""The sentence browser and its addresses, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import noisymt
from browsing import accessibility_faults, marks, opened, shown, visit
from comparing import damaged, sentences
from noisymt.report.page import SCORES, Block, Finding, Heading, write_page

pytestmark = pytest.mark.xdist_group("page-sentences")

SOURCE, REFERENCE = sentences(60)
SOURCE[:7] = (
    "@zoe salut @zoe et @max",
    "@lou le chat dort",
    "@ana il a 40 ans",
    "@eva le chien mange sa soupe",
    "un cœur sur la route",
    "ma soeur chante",
    "il pleut sur la ville",
)
REFERENCE[:7] = (
    "@zoe hello @zoe and @max",
    "@lou the cat sleeps",
    "@ana he is 40 years old",
    "@eva the dog eats its soup",
    "a heart on the Straße",
    "my sister sings",
    "",
)
OURS = [*REFERENCE[:6], "it rains on the town", *damaged(REFERENCE, 0.2)[7:]]
THEIRS = [*OURS[:7], *damaged(REFERENCE, 0.6, 2)[7:]]
CLEAN = [*OURS[:5], "my sister warbles", *OURS[6:]]
OURS[:4] = "@zoe hello and", REFERENCE[1], "@ana he is 14 years old", "the dog eats its soup"
THEIRS[:4] = REFERENCE[0], "the cat sleeps", "he is 40 years old", ""


def by_line(usual, **unusual):
    """`at9=0.1` gives line 9 that score."""
    return [unusual.get(f"at{line}", usual) for line in range(1, 61)]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    out = tmp_path_factory.mktemp("suite") / "tests/posts"
    noisymt.compare(
        {"ours": OURS, "theirs": THEIRS},
        source=SOURCE,
        references=[REFERENCE],
        clean_source=[f"{line}." for line in SOURCE],
        clean_outputs={"ours": CLEAN, "theirs": [*REFERENCE[:6], *CLEAN[6:]]},
        scores={
            "comet": {
                "ours": by_line(0.8, at7=0.01, at9=0.123, at20=0.5),
                "theirs": by_line(0.8, at9=0.2, at20=0.9, at30=0.1),
            },
            "metricx": {"ours": by_line(3, at12=20), "theirs": by_line(3, at12=19, at14=0)},
        },
        name="posts",
        language="en",
        out=out,
    )
    return out / "report.html"


@pytest.fixture
def page(report):
    with opened(report) as page:
        yield page


def notes(page, row):
    return page.locator("article dd").nth(row).locator("small").all_inner_texts()


def top(page):
    return page.evaluate("scrollY")


def test_a_line_shows_its_imported_scores_and_one_without_shows_none(page):
    visit(page, line=9)
    assert notes(page, 3)[1:] == ["COMET 12.3", "metricx 3.0"]
    visit(page, line=7)
    assert shown(page) == [7] and page.locator("article dd small").count() == 0


@pytest.mark.parametrize(
    ("view", "first", "figure"),
    [
        ({"system": "theirs", "sort": "worst"}, [4], "chrF score 0"),
        ({"system": "ours", "sort": "worst", "metric": "comet"}, [9, 20], "COMET score 12.3"),
        ({"sort": "worst", "metric": "comet"}, [9, 30, 20], "COMET mean 16."),
        ({"system": "ours", "sort": "worst", "metric": "metricx"}, [12], "metricx score 20.0"),
        ({"sort": "loss", "metric": "comet"}, [20, 9], "COMET loss 40.0"),
        ({"sort": "lead", "metric": "comet"}, [30], "COMET lead 70.0"),
        ({"sort": "loss", "metric": "metricx"}, [14, 12], "metricx loss 3.0"),
    ],
)
def test_lines_sort_worst_first_or_by_loss_in_any_score(page, view, first, figure):
    pair = {} if view["sort"] == "worst" else {"system": "ours", "other": "theirs"}
    for control, value in (pair | view).items():
        page.select_option(f"#{control}", value)
    assert shown(page)[: len(first)] == first
    expect(page.locator("article h3 small").first).to_contain_text(figure)
    while page.locator("#more").is_visible():
        page.click("#more")
    assert len(shown(page)) == 60 and shown(page)[-1] == 7  # It has no score.


def test_a_count_of_spans_is_given_beside_the_count_of_lines(page):
    page.locator("td a[href$='system=ours&flag=lost-handles']").click()
    count = "2 of 60 lines. Lost handles in those lines: 3 by ours."
    expect(page.locator("#count")).to_have_text(count)


def test_a_failure_is_that_of_either_system(page):
    visit(page, system="ours", other="theirs", flag="lost-handles")
    assert shown(page) == [1, 2, 3, 4]
    expect(page.locator("#count")).to_contain_text("3 by ours, and 2 by theirs.")
    page.select_option("#flag", "blank")
    count = "1 of 60 lines. ours fails on 0 of those, and theirs on 1."
    expect(page.locator("#count")).to_have_text(count)


@pytest.mark.parametrize(
    ("systems", "expected"),
    [
        ({"system": "ours"}, {"blank": [], "changed-number": [3], "lost-span": [1, 4]}),
        ({"system": "theirs"}, {"blank": [4], "changed-number": [], "lost-span": [2, 3]}),
        (
            {"system": "ours", "other": "theirs"},
            {"blank": [4], "changed-number": [3], "lost-span": [1, 2]},
        ),
    ],
)
def test_each_line_has_one_cause(page, systems, expected):
    for cause, lines in expected.items():
        visit(page, test="posts", **systems, cause=cause)
        assert shown(page) == lines
        expect(page.locator("#cause option:checked")).to_have_text(f"{cause} ({len(lines)})")
    page.select_option("#cause", "unflagged")
    rest = 60 - sum(map(len, expected.values()))
    expect(page.locator("#count")).to_have_text(f"{rest} of 60 lines.")


def test_only_the_lost_copy_of_a_repeated_span_is_marked(page):
    visit(page, system="ours", line=1)
    source = page.locator("article bdi").first.inner_html()
    assert source == '@zoe salut <mark class="lost">@zoe</mark> et <mark class="lost">@max</mark>'
    assert notes(page, 3)[-2:] == ["lost-handles @zoe (1 of 2)", "lost-handles @max"]


def test_search_finds_a_clean_output_and_shows_it(page):
    page.fill("#search", "warbles")
    assert shown(page) == [6]
    assert page.locator("dd:has(mark.hit)").count() == 1
    expect(page.locator("dt:has(+ dd mark.hit)")).to_have_text("ours, from the clean source")


@pytest.mark.parametrize(
    ("words", "line", "row", "hits"),
    [
        ("coeur", 5, 0, ["cœur"]),
        ("SŒUR  chante", 6, 0, ["soeur chante"]),
        ("strasse", 5, 2, ["Straße"]),
        ("stras", 5, 2, ["Straß"]),
        ("sur la route", 5, 0, ["sur la route"]),
        ("@ZOÉ", 1, 2, ["@zoe", "@zoe"]),
    ],
)
def test_search_spells_out_ligatures_and_marks_each_hit(page, words, line, row, hits):
    page.fill("#search", words)
    assert shown(page) == [line]
    assert marks(page, "hit", row) == hits


def test_clear_filters_shows_every_line_and_back_undoes_it(page):
    visit(page, system="ours", other="theirs", cause="lost-span", search="cat", sort="loss")
    assert shown(page) == [2]
    assert accessibility_faults(page) == {}
    page.get_by_role("button", name="Clear filters").click()
    assert shown(page) == [*range(1, 11)] and page.url.endswith("#test=posts")
    page.go_back()
    assert shown(page) == [2]


@pytest.mark.parametrize("section", ["Sentences", "Method"])
def test_the_menu_keeps_the_view_in_the_address(page, section):
    page.select_option("#flag", "blank")
    page.locator("nav").get_by_role("link", name=section).click()
    heading = {"role": "heading", "name": section, "exact": True}
    expect(page.get_by_role(**heading)).to_be_in_viewport()
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#flag")).to_have_value("blank")
    expect(other.get_by_role(**heading)).to_be_in_viewport()
    assert shown(other) == [4]


@pytest.mark.parametrize("name", ["Sentences", "Table"])
def test_a_findings_link_works_the_second_time(page, name):
    tops = []
    for _ in range(2):
        page.evaluate("scrollTo(0, 0)")
        page.locator("#findings").get_by_role("link", name=name).first.click()
        tops.append(top(page))
    assert tops[0] == tops[1] > 0


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ({"test": "tweets", "system": "x"}, "This page has no test “tweets”."),
        ({"system": "mine", "other": "ours"}, "The test posts has no system “mine”."),
        ({"system": "ours", "other": "mine"}, "The test posts has no system “mine”."),
        ({"other": "ours"}, "“ours” needs another system to stand against."),
        ({"flag": "rude"}, "There is no failure “rude”."),
        ({"cause": "lost-handles"}, "There is no cause “lost-handles”."),
        ({"group": "typo"}, "The test posts has no label or subset “typo”."),
        ({"metric": "bleurt"}, "The test posts has no line scores by “bleurt”."),
        ({"sort": "size"}, "The lines cannot be sorted by “size”."),
        ({"sort": "loss"}, "The lines cannot be sorted by loss: choose two systems."),
        ({"line": "two"}, "“two” is no line's number."),
        ({"sytem": "ours"}, "An address has no key “sytem”."),
    ],
)
def test_an_unknown_name_is_named_and_nothing_else_is_shown(page, view, message):
    visit(page, **view)
    expect(page.locator("#count")).to_have_text(f"No line is shown. {message}")
    expect(page.locator("#count")).to_be_in_viewport()
    assert shown(page) == []
    page.click("#clear")
    expect(page.locator("#count")).to_have_text("60 of 60 lines.")


def test_a_failure_that_no_line_has_is_not_an_unknown_name(page):
    visit(page, flag="refusal")
    expect(page.locator("#count")).to_have_text("0 of 60 lines.")
    expect(page.locator("#flag")).to_have_value("refusal")


def test_back_forward_and_reload_return_to_the_readers_place(page):
    visit(page, system="ours")
    page.click("#more")
    page.click("#more")
    link = page.locator("article h3 a").nth(24)
    link.scroll_into_view_if_needed()
    place = top(page)
    link.click()
    assert shown(page) == [25]
    page.go_back()
    assert (len(shown(page)), top(page)) == (30, place)
    expect(link).to_be_focused()
    page.reload()
    expect(link).to_be_in_viewport()
    assert top(page) == place
    page.go_forward()
    assert shown(page) == [25]
    expect(page.locator("article")).to_be_in_viewport()


def test_back_returns_to_the_table_even_from_a_chosen_view(page):
    visit(page, system="theirs")
    link = page.locator("td a[href$='system=ours&flag=lost-handles']")
    link.scroll_into_view_if_needed()
    place = top(page)
    link.click()
    assert top(page) != place
    page.go_back()
    assert top(page) == place
    expect(page.locator("#system")).to_have_value("theirs")


def test_a_page_with_no_sentences_leads_to_those_of_another_and_back(report):
    main = report.parents[2] / "report.html"
    address = "tests/posts/report.html#test=posts&system=ours&other=theirs&cause=blank"
    html = f'<p style="margin: 200vh 0"><a href="{address}">blank lines</a></p>'
    write_page(main, Heading("suite", "1 test"), [Finding("A.")], [Block(SCORES, html)], main)
    with opened(main) as page:
        page.get_by_role("link", name="Scores").click()
        expect(page).to_have_url(re.compile("#scores$"))
        page.get_by_text("blank lines").click()
        expect(page.locator("article")).to_be_in_viewport()
        assert shown(page) == [4]
        page.go_back()
        expect(page.get_by_text("blank lines")).to_be_in_viewport()
        assert page.pdf().startswith(b"%PDF")
