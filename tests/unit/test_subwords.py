import re
from collections import Counter

import pytest
import sentencepiece
from hypothesis import example, given
from hypothesis import strategies as st

from helpers import lines, make_corpus
from noisymt.core.errors import InputError
from noisymt.core.lines import read_json
from noisymt.corpora.store import RECORD
from noisymt.subwords.pieces import UNKNOWN, cut, join, tidy
from noisymt.subwords.prepare import prepare
from noisymt.subwords.settings import Sides, Vocabulary
from noisymt.subwords.vocabulary import DICTIONARY, SPLITTER, Subwords, learn

FAMILY = "👩\u200d👩\u200d👦"
PAIRS = [("le chat dort <3 | NULL 👩 👦", "the cat sleeps & [purrs] 5%")] * 50 + [("ç", "q")]
AWKWARD = ["<unk>", "<s>", "</s>", "▁", "|||", "%3C", "NULL", "\u00a0", " ", FAMILY, "ᵉ", "…", "le"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(st.characters(min_codepoint=1, codec="utf-8")))


def learnt(folder, **settings):
    corpus = make_corpus(folder / "corpus", PAIRS)
    learn(corpus, Vocabulary(corpus="corpus", **settings), 1, folder / "bpe")
    return folder / "bpe"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return learnt(tmp_path_factory.mktemp("subwords"), size=70, character_coverage=0.998)


@given(parts=texts)
@example(parts=["2ᵉ ¼ … ® hein\u00a0?"])
def test_pieces_give_the_text_back_and_hold_nothing_that_a_tool_reserves(folder, parts):
    text = "".join(parts)
    pieces = Subwords(folder).split(text)
    assert join(pieces) == tidy(text)
    assert not any(re.search(r"[\s<>|&\[\]]|^NULL$", piece) for piece in pieces)


def test_word_by_word_splitting_gives_sentencepieces_own_pieces(folder):
    whole_lines = sentencepiece.SentencePieceProcessor(str(folder / SPLITTER))
    line = "the chat  dortdort le çç purrs le chat"
    assert Subwords(folder).split(line) == whole_lines.encode(line, out_type=str)


@pytest.mark.parametrize("remembered", [1, 1000])
def test_the_dictionary_counts_every_piece_however_few_words_are_remembered(
    tmp_path, monkeypatch, remembered
):
    monkeypatch.setattr("noisymt.subwords.vocabulary.WORDS_REMEMBERED", remembered)
    pairs = [("le chat dort", "the cat sleeps"), ("le chien", "the dog")] * 3000
    corpus = make_corpus(tmp_path / "corpus", pairs)
    learn(corpus, Vocabulary(corpus="corpus", size=30), 1, tmp_path)
    whole_lines = sentencepiece.SentencePieceProcessor(str(tmp_path / SPLITTER))
    texts = [text for pair in pairs for text in pair]
    expected = Counter(p for pieces in whole_lines.encode(texts, out_type=str) for p in pieces)
    assert lines(tmp_path / DICTIONARY) == [f"{p} {n}" for p, n in expected.most_common()]


def test_tidying_keeps_the_look_of_characters():
    assert tidy(" 2ᵉ\t¼  … ®\u00a0e\u0301 ") == "2ᵉ ¼ … ®\u00a0é"


@pytest.mark.parametrize("emoji", [FAMILY, "👩🏽", "🇫🇷"])
def test_an_emoji_is_one_piece_even_if_its_parts_are_known(folder, emoji):
    assert emoji in Subwords(folder).split(f"le {emoji} chat")


def test_coverage_and_the_threshold_each_make_unknowns(folder, tmp_path):
    def rare_letter_is_known(folder):
        subwords = Subwords(folder)
        assert UNKNOWN not in subwords.as_known(subwords.split("le chat <3"))
        return UNKNOWN not in subwords.as_known(subwords.split("le ç"))

    assert not rare_letter_is_known(folder)
    assert rare_letter_is_known(learnt(tmp_path, size=70, character_coverage=1))
    assert not rare_letter_is_known(learnt(tmp_path, size=70, character_coverage=1, min_count=2))


@pytest.mark.parametrize(("size", "bound"), [(5000, "largest"), (5, "smallest")])
def test_an_impossible_size_names_the_setting_and_a_size_that_works(tmp_path, size, bound):
    with pytest.raises(InputError, match=rf"vocabularies\.bpe\.size: .* {bound} size") as error:
        learnt(tmp_path, size=size)
    assert Subwords(learnt(tmp_path, size=int(re.findall(r"\d+", str(error.value))[-1]))).known


def test_empty_and_long_pairs_are_dropped_and_counted(folder, tmp_path):
    pairs = [("le chat", "the cat"), ("", "the"), ("le", " "), ("le " * 11, "the")]
    prepare(make_corpus(tmp_path / "c", pairs), Sides(), folder, 10, tmp_path / "p")
    assert [join(line.split()) for line in lines(tmp_path / "p/pieces.source")] == ["le chat"]
    assert read_json(tmp_path / "p" / RECORD)["dropped"] == {
        "an empty side": 2,
        "over 10 pieces": 1,
    }


@given(st.lists(st.sampled_from(["▁a", "b", ".", "▁"])), st.integers(1, 9))
def test_cutting_loses_nothing(pieces, limit):
    parts = cut(pieces, limit)
    assert [piece for part in parts for piece in part] == pieces
    assert all(0 < len(part) <= limit for part in parts)


def test_cuts_fall_after_a_sentence_or_else_after_a_word():
    pieces = ["▁a", ".", "▁b", "▁c", "▁d", "e", "f"]
    assert cut(pieces, 4) == [["▁a", "."], ["▁b", "▁c"], ["▁d", "e", "f"]]
