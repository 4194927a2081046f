"""Each family of pretrained models, as a tiny model with the family's real tokeniser class."""

from types import SimpleNamespace

import pytest
import torch

from noisymt.core.errors import InputError
from noisymt.systems.neural import memory
from noisymt.systems.neural.pretrained.searches import FastSearch, TorchSearch
from outside import outside
from tiny_models import CODES, ROWS, make_chat, make_multilingual, pairs_of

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
