"""TER, and the tokenisers that need a model, against sacreBLEU."""

import json
from typing import get_args
from urllib.error import URLError

import pytest
import sacrebleu
import sentencepiece
from sacrebleu.metrics import ter as their_ter
from sacrebleu.tokenizers import tokenizer_spm

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import noisymt as command
from noisymt import InputError
from noisymt.evaluation.storage import read_results, write_results
from noisymt.metrics import bleu, ter
from noisymt.text.languages import Tokeniser

SOURCE, REFERENCE = sentences(60)
NOISY = {"good": damaged(REFERENCE, 0.2), "bad": damaged(REFERENCE, 0.8)}
CLEAN = {"good": damaged(REFERENCE, 0.1), "bad": damaged(REFERENCE, 0.1)}


def compare(**given):
    return noisymt.compare(NOISY, source=SOURCE, references=[REFERENCE], language="en", **given)


def theirs(output, *references, **options):
    return sacrebleu.TER(**options).corpus_score(output, references or [REFERENCE]).score


@pytest.fixture
def aligned(monkeypatch):
    """Each pair of texts whose edits sacreBLEU is asked for."""
    pairs, edits = [], their_ter.translation_edit_rate
    ter._edits_and_length.cache_clear()
    monkeypatch.setattr(their_ter, "translation_edit_rate", lambda *p: pairs.append(p) or edits(*p))
    return pairs


def test_ter_has_intervals_paired_tests_and_drops():
    results = compare(metrics=["ter"], clean_outputs=CLEAN)
    row = results.score("bad", "ter")
    assert row.ci_low < row.value == pytest.approx(theirs(NOISY["bad"]))
    assert "case:lc|tok:tercom|norm:no|punct:yes|asian:no" in row.signature
    assert results.leaders("ter") == results.leaders("ter-drop") == ["good"]
    rise = theirs(NOISY["bad"]) - theirs(CLEAN["bad"])
    assert results.drops("ter")["bad"].drop == pytest.approx(rise)


def test_ter_is_counted_only_when_asked_for_and_each_line_once(aligned):
    assert "ter" not in compare().metrics + list(noisymt.score(NOISY["bad"], REFERENCE))
    assert not aligned
    compare(metrics="ter")
    distinct = {pair for text in NOISY.values() for pair in zip(text, REFERENCE, strict=True)}
    assert len(aligned) == len(distinct) < 120


def test_a_blank_reference_is_not_in_the_mean_length():
    longer = [f"{line} and so on" for line in REFERENCE]
    third = [*damaged(REFERENCE, 1, seed=2)[:30], *[""] * 30]
    ours = noisymt.score(NOISY["bad"], REFERENCE, longer, third, metrics=["ter"])["ter"].value
    assert ours == pytest.approx(
        theirs(NOISY["bad"], REFERENCE, longer, [t or None for t in third])
    )


def test_chinese_is_split_into_characters():
    output, reference = ["我的邻居在修理汽车。"], ["我的邻居在修理自行车。"]
    scored = noisymt.score(output, reference, language="zh", metrics="ter")["ter"]
    assert scored.value == pytest.approx(100 * 2 / 11)
    assert "norm:yes|punct:yes|asian:yes" in scored.signature


def test_the_command_scores_ter_against_the_first_file(tmp_path):
    files = [save_lines(tmp_path / name, text) for name, text in NOISY.items()]
    reference = save_lines(tmp_path / "reference", REFERENCE)
    said = command("score", "--ref", reference, *files, "--metric", "ter", "--json")
    _, bad = json.loads(said.stdout)
    assert bad["ter"] == pytest.approx(theirs(NOISY["bad"]))
    assert bad["p"]["ter"] < 0.001


@pytest.mark.parametrize("sign", [1, -1])
def test_an_imported_ter_keeps_its_direction_when_stored(sign, tmp_path):
    scores = {
        system: [sign * theirs([o], [r]) for o, r in zip(text, REFERENCE, strict=True)]
        for system, text in NOISY.items()
    }
    write_results(compare(scores={"ter": scores}), tmp_path / "results.npz")
    results = read_results(tmp_path / "results.npz")
    assert results.metrics.count("ter") == 1
    assert results.leaders("ter") == ["good"]
    [stored] = results.counts.statistics["bad", "ter"]
    assert stored.value() == pytest.approx(sign * theirs(NOISY["bad"]))
    with pytest.raises(InputError, match="Two metrics would be called ter"):
        compare(scores={"ter": scores}, metrics=["ter"])


@pytest.mark.parametrize(
    ("asked", "message"), [("TERR", "choose from: bertscore, comet, ter"), ("ter=x", "no model")]
)
def test_a_wrong_request_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        compare(metrics=[asked])


def test_every_tokeniser_of_sacrebleu_is_offered():
    assert set(get_args(Tokeniser)) == set(sacrebleu.BLEU.TOKENIZERS)


@pytest.fixture
def models(tmp_path, monkeypatch):
    """sacreBLEU's folder of models, on a machine with no network."""

    def fail(url, path):
        raise URLError("no network")

    for module in (sacrebleu.utils, tokenizer_spm):
        monkeypatch.setattr(module, "SACREBLEU_DIR", str(tmp_path))
        monkeypatch.setattr(module, "download_file", fail)
    (tmp_path / "models").mkdir()
    yield tmp_path / "models"
    for cached in (bleu.bleu_scorer, bleu._vocabulary, bleu._reference_ngrams, bleu.bleu_rows):
        cached.cache_clear()


@pytest.mark.parametrize("content", [None, b"", b"<html>"])
def test_a_model_that_is_missing_or_damaged_is_named_with_its_place(models, content):
    if content is not None:
        (models / "flores200sacrebleuspm").write_bytes(content)
    with pytest.raises(InputError, match=r"download https://\S+ and save it as .*/flores200sacre"):
        compare(tokeniser="flores200")


@pytest.mark.parametrize("name", tokenizer_spm.SPM_MODELS)
def test_pieces_give_sacrebleus_score_with_a_stand_in_for_the_model(models, name):
    with (models / tokenizer_spm.SPM_MODELS[name]["url"].rpartition("/")[2]).open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(REFERENCE), model_writer=file, vocab_size=50, minloglevel=2
        )
    row = compare(tokeniser=name).score("bad", "bleu")
    expected = sacrebleu.corpus_bleu(NOISY["bad"], [REFERENCE], tokenize=name).score
    assert row.value == pytest.approx(expected)
    assert row.value != pytest.approx(sacrebleu.corpus_bleu(NOISY["bad"], [REFERENCE]).score)
    assert f"tok:{tokenizer_spm.SPM_MODELS[name]['signature']}|" in row.signature
