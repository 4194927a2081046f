"""Training pairs with the habits and the run-on sentences of posts."""

import random
from statistics import fmean

import pytest

from helpers import make_corpus
from noisymt.noise.informal import RunOns, informally
from noisymt.robust.augment import prepare_augmented
from noisymt.robust.settings import Augment
from noisymt.subwords import join, read_prepared, vocabulary
from noisymt.subwords.settings import Sides, Vocabulary
from noisymt.text.slang import Slang, read_slang
from noisymt.text.words import WordCounts
from shielded import FRENCH

HABITS = Slang(habits=read_slang(FRENCH).habits)


def spellings(text, slang):
    generator = random.Random(1)
    return [informally(text, slang, generator) for _ in range(1000)]


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("Je n'ai rien.", {"J'ai rien."}),
        ("Elle n'aime rien.", {"Elle aime rien."}),
        ("Il ne faut pas.", {"Il faut pas.", "Faut pas."}),
        ("Tu es à Nice.", {"T'es à Nice.", "Tu es a Nice.", "T'es a Nice."}),
        ("Une reine dit n'importe quoi.", set()),
    ],
)
def test_french_habits(text, others):
    assert set(spellings(text, HABITS)) == {text, *others}


def test_a_habit_holds_through_a_line_and_a_slip_does_not():
    habitual = spellings("a a", Slang(habits={"a": r"\1"}))
    assert set(habitual) == {"a a", r"\1 \1"}
    assert fmean(line != "a a" for line in habitual) == pytest.approx(0.7, abs=0.05)
    slipped = spellings("a a", Slang(slips={"a": "b"}))
    assert slipped.count("a b") / len(slipped) == pytest.approx(0.85 * 0.15, abs=0.04)


def test_only_a_short_sentence_with_a_stop_runs_on():
    run_ons = RunOns([WordCounts()] * 2, ".", random.Random(1))
    for pair in (["Où ?", "Where?"], ["Si.", "Yes!"], ["Si.", "Y" * 60 + "."], ["Non.", "No."]):
        assert run_ons.perhaps(pair, 1) == pair
    assert run_ons.perhaps(["Ah !", "Oh!"], 1) in (["Non Ah !", "No Oh!"], ["Non, Ah !", "No, Oh!"])


def test_a_run_on_keeps_the_capitals_that_each_language_has_inside_a_sentence(tmp_path):
    pairs = [("Je dors.", "I sleep."), ("Dors, si je dors !", "Sleep, if I sleep!")] * 100
    corpus = make_corpus(tmp_path / "corpus", pairs)
    (corpus / "record.json").write_text('{"kept": 200}')
    vocabulary.learn(corpus, Vocabulary(corpus="c", size=40, exact=False), 1, tmp_path / "v")
    prepare_augmented(
        corpus, Sides(), tmp_path / "v", 70, Augment(run_on=0.5), None, 1, tmp_path / "t"
    )
    prepared = {tuple(map(join, pair)) for pair in read_prepared(tmp_path / "t")}
    assert prepared == {*pairs} | {
        (f"Je dors{joint}{french}", f"I sleep{joint}{english}")
        for joint in (" ", ", ")
        for french, english in [
            ("je dors.", "I sleep."),
            ("dors, si je dors !", "sleep, if I sleep!"),
        ]
    }
