"""What a reader takes from a page: its map, its tables, its method and its command."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import sacrebleu
from PIL import Image
from playwright.sync_api import expect

import noisymt
from browsing import accessibility_faults, copied, opened, shown
from comparing import damaged, save_lines, sentences
from helpers import save
from noisymt.report.comparison import figures

pytestmark = pytest.mark.xdist_group("exports")

SOURCE, REFERENCE = sentences(240)
NOISY = [line.upper() for line in SOURCE]
RARE = range(0, 240, 20)
# Twenty common kinds that cost nothing, and a rare one that ruins every line of one system.
LABELS = [
    ",".join([f"kind-{k}" for k in range(20) if hashlib.md5(b"%d %d" % (at, k)).digest()[0] < 70])
    + (",rare" if at in RARE else "")
    for at in range(240)
]
OUTPUTS = {
    "steady": damaged(REFERENCE, 0.3),
    "brittle": [
        " ".join(reversed(line.split())) if at in RARE else line
        for at, line in enumerate(REFERENCE)
    ],
}
TEXTS = {"source": NOISY, "references": [REFERENCE], "labels": LABELS}


def taken(page, section, what):
    page.locator(section).get_by_role("button", name=f"Copy {what}").click()
    return page.evaluate("navigator.clipboard.readText()")


def read(tsv):
    return pd.read_csv(io.StringIO(tsv), sep="\t", index_col=0)


def run(command, folder, program="bash", **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path} | variables
    done = subprocess.run(
        [program, "-c", command], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def rows_of(page, title):
    folded = page.locator("#provenance details").filter(has=page.get_by_text(title, exact=True))
    return dict(row.locator("td").all_text_contents() for row in folded.locator("tbody tr").all())


@pytest.fixture(scope="module")
def with_drops(tmp_path_factory):
    out, clean = (
        tmp_path_factory.mktemp("drops"),
        dict.fromkeys(OUTPUTS, damaged(REFERENCE, 0.1, 2)),
    )
    results = noisymt.compare(OUTPUTS, **TEXTS, clean_source=SOURCE, clean_outputs=clean, out=out)
    return out, results


def test_the_map_has_each_systems_costliest_kind_and_leads_to_its_sentences(with_drops):
    out, results = with_drops
    costs = results.robustness.query("metric == 'bleu'").dropna(subset="cost")
    with opened(out / "report.html") as page:
        figure = page.locator("figure").filter(has=page.locator(".map"))
        expect(figure).to_contain_text(re.compile(r"BLEU lost to \d+ of 21 kinds.*\* marks a cost"))
        for system, rows in costs.groupby("system"):
            worst = rows.loc[rows["cost"].idxmax()]
            kind, interval = worst.test.partition("/")[2], worst[["cost_low", "cost_high"]]
            title = f"{system}, {kind}: {worst.cost:.1f} " + "[{:.1f}, {:.1f}] BLEU".format(
                *interval
            )
            expect(figure.get_by_title(title)).to_have_count(1)
        # The costliest kind is the first column.
        cell, image = figure.get_by_title("brittle, rare:"), figure.locator("img").bounding_box()
        boxes = [link.bounding_box() for link in figure.locator(".map a").all()]
        assert cell.bounding_box()["x"] == min(box["x"] for box in boxes) > image["x"]
        assert max(box["x"] + box["width"] for box in boxes) <= image["x"] + image["width"]
        pixels = Image.open(io.BytesIO(cell.screenshot())).convert("L")
        assert pixels.getpixel((4, 4)) < 100  # It lies on the darkest cell.
        assert accessibility_faults(page) == {}
        cell.click()
        expect(page.locator("#count")).to_contain_text("12 of 240 lines")
        expect(page.locator("#system")).to_have_value("brittle")
        assert set(shown(page)) <= {at + 1 for at in RARE}


def test_the_map_names_its_unit_and_stars_only_clear_costs(with_drops):
    out, results = with_drops
    texts = re.findall("<!-- (.*) -->", (out / "figures/labels.svg").read_text())
    assert "BLEU lost on test" in texts
    drawn = [f"test/{text.split()[0]}" for text in texts if text.endswith(")")]
    costs = results.robustness.query("metric == 'bleu' and test in @drawn")
    clear = costs.query("cost_low > 0 or cost_high < 0")["cost"]
    starred = [float(text[:-1].replace("−", "-")) for text in texts if text.endswith("*")]
    assert len(drawn) > 10 and 0 < len(clear) < len(costs)
    assert sorted(starred) == sorted(clear.round(1))


def test_costliest_kinds_that_do_not_fit_one_map_go_on_in_another(with_drops, monkeypatch):
    monkeypatch.setattr(figures, "most_columns", lambda *_: 1)
    results = with_drops[1]
    rows = [
        row._replace(cost=30) if (row.system, row.test) == ("steady", "test/kind-3") else row
        for row in results.rows.robustness
    ]
    first, second = figures.labels(replace(results, rows=results.rows._replace(robustness=rows)))
    assert (first.name, second.name) == ("labels", "labels-2")
    assert all("group=rare" in link.address for link in first.links)
    assert ["group=kind-3" in link.address for link in second.links] == [True, True]


def test_copied_tsv_is_read_back_as_the_numbers_of_the_results(with_drops):
    out, results = with_drops
    with opened(out / "report.html") as page:
        ranking, drops = (read(copied(page, f"table-{t}", "TSV")) for t in ("ranking", "drops"))
    assert list(ranking.select_dtypes("number")) == list(ranking)
    assert list(drops.select_dtypes("number")) == list(drops)
    for system in OUTPUTS:
        score, drop = results.score(system, "bleu"), results.score(system, "bleu-drop")
        margin = (score.ci_high - score.ci_low) / 2
        wanted = [score.value, score.value - margin, score.value + margin]
        found = ranking.loc[system, ["BLEU", "BLEU low", "BLEU high"]]
        assert list(found) == pytest.approx(wanted, abs=0.0501)
        found = drops.loc[system, ["drop (BLEU)", "drop (BLEU) low", "drop (BLEU) high"]]
        assert list(found) == pytest.approx([drop.value, drop.ci_low, drop.ci_high], abs=0.0501)


def test_labels_without_clean_outputs_get_a_table_of_scores(tmp_path):
    noisymt.compare(OUTPUTS, **TEXTS, out=tmp_path)
    output, reference = ([text[at] for at in RARE] for text in (OUTPUTS["brittle"], REFERENCE))
    with opened(tmp_path / "report.html") as page:
        table = read(copied(page, "table-labels", "TSV"))
        assert list(table.index[:2]) == ["all lines", "rare"] and len(table) == 22
        assert list(table["lines"][:2]) == [240, 12]
        bleu = sacrebleu.corpus_bleu(output, [reference]).score
        assert table.loc["rare", "brittle (BLEU)"] == round(bleu, 1)
        page.locator("td a[href*='system=brittle&group=rare']").click()
        expect(page.locator("#count")).to_contain_text("12 of 240 lines")


def test_the_method_has_masked_bleu_the_seeds_and_noisymts_own_bibtex(with_drops):
    with opened(with_drops[0] / "report.html") as page:
        text, bibtex = taken(page, "#method", "LaTeX"), taken(page, "#method", "BibTeX")
    assert r"\citep{noisymt}" in text and re.search(r"@misc\{noisymt,[^@]*version \d", bibtex)
    for words in ("Masked BLEU is", "signature of masked BLEU", "seed 12345", "has one run"):
        assert words in text


@pytest.fixture
def files(tmp_path):
    """With names that a shell would misread."""
    save(tmp_path / "it's $HOME.txt", "\r\n".join(NOISY))
    save_lines(tmp_path / "ref.txt", REFERENCE)
    for system, output in OUTPUTS.items():
        save_lines(tmp_path / f"my outputs/{system}.txt", output)
        errors = [float(line != wanted) for line, wanted in zip(output, REFERENCE, strict=True)]
        save_lines(tmp_path / f"errors/{system}.txt", errors)
    return tmp_path


def made_again(out, sheet, again):
    scores = (out / sheet).read_text()
    shutil.rmtree(out)
    again()
    return (out / sheet).read_text() == scores


def test_a_comparisons_command_makes_it_again_and_its_files_have_their_checksums(files):
    command = """noisymt compare "my outputs" --source "it's \\$HOME.txt" --ref ref.txt \
        --tokeniser char --scores errors=errors --lower-is-better errors --out out"""
    run(command, files, SACREBLEU_SEED="7")
    with opened(files / "out/report.html") as page:
        command = taken(page, "#provenance", "command")
        assert page.locator("#provenance pre").inner_text() == command
        checksums, options = rows_of(page, "Files"), rows_of(page, "Options, as given or found")
        assert "errors of brittle" in rows_of(page, "Texts and scores")
    assert checksums == {
        str(file.relative_to(files)): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in files.rglob("*.txt")
    }
    assert options["BLEU's tokeniser"] == "char"
    assert options["scores called errors"] == "imported:errors; lower is better"
    assert made_again(files / "out", "scores.tsv", lambda: run(command, files))


def test_a_call_from_python_makes_it_again(files, monkeypatch):
    monkeypatch.chdir(files)
    keys = {"scores": {"errors": Path("errors")}, "lower_is_better": ["errors"], "out": "out"}
    noisymt.compare("my outputs", source="it's $HOME.txt", references=["ref.txt"], **keys)
    with opened(files / "out/report.html") as page:
        call = taken(page, "#provenance", "command")
    assert made_again(files / "out", "scores.tsv", lambda: run(call, files, sys.executable))


def test_a_call_names_the_texts_in_memory_and_quotes_none(tmp_path):
    texts = {"outputs": OUTPUTS, "source": NOISY, "references": [REFERENCE]}
    noisymt.compare(**texts, name="posts", out=tmp_path / "out")
    with opened(tmp_path / "out/report.html") as page:
        call = taken(page, "#provenance", "command")
        expect(page.locator("#provenance")).to_contain_text("given outputs, source and references")
        checksums = rows_of(page, "Texts and scores")
    assert NOISY[0] not in call and REFERENCE[0] not in call
    file = save_lines(tmp_path / "source", NOISY)
    assert checksums["source"] == hashlib.sha256(file.read_bytes()).hexdigest()
    assert made_again(tmp_path / "out", "scores.tsv", lambda: exec(call, texts))


def test_a_stress_tests_command_makes_it_again_and_shows_no_key(tmp_path):
    save_lines(tmp_path / "text.txt", SOURCE)
    system = "'{kind: command, run: [env, MT_KEY=not-for-the-page, cat]}'"
    options = "--languages fr en --rates 0.3 --lines 30 --seed 5 --out out"
    run(f"noisymt stress {system} text.txt {options}", tmp_path)
    assert "not-for-the-page" not in (tmp_path / "out/report.html").read_text()
    with opened(tmp_path / "out/report.html") as page:
        command = taken(page, "#provenance", "command")
        expect(page.locator("#provenance")).to_contain_text("HIDDEN stands for")
        assert list(rows_of(page, "Files")) == ["text.txt"]
        assert read(copied(page, "table-stress", "TSV"))["cost low"].dtype == float
    assert made_again(tmp_path / "out", "stress.tsv", lambda: run(command, tmp_path))


EXPERIMENT = """
languages: {source: French, target: English}
seed: 4
sources:
  source: {path: texts/source.txt}
  reference: {path: texts/english/text.txt}
  labels: {path: texts/labels.txt}
  steady: {path: steady/text.txt}
corpora:
  posts: {read: {noisy: {source: source}, target: {source: reference}}}
tests:
  posts: {labels: {source: labels}}
systems:
  steady: {kind: translations, files: {posts: {source: steady}}}
  echo: {kind: command, run: [env, MT_KEY=not-for-the-page, cat], samples: true}
tables:
  bleu: {kind: scores, title: BLEU}
claims:
  worse: {says: Echo is better., tests: [posts], margin: 1, above: {echo: [steady]}}
targets:
  one: {systems: [steady]}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("experiment")
    texts = {"texts/source": SOURCE, "texts/english/text": REFERENCE, "texts/labels": LABELS}
    for name, text in (texts | {"steady/text": OUTPUTS["steady"]}).items():
        save_lines(root / f"my study/{name}.txt", text[:60])
    save(root / "my study/mine.yaml", EXPERIMENT)
    run("noisymt run all one --config 'experiment=my study/mine.yaml' results=made", root)
    return root


def test_an_experiments_claims_can_be_copied_and_its_method_has_their_tests(project):
    with opened(project / "made/mine/report.html") as page:
        for form, ending in {"LaTeX": "tex", "Markdown": "md", "TSV": "tsv"}.items():
            saved = (project / f"made/mine/tables/claims.{ending}").read_text()
            assert taken(page, "#claims", form) == saved and "reversed" in saved
        assert "a difference of $-$" in taken(page, "#claims", "LaTeX")
        method = taken(page, "#method", "plain text")
        assert "steady (BLEU)" in copied(page, "table-compare.labels", "TSV")
    assert "worse compares 1 pair of systems by BLEU on posts, with a margin of 1." in method
    assert "is run with the seed 4." in method


@pytest.mark.parametrize("folder", ["", "targets/one"])
def test_an_experiments_command_makes_its_page_again(project, folder):
    out = project / "made/mine" / folder
    assert "not-for-the-page" not in (out / "report.html").read_text()
    with opened(out / "report.html") as page:
        command = taken(page, "#provenance", "command")
    scores = (out / "scores.tsv").read_text()
    (project / "made").rename(project / "kept")
    try:
        run(command, project)
        assert (out / "scores.tsv").read_text() == scores
    finally:
        shutil.rmtree(project / "made", ignore_errors=True)
        (project / "kept").rename(project / "made")


def test_an_experiments_settings_are_a_file_that_gives_its_scores(project):
    with opened(project / "made/mine/report.html") as page:
        settings = taken(page, "#provenance", "settings")
    assert str(project) not in settings
    save(project / "my study/again.yaml", settings)
    run(
        "noisymt run made/again/scores.tsv --config 'experiment=my study/again.yaml' results=made",
        project,
    )
    first, again = (project / f"made/{name}/scores.tsv" for name in ("mine", "again"))
    assert again.read_text() == first.read_text()
