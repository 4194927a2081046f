"""Users' numbers, names and markup, through the demo's two robust systems."""

import random

import pytest

from helpers import INPUTS, lines, opened
from noisymt.text.spans import spans


@pytest.fixture(scope="module", params=["robust", "robust-transformer"])
def translate(request, demo):
    system = opened(demo.demo / "systems" / request.param)
    return lambda given: list(system.translate(given))


def given(name):
    return lines(INPUTS / f"text/{name}.txt")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("numbers", "2.300.114|391,74|14:30|-5 °C|-40|2300114"),
        ("handles", "@lampe@guitare.example|@lampe@table.rouge.example|@la.guitare.rouge"
         "|@lampe.bsky.social|@lampe"),
        ("domains", "guitare.fr|lampe.tv|Guitare.com|example.org/lampe/table.html|guitare.com"),
        ("shortcodes", ":guitare:|:guitare_rouge:|$TABLE|#lampe·table"),
    ],
)  # fmt: skip
def test_a_span_comes_through_whole(translate, name, expected):
    found = [span.text for output in translate(given(name)) for span in spans(output)]
    assert found == expected.split("|")


def test_both_marks_of_a_pair_survive_in_order(translate):
    marks = ["[{}](https://example.org/lampe)", "![{}](lampe.png)", ">!{}!<", "_{}_", "**{}**"]
    for output, pair in zip(translate(given("markdown")), marks, strict=True):
        opening, closing = pair.split("{}")
        assert "lamp" in output.partition(opening)[2].rpartition(closing)[0], output


def test_text_that_only_looks_different_translates_the_same(translate):
    *entities, bikes, control = translate(given("entities"))
    assert (entities, [bikes]) == ([control] * 2, translate(["Karim répare les vélos."]))
    title, shouted, control = translate(given("titlecase"))
    assert (title, shouted) == (control, control.upper())
    same = ["Les Voisins N'inspectent Pas La Table.", "Les voisins n`inspectent pas la table."]
    assert len({*translate(same)}) == 1
    marked, named, hyphenated, control = translate(given("invisible"))
    assert (marked, named, hyphenated) == (control, f"@zorba {control}", control)
    straight, curly, french, _, control = translate(given("quotes"))
    assert (french, curly) == (straight, control)
    same = ["Nadia regarde ‘la lampe rouge’.", "Nadia regarde &quot;la lampe rouge&quot;."]
    assert translate(same) == [straight] * 2
    assert straight.count('"') == curly.count('"') == 2
    assert len({*translate(["Karim répare les vélos.", "Karim re\u0301pare\u00a0les vélos."])}) == 1


def test_a_generated_span_comes_through_whole_at_any_place(translate):
    pick = (generator := random.Random(1)).choice

    def word():
        return pick(["lampe", "table", "Nadia", "rouge", "x7", "guitare"])

    def number():
        return generator.randrange(10, 60)

    makers = [
        lambda: (
            f"{pick(['https://', 'www.', ''])}{word()}.{pick(['fr', 'org'])}/{word()}?a={number()}"
        ),
        lambda: f"{word()}.{word().lower()}@{word()}.example",
        lambda: f"@{word()}{pick(['', '_2', '.bsky.social', '@table.example'])}",
        lambda: pick(["#{}", "${}x", ":{}:"]).format(pick(["lampe", "table"])),
        lambda: pick(["👍🏽", "🇫🇷", "👩\u200d👩\u200d👦", ":-)", "&gt;"]),
        lambda: f"{pick(['', '-', '$'])}{number()}{pick(',.:/-h')}{number()}",
    ]
    wanted, sentences = [pick(makers)() for _ in range(300)], []
    for span in wanted:
        words = pick(
            ["Nadia regarde la lampe rouge", "LES PANIERS SONT NOIRS", "cest facile"]
        ).split()
        words.insert(generator.randint(0, len(words)), span)
        sentences.append(" ".join(words) + pick(["", ".", " !"]))
    found = [[span.text for span in spans(output)] for output in translate(sentences)]
    assert found == [[span] for span in wanted]
