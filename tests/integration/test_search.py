"""Our beam search and CTranslate2's, against fairseq's, on tiny models."""

import random
import subprocess
import sys
from functools import partial
from pkgutil import resolve_name

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from fairseq_forward import with_fairseqs_forward
from helpers import save
from noisymt.core.errors import InputError
from noisymt.systems.base import Runtime
from noisymt.systems.neural import ctranslate, decoder, shapes
from noisymt.systems.neural.data import indices, load_dictionary
from noisymt.systems.neural.forcing import attention_of
from noisymt.systems.neural.output import to_segment
from noisymt.systems.neural.search import BLOCK, BeamSearch, best_continuations
from noisymt.systems.neural.settings import AnyNeural
from noisymt.systems.neural.stored import load_bare_model
from noisymt.systems.neural.weights import build_model, save_weights

# isort: split
from fairseq.sequence_generator import SequenceGenerator

PIECES = [f"▁{number}" for number in range(70)]
END, UNKNOWN, TAG = 2, 3, 4 + len(PIECES)
SHAPE = {"layers": 2, "embedding": 16, "feedforward": 32, "heads": 2}
MODELS = {
    "seq2seq": ("seq2seq", {"layers": 2, "embedding": 16, "hidden": 32, "unit_embeddings": True}),
    "pre-norm": ("transformer", SHAPE | {"pre_norm": True}),
    "scaled": ("transformer", SHAPE | {"pre_norm": True, "position_scale": 2}),
    "post-norm": ("transformer", SHAPE),
    "copying": ("transformer", SHAPE | {"pre_norm": True, "copying": True, "rotary": True}),
}
chance = random.Random(0)
TORCH_DECODERS = {"seq2seq": decoder.LstmDecoder, "transformer": decoder.TransformerDecoder}
SOURCES = [chance.choices([*PIECES[9::10], "😀"], k=chance.randint(1, 6)) for _ in range(20)]


def half_learn_to_copy(model, updates):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.008)
    for update in range(updates):
        rows = UNKNOWN + 10 * torch.randint(-2, 8, (40, 3 + update % 6)).clamp(min=0)
        rows[:, 0], rows[:, -1] = TAG, END
        gold = rows[:, 1:]
        logits, _ = model(rows, torch.full([40], rows.size(1)), gold.roll(1, dims=1))
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits.mT, gold).backward()
        optimiser.step()


def tiny_system(folder, name, updates):
    kind, shape = MODELS[name]
    settings = {"kind": kind, "model": shape, "tag": "a", "decoding": {"unknowns": "attention"}}
    system = TypeAdapter(AnyNeural).validate_python(
        settings | {"train": "t", "dev": "d", "vocabulary": "v"}
    )
    save(folder / "vocabulary/dictionary.txt", "".join(f"{piece} 1\n" for piece in PIECES))
    save(folder / "model/tags.txt", "a\n")
    torch.manual_seed(1)
    model = build_model(system, load_dictionary(folder / "vocabulary", ["a"])).eval()
    half_learn_to_copy(with_fairseqs_forward(model), updates)
    save_weights(model.state_dict(), folder / "model")
    system.export(model, folder / "model")
    return system, model


def by_fairseq(model):
    dictionary = model.decoder.dictionary
    search = SequenceGenerator([model], dictionary, beam_size=5, max_len_a=2, max_len_b=10)
    for source in SOURCES:
        row = indices(dictionary, ["<tag:a>", *source])[None]
        given = {"src_tokens": row, "src_lengths": torch.tensor([row.numel()])}
        [[best, *_]] = search.generate([], {"net_input": given})
        written = [dictionary[token] for token in best["tokens"]]
        yield to_segment(source, written, best["attention"].T[:, 1:])


@pytest.mark.parametrize(
    ("name", "updates"),
    [("seq2seq", 80), ("pre-norm", 80), ("scaled", 80), ("post-norm", 80), ("pre-norm", 0)],
)
def test_a_batch_gets_what_fairseq_gives_each_sentence(tmp_path, name, updates):
    system, model = tiny_system(tmp_path, name, updates)
    expected = list(by_fairseq(model))
    cut_short = [len(segment.output) == 2 * len(segment.source) + 14 for segment in expected]
    if updates:
        assert not all(cut_short)
        assert any(segment.links for segment in expected)
    else:
        assert any(cut_short)
    assert TORCH_DECODERS[system.kind](tmp_path, system, Runtime("cpu")).decode(SOURCES) == expected
    if system.kind == "transformer":
        # Having banned the end at the first step, it rescales the rest, which can tip a near tie.
        found = ctranslate.fastest_decoder(tmp_path, system, Runtime("cpu")).decode(SOURCES)
        same = [(a, b) for a, b in zip(found, expected, strict=True) if a.output == b.output]
        assert len(same) >= len(SOURCES) - 3
        assert all(a.links == b.links for a, b in same)


def test_the_copying_search_scores_as_teacher_forcing_does_and_links_what_it_copies(tmp_path):
    system, model = tiny_system(tmp_path, "copying", 200)
    search = ctranslate.fastest_decoder(tmp_path, system, Runtime("cpu"))
    with torch.no_grad():
        beams = BeamSearch(3)(search._steps(search.padded(SOURCES, on_the_left=True)))
        for source, (best, *_) in zip(SOURCES, beams, strict=True):
            output = torch.tensor([best.tokens])
            logits, _ = model(search.padded([source]), None, output.roll(1))
            forced = logits.log_softmax(dim=2).gather(2, output[..., None]).sum()
            assert best.log_probability == pytest.approx(forced.item(), abs=1e-3)
    linked = [found.source[at] for found in search.decode(SOURCES) for at, _ in found.links]
    assert linked.count("😀") > 0.8 * len(linked)


@pytest.mark.parametrize("name", ["copying", "pre-norm"])  # Searched by torch and by CTranslate2.
def test_a_length_penalty_lengthens_the_output(tmp_path, name):
    system, _ = tiny_system(tmp_path, name, 30)

    def length(penalty):
        decoding = system.decoding.model_copy(update={"length_penalty": penalty})
        translator = system.model_copy(update={"decoding": decoding})
        search = resolve_name(f"noisymt.systems.{system.decoder()}")
        return sum(
            len(s.output) for s in search(tmp_path, translator, Runtime("cpu")).decode(SOURCES)
        )

    assert length(0.2) < length(1) < length(3)


@pytest.mark.parametrize("name", ["seq2seq", "post-norm", "copying"])
def test_the_search_runs_in_half_precision(tmp_path, monkeypatch, name):
    """As it would on a GPU."""
    system, _ = tiny_system(tmp_path, name, 30)
    search = TORCH_DECODERS[system.kind](tmp_path, system, Runtime("cpu"))
    exact = search.decode(SOURCES)
    # The CPU, under a name that the decoder takes for a GPU's.
    monkeypatch.setattr(decoder, "run_on_devices", lambda device, needed, work: work(["cpu:0"]))
    monkeypatch.setattr(decoder, "batch_pieces", lambda *_: 20_000)
    monkeypatch.setattr(shapes, "has_fixed_shapes", lambda _: True)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # Its LSTM needs newer CPUs.
    precisions = set()

    def output_layer(embeddings, states):
        logits = torch.nn.functional.linear(states, embeddings)
        precisions.add(logits.dtype)
        return logits

    monkeypatch.setattr(
        "noisymt.systems.neural.search.product", lambda weight: partial(output_layer, weight)
    )
    rounded = search.decode(SOURCES)
    assert precisions == {torch.float16}
    assert sum(a.output == b.output for a, b in zip(exact, rounded, strict=True)) > 10
    search.model.encoder.embed_tokens.weight.data *= 1e6
    with pytest.raises(InputError, match="overflows float16"):
        search.decode(SOURCES)


@pytest.mark.parametrize("name", ["pre-norm", "copying"])
def test_attention_read_in_batches_gives_the_same_links(tmp_path, monkeypatch, name):
    system, _ = tiny_system(tmp_path, name, 80)
    decoding = system.decoding.model_copy(update={"precision": "float32"})
    system = system.model_copy(update={"decoding": decoding})
    search = decoder.TransformerDecoder(tmp_path, system, Runtime("cpu"))
    with monkeypatch.context() as singly:
        singly.setattr(decoder, "ATTENTION_ROWS", 1)
        one_by_one = search.decode(SOURCES)
    assert sum(bool(segment.links) for segment in one_by_one) > 1
    assert search.decode(SOURCES) == one_by_one
    monkeypatch.setattr(decoder, "run_on_devices", lambda device, needed, work: work(["cpu:0"]))
    monkeypatch.setattr(decoder, "batch_pieces", lambda *_: 20_000)
    monkeypatch.setattr(shapes, "has_fixed_shapes", lambda _: True)
    assert search.decode(SOURCES) == one_by_one


@pytest.mark.parametrize("name", MODELS)
@torch.no_grad()
def test_a_model_that_is_loaded_without_fairseq_attends_as_fairseqs_does(tmp_path, name):
    with torch.enable_grad():
        system, model = tiny_system(tmp_path, name, 5)
    bare, dictionary = load_bare_model(tmp_path, system), model.encoder.dictionary
    assert bare.encoder.dictionary.symbols == dictionary.symbols
    source = torch.tensor([[TAG, 9, 20, UNKNOWN, 7, END], [TAG, 30, 8, 8, 11, END]])
    output = torch.tensor([[5, 6, UNKNOWN, END], [9, 9, 40, END]])
    _, extra = model(source, torch.tensor([6, 6]), shapes.previous_tokens(output, dictionary))
    expected = extra["attn"][0] if isinstance(extra, dict) else extra
    assert torch.allclose(attention_of(bare, source, output), expected, atol=1e-5)


def test_translating_does_without_fairseq():
    decoders = "noisymt.systems.neural.decoder, noisymt.systems.neural.two_phase.decoder"
    code = (
        f"import sys, {decoders}, noisymt.systems.neural.bare; sys.exit('fairseq' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 5))
def test_the_best_of_the_best_blocks_are_the_best_of_all(seed, beams, blocks):
    torch.manual_seed(seed)
    totals, gains = torch.randn(3, beams), torch.randn(3, beams, blocks * BLOCK)
    sums, places = (totals[:, :, None] + gains).flatten(1).topk(2 * beams)
    found, beam, token = best_continuations(totals, gains, 2 * beams)
    assert torch.equal(found, sums)
    assert torch.equal(beam * gains.size(2) + token, places)
