"""The options against noise, around a system that is only a function of lines."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import save
from noisymt.core.paths import RESOURCES
from noisymt.corpora.store import write_rows
from noisymt.robust import lexicon
from noisymt.robust.drafts import text_of
from noisymt.robust.settings import NoiseOptions
from noisymt.subwords.settings import Sides
from noisymt.systems.lines.shield import LineShield

CLEAN = [
    "Then I saw that you really like this game.",
    "Why do you think I don't know the people in London?",
    "The U.S. is so big, because it is.",
]
SPANS = ["@lou_3", "#MondayBlues", "https://example.org/a?b=1", "😎", ":-)", "r/aww"]


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    kept = write_rows(folder / "text", ({"clean": line} for line in CLEAN * 30))
    save(folder / "text/record.json", f'{{"kept": {kept}}}')
    lexicon.learn([folder / "text"], Sides(), RESOURCES / "slang/english.yaml", folder)
    return lexicon.read_lexicon(folder)


def around(words, model=str, **options):
    def translate(lines):
        return [model(line) if line.strip() else "" for line in lines]

    shield = LineShield(NoiseOptions(**options), words, "German")
    return lambda line: text_of(shield.draft(translate, [line])[0], words.target)


MODELS = {
    "keeps": str,
    "lowers": str.lower,
    "reverses": lambda line: " ".join(line.split()[::-1]),
    "drops": lambda line: re.sub(r"\S*[^a-z ]\S*", "", line),
    "doubles": lambda line: f"{line} {line}",
}


@given(st.lists(st.sampled_from([*SPANS, "you", "like", "this", "game"]), max_size=14))
@pytest.mark.parametrize("model", MODELS)
def test_each_span_comes_through_once_whatever_the_model_does(english, model, words):
    output = around(english, MODELS[model], spans=True)(" ".join(words)).split()
    assert sorted(w for w in output if w in SPANS) == sorted(w for w in words if w in SPANS)


def test_a_span_moves_with_its_placeholder_and_the_model_never_reads_it(english):
    read = []
    shielded = around(
        english, lambda line: read.append(line) or MODELS["reverses"](line), spans=True
    )
    assert shielded("you and @lou like #this game") == "game #this like @lou and you"
    assert read == ["you and PH1 like PH2 game"]
    assert shielded("the PH1 of @lou here") == "here @lou of PH1 the"


def test_a_number_is_left_to_the_model_unless_it_is_lost(english):
    spelt = around(english, lambda line: line.replace("2 ", "zwei "), spans=True)
    assert spelt("I saw 2 people") == "I saw zwei people"
    wrong = around(english, lambda line: line.replace("471", "17"), spans=True)
    assert wrong("I saw 471 people") == "I saw 471 people"


def test_a_rare_word_is_copied(english):
    shielded = around(english, str.upper, copy_rare=1)
    assert shielded("you like Zlatanesque people") == "YOU LIKE Zlatanesque PEOPLE"


@pytest.mark.parametrize(
    ("line", "edited"),
    [
        ("i think u dont know ppl in london", "I think you don't know people in London."),
        ("WHY DO YOU LIKE THIS GAME???", "Why do you like this game?"),
        ("Then i saw that u REALLY like it!!", "Then I saw that you really like it!"),
        ("this game is sooooo big 😎", "This game is so big 😎"),
        *((line, line) for line in CLEAN),
        *((line, line) for line in ("I don’t know “this game”.", "You know (it is big)…")),
    ],
)
def test_the_model_reads_an_edited_line_and_an_edited_line_as_it_is(english, line, edited):
    assert around(english, spans=True, repair=True, case=True, look="edited")(line) == edited


def test_by_default_the_output_gets_the_sources_surface_form_back(english):
    shielded = around(english, {"I like this game!": "Ich mag das Spiel!"}.get, case=True)
    assert shielded("I LIKE THIS GAME!!!") == "ICH MAG DAS SPIEL!!!"


def test_a_sentence_that_runs_away_is_translated_in_halves(english):
    def model(line):
        return "und so " * 40 if len(line.split()) > 5 else line.upper()

    line = "I saw the people, you like this game"
    assert around(english, model, guards=True)(line) == line.upper()


def test_only_a_part_that_fails_is_asked_again_and_its_halves_keep_their_place(english):
    asked = []

    def model(line):
        asked.append(line)
        return "" if len(line.split()) > 4 else line.upper()

    line = "You like it. I saw the people, you like this game. It is big."
    assert around(english, model, guards=True)(line) == line.upper()
    assert asked == [
        *("You like it.", "I saw the people, you like this game.", "It is big."),
        *("I saw the people,", "you like this game."),
    ]
