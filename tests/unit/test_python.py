"""What Python and notebooks have that the commands lack."""

import gc
import io
import sys
from statistics import fmean

import lxml.html
import pandas as pd
import pytest

import noisymt
from comparing import damaged, sentences
from noisymt import InputError

SOURCE, REFERENCE = sentences(60)
NOISY = {"good": damaged(REFERENCE, 0.2), "bad": damaged(REFERENCE, 0.8)}
CLEAN = dict.fromkeys(NOISY, damaged(REFERENCE, 0.1))
SHOUT = "import sys\nfor line in sys.stdin: print(line.strip().upper(), '🙂', flush=True)"


def compare(outputs=NOISY, **given):
    return noisymt.compare(outputs, source=SOURCE, references=[REFERENCE], language="en", **given)


def exact(source, output, references):
    return output in references


def share(output):
    return fmean(map(str.__eq__, output, REFERENCE))


def test_a_function_is_a_metric_with_tests_and_drops():
    results = compare(metrics=[exact, "ter"], clean_outputs=CLEAN)
    assert results.ranking("exact") == pytest.approx({s: share(NOISY[s]) for s in NOISY})
    lost = share(CLEAN["bad"]) - share(NOISY["bad"])
    assert results.drops("exact")["bad"].drop == pytest.approx(lost)
    assert results.leaders("exact") == results.leaders("ter") == ["good"]
    assert results.signature("exact").startswith("function:exact|mean-of-lines")


def test_a_function_meets_each_distinct_line_once_with_its_own_source():
    seen, clean_source = [], [line.capitalize() for line in SOURCE]

    def wrong(*line):
        seen.append(line[:2])
        return not exact(*line)

    given = {"clean_source": clean_source, "clean_outputs": CLEAN, "lower_is_better": "errors"}
    assert compare(metrics={"errors": wrong}, **given).leaders("errors") == ["good"]
    assert len(seen) == len(set(seen))
    assert (clean_source[0], CLEAN["bad"][0]) in seen


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ([lambda *line: 1], "give a function its name"),
        ({"m": lambda output, reference: 1}, "a function of a line's source, its output and"),
        ({"m": lambda *line: "high"}, "the m of good, line 1: 'high' is not a number"),
        ({"m": lambda *line: not exact(*line)}, "nor its values settle which way is better"),
        ({"bleu": exact}, "'bleu' cannot name"),
        ([exact, exact], "Two metrics would be called exact"),
    ],
)
def test_a_function_that_cannot_be_a_metric_is_refused(metrics, message):
    with pytest.raises(InputError, match=message):
        compare(metrics=metrics)


def test_a_notebook_shows_tables_in_which_names_stay_text():
    name = "<img src=x onerror=alert(1)>"
    results = compare({name: NOISY["good"], "bad": NOISY["bad"]}, name="<b>$1 or $2")
    page = lxml.html.fromstring(html := results._repr_html_())
    assert not page.xpath("//img | //h3/b")
    assert page.findtext("h3") == "<b>$1 or $2"
    assert [item.text for item in page.iter("li")] == results.findings
    first = pd.read_html(io.StringIO(html))[0].iloc[0].tolist()
    assert first[0] == name
    assert first[1].startswith(f"{results.score(name, 'bleu').value:.1f} ±")


def test_results_have_a_short_repr():
    expected = "Results('test', systems=2, lines=60, metrics=['bleu', 'chrf', 'chrf++'])"
    assert repr(compare()) == expected


def test_a_system_is_given_by_its_keys_and_leaves_no_folder(own_cache):
    keys = {"kind": "command", "run": [sys.executable, "-c", SHOUT]}
    system = noisymt.load(keys, languages=("fr", "en"))
    gc.collect()
    assert list(system.translate(["ça va", "oui"])) == ["ÇA VA 🙂", "OUI 🙂"]
    folder = system.folder
    del system
    gc.collect()
    assert not folder.exists()


@pytest.mark.parametrize(
    ("keys", "languages", "message"),
    [
        ({"kind": "command", "run": ["cat"]}, None, "^languages: give the system's source"),
        ({"kind": "command", "run": ["cat"]}, "en", "^languages: give the system's source"),
        ({"run": ["cat"]}, ("fr", "en"), "give the system's kind"),
        ({"kind": "command", "run": ["cat"], "rnu": 1}, ("fr", "en"), "rnu"),
        ("folder", ("fr", "en"), "has its own"),
    ],
)
def test_wrong_keys_are_refused(keys, languages, message):
    with pytest.raises(InputError, match=message):
        noisymt.load(keys, languages=languages)
