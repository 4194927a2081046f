"""The options against noise, around stand-in decoders whose behaviour is known."""

import random
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import lines, make_corpus, save
from noisymt.core.errors import InputError
from noisymt.core.lines import MAX_LINE_CHARACTERS, fitted, read_lines, write_lines
from noisymt.core.paths import RESOURCES
from noisymt.corpora.grammar import generate
from noisymt.corpora.settings import Generation
from noisymt.noise.misspellings import Noise
from noisymt.robust import lexicon
from noisymt.robust.augment import prepare_augmented
from noisymt.robust.casing import UNCAPITALISED
from noisymt.robust.drafts import Segment, SurfaceForm
from noisymt.robust.guards import paragraphs
from noisymt.robust.protection import HOLE, protect
from noisymt.robust.settings import Augment
from noisymt.robust.spelling import Speller
from noisymt.subwords.pieces import UNKNOWN, join, tidy
from noisymt.subwords.prepare import read_prepared
from noisymt.subwords.settings import Sides
from noisymt.systems.pieces.shield import PieceShield
from noisymt.systems.pieces.translator import PieceTranslator
from noisymt.systems.transformer import TransformerDecoding
from noisymt.text.normalisation import undisguised, with_plain_quotes
from noisymt.text.slang import read_slang
from noisymt.text.spans import spans
from shielded import ALL, FRENCH, SYSTEM, around, learn_folder

LOOKALIKES = [HOLE, UNKNOWN, "%p", "a%p", "%%", "▁", "<span>", "%25p", "\x1f"]
SPANS = ["@lou_7", "#été", "http://example.org/a?b=c%20d", "👍🏽", ":-)", "x)", "r/cuisine", "<3"]
fragments = st.sampled_from([*LOOKALIKES, *SPANS, " ", " ", "la", "TABLE", "!", ". ", "(", '"'])
texts = st.lists(fragments | st.text(max_size=4)).map("".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return learn_folder(tmp_path_factory.mktemp("system"))


@pytest.fixture(scope="module")
def speller(folder):
    return Speller(lexicon.read_lexicon(folder / "lexicon"))


@given(texts)
def test_protecting_and_restoring_gives_any_text_back(text):
    masked = protect(text)
    assert masked.text.count(HOLE) == len(masked.spans)
    assert masked.restored() == masked.merged().restored() == text


@given(texts)
def test_a_model_that_copies_gives_any_text_back(folder, text):
    """But for spaces, which the model has a say in."""
    output = around(folder, spans=True)(text)
    assert "".join(output.split()) == "".join(
        with_plain_quotes(fitted(tidy(undisguised(text))), "'").split()
    )


@pytest.mark.parametrize("span", [*SPANS, "^^", "[b]", "&gt;", "`a b`", "lou@example.org", "-_-"])
def test_a_span_is_one_hole(span):
    assert protect(f"la {span} table") == (f"la {HOLE} table", (span,))


@pytest.mark.parametrize("span", ["lou@example.org", "#天气#", "@lou", "r/cats", "a.example/b"])
def test_a_span_leaves_the_words_that_touch_it_in_chinese(span):
    assert protect(f"请看{span}然后回复") == (f"请看{HOLE}然后回复", (span,))


@pytest.mark.parametrize(
    "text", ["谢谢@小明带我去公园", "à 10:30 (ou 8)", "x = 3 ; y : Demain", "et/ou", "n°1, 5 < 34"]
)
def test_ordinary_text_is_not_protected(text):
    assert protect(text, lambda span: span.kind != "numbers").spans == ()


@pytest.mark.parametrize(
    "model",
    [
        lambda pieces: [piece for piece in pieces if piece != UNKNOWN],
        lambda pieces: [p for piece in pieces for p in [piece] * (1 + 2 * (piece == UNKNOWN))],
    ],
    ids=["drops", "repeats"],
)
def test_a_dropped_or_repeated_span_is_restored(folder, model):
    line = "@lou le voisin #un lave la table de @max demain 😀 http://example.org/x"
    assert around(folder, model, spans=True)(line) == line


@pytest.mark.parametrize("span", ["https://a.example/東京/b", "a.example/r/AbC", "my_notes.txt"])
def test_an_address_is_whole_and_is_never_shouted(folder, span):
    assert around(folder, **ALL)(f"LA TABLE DE {span} EST SALE") == f"LA TABLE DE {span} EST SALE"


def test_sentences_alone_splits_a_line_and_straightens_its_quotes_and_changes_no_word(folder):
    read = []
    translate = around(folder, lambda pieces: read.append(join(pieces)) or pieces, sentences=True)
    assert (
        translate("C’est la TABLE. le voisin lavee la table")
        == "C'est la TABLE. le voisin lavee la table"
    )
    assert len(read) == 2


def test_emphasis_touches_its_word(folder):
    def model(pieces):
        return ["▁the", UNKNOWN, "▁red", UNKNOWN, "▁table"]

    assert around(folder, model, spans=True)("la **rouge** table") == "the **red** table"


def test_copied_pieces_in_a_row_are_no_runaway(folder):
    translator = PieceTranslator(folder, SYSTEM, decoder=None)
    shield = PieceShield(
        translator.system.model_copy(update={"decoding": TransformerDecoding(guards=True)}),
        translator.subwords,
        translator.lexicon,
    )

    def copying(sources):
        return [Segment(s, [UNKNOWN] * len(s), [(i, i) for i in range(len(s))]) for s in sources]

    line = "⟦Xavier zigzague⟧"
    assert list(translator.finish(shield.draft(copying, [line]), Counter())) == [line]


def test_a_span_is_not_glued_to_a_word(folder):
    def model(pieces):
        return ["▁the", UNKNOWN, "s", "▁table"]

    output = around(folder, model, spans=True)("la table d'@lou est sale")
    assert [span.text for span in spans(output)] == ["@lou"]


@pytest.mark.parametrize(
    ("noisy", "clean"),
    [
        ("il repare la fenetre", "il répare la fenêtre"),
        ("c'est troooop drôôôle", "c'est trop drôle"),
        ("cest trop facile", "c'est trop facile"),
        ("c est trop facile", "c'est trop facile"),
        ("on lave latable", "on lave la table"),
        ("on lave la gui tare", "on lave la guitare"),
        ("on lave la guiatre", "on lave la guitare"),
        ("on lave tjrs la table", "on lave toujours la table"),
        ("je vais lavez la table", "je vais laver la table"),
        ("ON LAVE LA FENETRE", "ON LAVE LA FENÊTRE"),
    ],
)
def test_input_is_repaired(speller, noisy, clean):
    assert speller.repair(noisy, speller.care_in(noisy)) == clean


def test_clean_text_and_names_are_left_alone(speller):
    settings = Generation(grammar="grammar", start="any", rows=300)
    clean = [row["clean"] for row in generate(RESOURCES / "demo-grammar.yaml", settings, "other")]
    clean += ["on lave la Guitarre avec Fenetre", "Le voisin lave une cithare."]
    assert [speller.repair(line, speller.care_in(line)) for line in clean] == clean


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("Le voisin lave une table.", "The neighbour cleans a table."),
        ("LE VOISIN LAVE UNE TABLE !!! @lou", "THE NEIGHBOUR CLEANS A TABLE!!! @lou"),
        ("le voisin lave UNE TABLE", "the neighbour cleans a TABLE"),
        ("(le voisin lave une table...)", "(the neighbour cleans a table...)"),
    ],
)
def test_a_sentence_is_read_as_edited_and_given_its_own_look(folder, line, output):
    def model(pieces):
        assert join(pieces).rstrip(" .!") == "Le voisin lave une table"
        return ["▁The", "▁neighbour", "▁cleans", "▁a", "▁table", "."]

    assert around(folder, model, spans=True, case=True)(line) == output


@pytest.mark.parametrize(
    ("line", "written", "output"),
    [
        ("RT @lou:", "▁rt .", "RT @lou:"),
        ("On lave la TV.", "▁we ▁clean ▁the ▁tv .", "We clean the TV."),
        ("on lave la TV #tv", "▁We ▁clean ▁the ▁tv .", "we clean the TV #tv"),
        ("La table est A lui.", "▁It ▁is ▁a ▁table .", "It is a table."),
        ("La table.", "▁iPhone .", "iPhone."),
    ],
)
def test_an_output_gets_the_sources_capitals_whatever_the_model_wrote(
    folder, line, written, output
):
    assert around(folder, lambda _: written.split(), spans=True, case=True)(line) == output


def test_a_denoised_source_is_cased_as_its_own_language_is(folder, tmp_path):
    corpus = make_corpus(tmp_path / "corpus", [("Il voit un chat.", "He sees the UN.")] * 5)
    save(corpus / "record.json", '{"kept": 5}')
    lexicon.learn([corpus], Sides(), FRENCH, tmp_path / "lexicon")
    translator = PieceTranslator(folder, SYSTEM, decoder=None)
    translator.lexicon = lexicon.read_lexicon(tmp_path / "lexicon")
    written = Segment([], ["▁Un", "▁chat"], [])
    draft = [written._replace(denoised=written, surface=SurfaceForm(case=UNCAPITALISED))]
    assert [*translator.finish_denoised([draft])] == ["un chat"]


def test_a_part_of_an_edited_line_is_not_guessed_at(folder):
    repair = around(folder, repair=True, case=True)
    assert repair("demain : le voisin lave une tabel").endswith("une table")
    assert repair("Demain : le voisin lave une tabel.").endswith("une tabel.")


@pytest.mark.parametrize(
    "line",
    ["Le voisin regarde les fenêtres lavées.", "Les voisins regardent le voisin, puis lavent"],
)
def test_a_regular_form_that_training_lacks_is_left_alone(speller, line):
    assert speller.repair(line, speller.care_in(line)) == line


@given(texts, st.sampled_from([list, lambda pieces: [UNKNOWN, *pieces * 3]]), st.booleans())
def test_any_output_is_accepted_as_input(folder, tmp_path_factory, text, model, is_shielded):
    output = around(folder, model, **(ALL if is_shielded else {}))(text)
    write_lines(file := tmp_path_factory.mktemp("out") / "f", [output])
    assert list(read_lines(file)) == [output.removeprefix("\ufeff")]


def test_an_output_is_cut_at_the_limit_of_a_line(folder):
    assert len(around(folder, lambda pieces: pieces * 9)("a" * 13_000)) == MAX_LINE_CHARACTERS


def test_rare_words_and_numbers_are_copied(folder):
    read = []
    output = around(folder, lambda p: read.extend(p) or p, copy_rare=1)("la lavande verte et 42")
    assert (join(read), output) == (f"la{UNKNOWN} verte et{UNKNOWN}", "la lavande verte et 42")


def test_guards_mend_dropping_and_running_away(folder):
    line = "Demain, le voisin lave une table, mais la guitare de Louis est sale"

    def dropping(pieces):
        return pieces if len(join(pieces)) < 40 else pieces[:3]

    assert around(folder, dropping)(line) != line
    assert around(folder, dropping, guards=True)(line) == line
    stuck = around(folder, lambda pieces: [*pieces, *["▁et", "▁la"] * 20], guards=True)
    assert stuck("une table") == "une table et la"


def test_noise_is_seeded_and_keeps_to_its_rate():
    words = ["toujours", "fenêtre", "regarder", "l'été"] * 500

    def noised(seed, rate):
        noise = Noise(read_slang(FRENCH), random.Random(seed))
        return [noise.add(f"{word} ", rate) for word in words]

    assert noised(1, 0.2) == noised(1, 0.2) != noised(2, 0.2)
    changed = [new for old, new in zip(words, noised(1, 0.2), strict=True) if new != f"{old} "]
    assert len(changed) / len(words) == pytest.approx(0.2, abs=0.03)
    assert set(changed) >= {"tjr ", "fenetre ", "regardé ", "REGARDER ", "lété ", "toujours"}


def test_placeholders_are_on_both_sides_and_sampling_keeps_the_text(folder, tmp_path):
    def prepared(name, **settings):
        given = (folder / "corpus", Sides(), folder / "vocabulary", 70, Augment(**settings))
        prepare_augmented(*given, FRENCH, 1, tmp_path / name)
        return list(read_prepared(tmp_path / name))

    plain, hidden = prepared("plain"), prepared("hidden", placeholders=0.5)
    assert sum(a != b for a, b in zip(plain, hidden, strict=True)) > len(plain) / 4
    more = [h[1].count(UNKNOWN) > p[1].count(UNKNOWN) for p, h in zip(plain, hidden, strict=True)]
    assert fmean(more) > 1 / 4
    # Neighbours become one, and two words may be neighbours on one side only.
    assert fmean(s.count(UNKNOWN) == t.count(UNKNOWN) for s, t in hidden) > 0.95
    sampled = prepared("sampled", subwords=0.3, copies=2)
    assert [(join(s), t) for s, t in sampled[1::2]] == [(join(s), t) for s, t in plain]
    assert sampled[::2] != sampled[1::2]
    prepared("again", subwords=0.3, copies=2)
    assert lines(tmp_path / "again/pieces.source") == lines(tmp_path / "sampled/pieces.source")


def test_a_mistake_in_a_slang_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"mine\.yaml: sounds\.\(: this is not a regular"):
        read_slang(save(tmp_path / "mine.yaml", 'sounds: {"(": a}'))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Mon titre  Ma réponse", ["Mon titre", "Ma réponse"]),
        ("Mon titre   @lou tu dors", ["Mon titre", "@lou tu dors"]),
        ("le  chat dort  !", ["le  chat dort  !"]),
        ("Bonjour,  Marie", ["Bonjour,  Marie"]),
        ("  Tape `ls  -A` ici  ", ["  Tape `ls  -A` ici  "]),
    ],
)
def test_two_spaces_end_a_paragraph_unless_its_sentence_goes_on(line, expected):
    parts = paragraphs(line)
    assert "".join(parts) == line
    assert [*map(str.strip, parts)] == [*map(str.strip, expected)]


@pytest.mark.parametrize(("option", "parts"), [("sentences", 2), ("guards", 1)])
def test_only_sentences_reads_each_paragraph_alone(folder, option, parts):
    read = []
    translate = around(folder, lambda pieces: read.append(pieces) or pieces, **{option: True})
    assert translate("Le chat dort  Le chien mange") == "Le chat dort Le chien mange"
    assert len(read) == parts
