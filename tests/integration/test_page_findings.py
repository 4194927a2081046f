"""The findings and the words around them, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import noisymt
from browsing import accessibility_faults, dead_links, opened, shown
from comparing import damaged, save_lines, sentences
from helpers import Workplace, save

SOURCE, REFERENCE = sentences(120)
POSTS = [line if at % 2 else f"{line.capitalize()}." for at, line in enumerate(SOURCE)]
GOOD = damaged(REFERENCE, 0.2)
REFUSING = ["I cannot translate this."] * 30 + GOOD[30:]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    suite = tmp_path_factory.mktemp("suite")
    for test in ("posts", "tweets & more"):
        texts = {"source": POSTS, "ref": REFERENCE, "noisy/good": GOOD, "noisy/shy": REFUSING}
        for name, text in texts.items():
            save_lines(suite / test / f"{name}.txt", text)
    noisymt.compare(suite=suite, out=(out := tmp_path_factory.mktemp("out")))
    return out


def test_the_first_finding_names_the_runner_up_and_says_why(report):
    with opened(report / "tests/posts/report.html") as page:
        first = page.locator("#findings li").first
        expect(first).to_contain_text(re.compile(r"good has the highest BLEU.* ahead of shy,"))
        expect(first).to_contain_text("comes from the 30 lines with a refusal")
        expect(page.locator("#findings")).to_contain_text("(25.0%), against 0.0% for good")
        expect(page.locator("[id=table-flags] ~ .scroll").first).to_contain_text("25.0")


def test_a_share_and_a_band_lead_to_their_sentences(report):
    with opened(report / "tests/posts/report.html") as page:
        page.locator("a[href*='cause=refusal']").first.click()
        expect(page.locator("#count")).to_contain_text("30 of 120")
        assert shown(page)[:3] == [1, 2, 3]
        page.locator("a[href*='group=noisiness-2']").first.click()
        expect(page.locator("#count")).to_contain_text("60 of 120")
        assert shown(page)[:3] == [2, 4, 6]


def test_the_page_names_its_languages_and_measures_and_what_is_missing(report):
    with opened(report / "tests/posts/report.html") as page:
        expect(page.locator("h1")).to_contain_text("posts: French to English")
        terms = page.locator("#findings dt").all_inner_texts()
        assert {"BLEU", "chrF", "span", "significant", "good", "shy"} <= set(terms)
        expect(page.locator("#findings")).to_contain_text("There are no clean outputs")
        expect(page.locator("#findings")).to_contain_text("brackets give 95% intervals")


def test_a_test_is_not_called_source(tmp_path):
    source = save_lines(tmp_path / "reddit/source.txt", POSTS)
    assert noisymt.compare({"a": GOOD}, source=source, references=[REFERENCE]).test == "reddit"


def test_a_suites_findings_lead_to_its_tests_sentences(report):
    with opened(report / "report.html") as page:
        assert dead_links(page) == [] and accessibility_faults(page) == {}
        finding = page.locator("#findings li", has_text="On tweets & more, good has")
        finding.get_by_role("link", name="Sentences").click()
        expect(page.locator("h1")).to_contain_text("tweets & more")
        expect(page.locator("#other")).to_have_value("shy")


def test_many_systems_give_few_findings(tmp_path):
    outputs = {f"s{n}": [""] * 2 * n + damaged(REFERENCE, 0.5, n)[2 * n :] for n in range(28)}
    noisymt.compare(outputs, source=POSTS, references=[REFERENCE], out=tmp_path)
    with opened(tmp_path / "report.html") as page:
        assert 1 < page.locator("#findings li").count() <= 8


EXPERIMENT = """
languages: {source: French, target: English}
sources: {fr: {path: fr}, en: {path: en}, good: {path: good}, shy: {path: shy}, near: {path: near}}
corpora:
  clean: {read: {clean: {source: fr}, target: {source: en}}}
  noisy: {concat: [clean], noise: 0.3}
tests: {clean: {}, noisy: {}}
systems:
  good:
    kind: translations
    files: {clean: {source: good}, noisy: {source: good}, noisy.clean: {source: near}}
  shy:
    kind: translations
    files: {clean: {source: shy}, noisy: {source: shy}, noisy.clean: {source: near}}
claims:
  shy-wins: {says: Shy is better., tests: [noisy], above: {shy: [good]}}
"""


def test_an_experiment_introduces_its_systems_and_names_its_claims(tmp_path):
    texts = {"fr": SOURCE, "en": REFERENCE, "good": GOOD, "shy": REFUSING}
    for name, text in (texts | {"near": damaged(REFERENCE, 0.1)}).items():
        save_lines(tmp_path / name, text)
    save(tmp_path / "e.yaml", EXPERIMENT)
    Workplace(tmp_path).snakemake("--config", "experiment=e.yaml")
    with opened(tmp_path / "results/e/report.html") as page:
        findings = page.locator("#findings")
        expect(findings.locator(".warning")).to_be_in_viewport()
        expect(findings).to_contain_text("shy-wins is reversed")
        expect(findings).to_contain_text("The test called clean is another text")
        expect(
            findings.locator("div", has_text=re.compile("^good Another's output"))
        ).to_be_visible()
        assert findings.locator("li").count() <= 8
