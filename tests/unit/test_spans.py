"""What a span is, and when it has survived."""

import emoji
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparing import all_metrics
from noisymt.text.missing import missing_spans
from noisymt.text.normalisation import undisguised
from noisymt.text.spans import mask, spans
from noisymt.text.survival import outcomes

FAMILY = "👩\u200d👩\u200d👦"
EXAMPLES = {
    "links": "http://a.example/p#top_1 bit.ly/3xYz guitare.fr Guitare.com a.example/wiki/A_(b)",
    "mail": "zoe@a.example jean.dupont+x@mail.example.fr",
    "handles": "@zoe_2 @lampe@guitare.example @la.guitare.rouge @lampe.bsky.social r/cuisine",
    "hashtags": "#été #lampe·table #1er",
    "cashtags": "$TABLE $BRK.B",
    "emoji": f"{FAMILY} 👍🏽 🇫🇷 7️⃣ :guitare_rouge:",
    "emoticons": ":-) xD ^^ <3",
    "markup": "&gt; <b> [b] my_notes.txt",
    "numbers": "-40 391,74 2.300.114 14:30 14h30 12/03/2020 3/4 3-1 $3.50 12,5% +33123456789 17th",
}


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in EXAMPLES.items() for text in texts.split()]
)
@pytest.mark.parametrize(
    "sentence", ["{}", "la {} table", "(la table {} oui)", "la table {}, oui", "voir {}."]
)
def test_a_span_is_found_whole(kind, text, sentence):
    assert [span[:2] for span in spans(sentence.format(text))] == [(kind, text)]


@pytest.mark.parametrize("text", ["fini.Demain", "f!@#ing", "C# © et/ou", "2m1", "x : Demain"])
def test_ordinary_text_has_no_span(text):
    assert list(spans(text)) == []


def test_every_fully_qualified_emoji_is_one_span():
    wanted = emoji.STATUS["fully_qualified"]
    every = [text for text, data in emoji.EMOJI_DATA.items() if data["status"] == wanted]
    assert len(every) > 3700
    assert [e for e in every if [s[:2] for s in spans(f"a{e}{e}b")] != [("emoji", e)] * 2] == []


def test_masking_leaves_words_and_numbers():
    assert mask("买了$ABC股票").split() == ["买了", "股票"]
    assert mask("#天气#今天很好") == " 今天很好"
    assert mask("❤️#tag [la lampe](https://a.example) à 3,50").split() == [
        "la",
        "lampe",
        "à",
        "3,50",
    ]


@given(
    st.lists(
        st.sampled_from([*"aoTxD3 .,-'()\"é", "fr", *" ".join(EXAMPLES.values()).split()])
    ).map("".join)
)
def test_masking_removes_just_what_the_finder_finds(text):
    expected = text
    for span in reversed([span for span in spans(text) if span.kind != "numbers"]):
        expected = f"{expected[: span.start]} {expected[span.end :]}"
    assert mask(text) == expected


def test_text_that_only_looks_different_is_made_plain():
    assert (
        undisguised("\u200fn&#39;e\u0301te\u0301\u00a0lam\u00adp&eacute; &gt;")
        == "n'été lampé &gt;"
    )
    assert undisguised(f"{FAMILY} می\u200cخواهم") == f"{FAMILY} می\u200cخواهم"


@pytest.mark.parametrize(
    ("source", "output", "references", "fate"),
    [
        ("391,74 lampes", "391.74 lamps", [], "kept"),
        ("2.300.114 lampes", "2,300,114 lamps", [], "kept"),
        ("10 000 euros", "€10,000", [], "kept"),
        ("17 janvier", "17th January", [], "kept"),
        ("à 14h30", "at 2:30 pm", [], "kept"),
        ("le 25/12/2020", "on 12/25/2020", [], "kept"),
        ("3 chats", "three cats", [], "kept"),
        ("+33 1 23 45 67 89", "+33123456789", [], "kept"),
        ("go 2 bed", "geh ins Bett", ["geh schlafen"], "kept"),
        ("go 2 bed", "geh ins Bett", [], "lost"),
        ("-40 lampes", "40 lamps", ["-40 lamps"], "changed"),
        ("391,74 lampes", "391 some 74 lamps", [], "changed"),
        ("à 14:30", "at 14 lamp 30", [], "changed"),
        ("à 14h30", "at 2:30 am", [], "changed"),
        ("il fait -40", "it is minus 40", [], "kept"),
        ("2 millions", "2,000,000", [], "kept"),
        ("10k vues", "10 thousand views", [], "kept"),
        ("100 chats", "a hundred cats", [], "kept"),
        ("25 chats", "twenty five cats", [], "kept"),
        ("de 10 - 20", "from 10 to 20", [], "kept"),
        ("7 chats", "seventy cats", [], "lost"),
        ("20 chats", "twenty-five cats", [], "lost"),
        ("10k vues", "10 views", [], "changed"),
        ("10² vues", "10 views", [], "changed"),
        ("2 millions", "2 billion", [], "changed"),
        ("5 chats", "7 cats", ["some cats"], "changed"),
        ("6 pieds", "1.83 m", ["1.8 metres"], "kept"),
        ("bof :/", "meh http://a.example", [], "lost"),
        ("#été", "#summer", ["#summer"], "kept"),
        ("#été", "summer", ["#summer"], "lost"),
        ("#été", "#summer", ["#été"], "lost"),
        ("non :') ", "no.:')", [], "kept"),
        ("non :(((((", "no :((((", [], "kept"),
        ("non :-(", "no :- (", [], "lost"),
        ("@Lou", "@lou", [], "kept"),
        ("salut @lou", "hi", [" "], "lost"),  # A missing reference excuses nothing.
        ("@lou", "@ lou", [], "lost"),
        ("bit.ly/Ab", "bit.ly/ab", [], "lost"),
        (FAMILY, "👩", [], "lost"),
    ],
)
def test_survival_is_judged_by_meaning(source, output, references, fate):
    assert [outcome.fate for outcome in outcomes(source, output, *references, language="en")] == [
        fate
    ]


@pytest.mark.parametrize(
    ("language", "source", "output", "fates"),
    [
        ("uk", "3 days, 3 nights", "трьох днів, ночей", "kept lost"),
        ("uk", "the 7th time", "всьоме, сьомого разу", "kept"),
        ("uk", "100k views", "100 тис. переглядів", "kept"),
        ("uk", "100k views", "100к переглядів", "kept"),
        ("uk", "100k views", "100 переглядів", "changed"),
        ("uk", "Louis the 14th", "Людовик XIV", "kept"),
        ("uk", "6 inches", "15 см", "kept"),
        ("uk", "6 inches", "25 см", "changed"),
        ("uk", "6 cats", "15 котів", "changed"),
        ("de", "3 times", "dreimal", "kept"),
        ("de", "a 5k run", "ein 5-km-Lauf", "kept"),
        ("en", "1 mois", "a month", "kept"),
        ("en", "1 mois", "4 months", "changed"),
        ("cs", "3 cats", "5 koček", "changed"),
        ("cs", "30 cats", "kočky", "lost"),
        ("hi", "20 million", "2 करोड़", "kept"),
        ("hi", "20 million", "2 लाख", "changed"),
        ("zh", "5M views", "500万次观看", "kept"),
        ("zh", "100k meters", "100k米", "kept"),
        ("zh", "3万649点", "30649份", "kept kept"),
        ("zh", "３千人", "3000人", "kept"),
        ("zh", "３千人", "300人", "changed"),
        ("zh", "９・８％", "9.8%", "kept kept"),
        ("en", "10億円", "a billion yen", "kept"),
        ("en", "気温は-5度", "it is 5 degrees", "changed"),
        ("en", "3月-5月", "March to May", "kept kept"),
        ("en", "5月", "it may rain", "lost"),
        ("zh", "go #DCU", "#DCU加油", "kept"),
        ("zh", "go #DCU", "#DCUnited加油", "lost"),
        ("zh", "fine :) really", "很好：）真的", "kept"),
        ("de", "fine :)))", "gut :-)", "kept"),
        ("de", "fine :)", "gut :-(", "lost"),
        ("de", "minds.com ads", "Minds.com-Werbung", "kept"),
        ("de", "@lou", "@lou.bsky.social", "lost"),
    ],
)
def test_survival_in_other_languages(language, source, output, fates):
    assert [fate for _, fate in outcomes(source, output, language=language)] == fates.split()


def test_systems_still_retry_a_number_that_only_the_measures_excuse():
    assert [span.text for span in missing_spans("3 friends", "трьома друзями", "uk")] == ["3"]


def test_the_measures_count_each_span_as_often_as_it_was_there():
    values = all_metrics(["@a @b 😀😀 12,5 7 8 9"], ["@a @a @bb 😀😀😀 12.5 7 80"], [])
    of_spans = {name: v for name, v in values.items() if name.endswith(("-kept", "-changed"))}
    expected = {"handles-kept": 50, "emoji-kept": 100, "numbers-kept": 50, "numbers-changed": 25}
    assert of_spans == expected
    assert (values["handles"], values["emoji"], values["numbers"], values["links"]) == (2, 2, 4, 0)
    assert values["runaway"] == 0
    assert not values.keys() & {"bleu", "chrf", "length-ratio"}
