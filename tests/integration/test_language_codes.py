"""Each family of pretrained models, as a tiny model with the family's real tokeniser class."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import safetensors.torch
import torch
import transformers as hf
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB_CODES

from noisymt.core.errors import InputError
from noisymt.systems.neural import memory
from noisymt.systems.neural.pretrained.searches import FastSearch, TorchSearch
from noisymt.text.language_names import closest_code, error_in
from outside import make_folder, outside
from tiny_models import (
    CODES,
    ROWS,
    make_chat,
    make_madlad,
    make_multilingual,
    pairs_of,
    tokeniser_files,
)

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.mark.parametrize("family", CODES)
def test_the_experiments_languages_steer_the_model(tmp_path, family):
    saved = make_multilingual(family, tmp_path / "saved")
    keys = {"kind": "pretrained", "model": {"folder": saved}, "decoding": {"beam": 1}}
    names = {"en": "English", "de": "de", "fr": "fr-CA"}
    for source, target in pairs_of(family):
        translator = outside(tmp_path, keys, names[source], names[target])
        given, expected = ([row[side] for row in ROWS] for side in (source, target))
        assert list(translator.translate(given)) == expected
        backend = translator.backend
        assert isinstance(backend.engine, FastSearch)
        backend.engine = TorchSearch(backend.settings, "float32")  # As on a GPU.
        backend.answer(given, (answers := {}).update)
        assert [answers[text].text for text in given] == expected

    with pytest.raises(InputError, match="the model has no code for Cherokee"):
        outside(tmp_path, keys, "en", "Cherokee")
    with pytest.raises(InputError, match=r"no code for Cherokee|reads only 'en', and not Cherokee"):
        outside(tmp_path, keys, "Cherokee", "de")


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("Korean", "kor_Hang"),
        ("ko", "kor_Hang"),
        ("Tagalog", "tgl_Latn"),
        ("Filipino", "tgl_Latn"),
        ("Pashto", "pbt_Arab"),
        ("ps", "pbt_Arab"),
        ("Quechua", "quy_Latn"),
        ("Twi", "twi_Latn"),
        ("twi-Latn", "twi_Latn"),
        ("Akan", "aka_Latn"),
        ("Arabic", "arb_Arab"),
        ("Egyptian Arabic", "arz_Arab"),
        ("acm", "acm_Arab"),
        ("Northern Sotho", "nso_Latn"),
        ("Norwegian Nynorsk", "nno_Latn"),
        ("Dari", "prs_Arab"),
        ("Persian", "pes_Arab"),
        ("zh-TW", "zho_Hant"),
        ("Swiss German", "deu_Latn"),
        ("informal Thai", "tha_Thai"),
    ],
)
def test_a_language_gets_its_own_code_of_nllbs(language, code):
    assert closest_code(language, NLLB_CODES) == code


def test_each_of_nllbs_codes_can_be_given_as_it_is():
    assert [closest_code(code, NLLB_CODES) for code in NLLB_CODES] == NLLB_CODES
    assert not any(map(error_in, NLLB_CODES))


@pytest.mark.parametrize(
    ("language", "advice"),
    [("Low German", r"German\.$"), ("Crimean Tatar", "crh_Latn"), ("sr-Latn", "srp_Cyrl")],
)
def test_another_language_or_script_is_not_taken_in_silence(language, advice):
    with pytest.raises(InputError, match=advice):
        closest_code(language, NLLB_CODES)


def test_nllb_is_told_twi_and_keeps_no_answer_that_was_akan(tmp_path):
    saved = make_multilingual("nllb", tmp_path / "saved")
    keys = {"kind": "pretrained", "model": {"folder": saved}}
    twi, akan = (outside(tmp_path, keys, "Korean", tag).backend for tag in ("twi_Latn", "Akan"))
    assert twi.tokeniser.convert_ids_to_tokens(twi.steering.start) == ["</s>", "twi_Latn"]
    assert twi.tokeniser.convert_ids_to_tokens(twi._tokens("die"))[0] == "kor_Hang"
    assert (twi.identity[3:], akan.identity[3:]) == (["twi_Latn"], [])


def test_mbart50_opens_from_its_sentencepiece_model_alone(tmp_path):
    """It is published with no `tokenizer.json`, and reading that model takes protobuf."""
    saved = make_multilingual("mbart50", tmp_path / "saved")
    (saved / "tokenizer.json").unlink()
    _, pieces = tokeniser_files(tmp_path, [])
    Path(pieces).rename(saved / "sentencepiece.bpe.model")
    (saved / "tokenizer_config.json").write_text('{"tokenizer_class": "MBart50Tokenizer"}')
    keys = {"kind": "pretrained", "model": {"folder": saved}}
    backend = outside(tmp_path, keys, "Korean", "Tagalog").backend
    tokens = backend.tokeniser.convert_ids_to_tokens
    assert tokens(backend._tokens("die")) == ["ko_KR", *"▁die", "</s>"]
    assert tokens(backend.steering.start) == ["</s>", "tl_XX"]


@pytest.fixture(scope="module")
def madlad(tmp_path_factory):
    return make_madlad(tmp_path_factory.mktemp("madlad"))


@pytest.mark.parametrize(
    ("keys", "target", "written"),
    [
        ({}, "German", "de"),
        ({}, "fr", "fr"),
        ({"decoding": {"prefix": "<2fr> ", "beam": 1}}, "Cherokee", "fr"),
        ({"prompt": "<2de> {text}"}, "de", "de"),
    ],
)
def test_madlad_is_told_its_target_once(tmp_path, madlad, keys, target, written):
    keys = {"kind": "pretrained", "model": {"folder": madlad}, "decoding": {"beam": 1}} | keys
    translator = outside(tmp_path, keys, "en", target)
    assert list(translator.translate(row["en"] for row in ROWS)) == [row[written] for row in ROWS]
    assert isinstance(translator.backend.engine, FastSearch)
    assert translator.backend.identity[3:] == ["MADLAD"]


def test_madlad_reads_text_as_text_and_takes_no_region_for_a_language(tmp_path, madlad):
    keys = {"kind": "pretrained", "model": {"folder": madlad}}
    for target, code in {"Catalan": "<2ca>", "Tagalog": "<2fil>", "zh-TW": "<2zh_Hant>"}.items():
        backend = outside(tmp_path, keys, "en", target).backend
        tokens = backend.tokeniser.convert_ids_to_tokens(backend._tokens("die 😀 <2fr> die"))
        assert [t for t in tokens if len(t) > 1 and t != "<unk>"] == [code, "</s>"]
    with pytest.raises(InputError, match="no code for Cherokee"):
        outside(tmp_path, keys, "en", "Cherokee")


def test_a_copy_of_madlad_that_transformers_5_15_saved_is_mended(tmp_path, madlad):
    """That version saves the output layer as `shared.weight`, and its encoder then reads it."""
    keys = {"kind": "pretrained", "model": {"folder": madlad}, "decoding": {"beam": 1}}
    make_folder(tmp_path / "system", keys)
    weights = safetensors.torch.load_file(madlad / "model.safetensors")
    weights["shared.weight"] = weights.pop("lm_head.weight")
    safetensors.torch.save_file(weights, tmp_path / "system/model/model.safetensors")
    outputs = outside(tmp_path, keys).translate(row["en"] for row in ROWS)
    assert list(outputs) == [row["de"] for row in ROWS]


def test_a_model_that_lacks_weights_is_refused(tmp_path, madlad):
    saved = shutil.copytree(madlad, tmp_path / "saved")
    weights = safetensors.torch.load_file(madlad / "model.safetensors")
    del weights["encoder.final_layer_norm.weight"]
    safetensors.torch.save_file(weights, saved / "model.safetensors")
    with pytest.raises(InputError, match=r"no weights for encoder\.final_layer_norm"):
        outside(tmp_path, {"kind": "pretrained", "model": {"folder": saved}})


def test_a_multilingual_model_of_another_family_is_refused(tmp_path):
    saved = make_multilingual("nllb", tmp_path / "saved")
    codes = ["__eng__", "__deu__"]
    hf.SeamlessM4TTokenizer(additional_special_tokens=codes).save_pretrained(saved)
    with pytest.raises(InputError, match="SeamlessM4TTokenizer its target language"):
        outside(tmp_path, {"kind": "pretrained", "model": {"folder": saved}})


@pytest.mark.parametrize("device", ["cpu", "gpu"])
@pytest.mark.parametrize("precision", ["auto", "bfloat16"])
def test_a_model_runs_in_its_precision_and_is_not_left_on_a_gpu(tmp_path, device, precision):
    if device == "gpu" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    saved = make_multilingual("nllb", tmp_path / "saved")
    keys = {"kind": "pretrained", "model": {"folder": saved}, "decoding": {"precision": precision}}
    translator = outside(tmp_path, keys, "en", "de", device=device)
    assert list(translator.translate(row["en"] for row in ROWS)) == [row["de"] for row in ROWS]
    if (device, precision) != ("cpu", "auto"):  # That is CTranslate2's.
        model = translator.backend.engine.model
        assert model.dtype == (torch.bfloat16 if precision == "bfloat16" else torch.float32)
        assert model.device.type == "cpu"


def test_a_gpus_batch_follows_its_free_memory_and_the_lines_lengths(monkeypatch):
    search = TorchSearch.__new__(TorchSearch)
    search.settings = SimpleNamespace(beam=5)
    # 1,000 activations for a token, which transformers' search takes 2,000 bytes for.
    search.model = SimpleNamespace(device="cuda:0", parameters=lambda: [torch.empty(1000, 1)])
    monkeypatch.setattr(memory, "free_bytes", lambda _: 10**7)  # So 1,000 tokens, in 5 beams.
    assert search.at_once([10] * 99) == 50
    assert search.at_once([10] * 20 + [90] * 99) == 20
    assert search.at_once([5000]) == 1


def test_a_line_too_long_for_the_model_is_split_and_not_cut_short(tmp_path):
    saved = make_multilingual("nllb", tmp_path / "saved")
    translator = outside(tmp_path, {"kind": "pretrained", "model": {"folder": saved}})
    asked, answers = [], translator.answers.to
    translator.answers.to = lambda texts: asked.extend(texts) or answers(texts)
    sentences = [f"The cat {word} the cat!" for word in ("die", "the", "cat", "la")]
    assert len(list(translator.translate([" ".join(sentences), "the " * 50, "a" * 200]))) == 3
    assert asked[:4] == sentences
    assert "".join(asked[4:]).replace(" ", "") == "the" * 50 + "a" * 200


def test_a_chat_model_follows_its_prompt(tmp_path):
    def chat(row, code, name):
        turns = {"user": f"{name} {row['en']}", "assistant": row[code]}
        return [{"role": role, "content": text} for role, text in turns.items()]

    names = {"de": "German", "fr": "French"}
    saved = make_chat(tmp_path / "saved", [chat(r, *own) for r in ROWS for own in names.items()])
    keys = {"kind": "pretrained", "model": {"folder": saved}, "prompt": "{target} {text}"}
    for code in names:
        outputs = outside(tmp_path, keys, "en", code).translate([row["en"] for row in ROWS])
        assert list(outputs) == [row[code] for row in ROWS]
