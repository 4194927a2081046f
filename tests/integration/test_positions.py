"""Scaled sinusoids and rotary attention, against values worked out by hand."""

import math

import pytest
import torch
from pydantic import TypeAdapter, ValidationError

from noisymt.systems.neural.packed import Grid
from noisymt.systems.neural.positions import Sinusoids, turned
from noisymt.systems.neural.settings import AnyNeural
from noisymt.systems.neural.transformer import SelfAttention
from noisymt.systems.neural.weights import build_model

# isort: split
from fairseq.data import Dictionary

SHAPE = {"layers": 1, "embedding": 8, "feedforward": 8, "heads": 2}


def built(kind, **shape):
    names = {"train": "t", "dev": "d", "vocabulary": "v"}
    declared = {"kind": kind, "model": SHAPE | shape, **names}
    return build_model(TypeAdapter(AnyNeural).validate_python(declared), Dictionary())


@pytest.mark.parametrize(("kind", "tables"), [("transformer", 2), ("multitask", 3)])
@pytest.mark.parametrize(("given", "scale"), [(None, 1), (4, 4)])
def test_every_table_of_sinusoids_is_scaled_once(kind, tables, given, scale):
    parts = built(kind, position_scale=given).children()
    firsts = [part.embed_positions(torch.tensor([[3, 3]]))[0, :, 0].tolist() for part in parts]
    # fairseq counts positions from 2.
    assert firsts == [pytest.approx([scale * math.sin(2), scale * math.sin(3)])] * tables


@pytest.mark.parametrize("d", [8, 9, 192])
def test_our_sinusoids_are_fairseqs(d):
    theirs = built("transformer", embedding=d, heads=1).encoder.embed_positions
    tokens = torch.tensor([[1, 1, *[5] * 400], [*[5] * 399, 1, 1, 1]])
    real = tokens != 1
    assert torch.equal(Sinusoids(d, padding=1)(tokens)[real], theirs(tokens)[real])


def test_each_pair_of_units_turns_at_its_own_speed():
    found = turned(torch.tensor([[1.0, 0, 0, 2]] * 2), start=3)
    expected = [
        [math.cos(at), math.sin(at), -2 * math.sin(at / 10), 2 * math.cos(at / 10)] for at in (3, 4)
    ]
    assert torch.allclose(found, torch.tensor(expected), atol=1e-6)


def test_rotary_attention_sees_order_and_not_where_a_sentence_starts():
    torch.manual_seed(0)
    module = built("transformer", rotary=True).encoder.layers[0].self_attn
    states, real = torch.randn(7, 8), torch.arange(7)[None] >= 3
    attention = SelfAttention(module, Grid(4), fused=False)
    after_padding = SelfAttention(module, Grid(7), fused=False, mask=real)
    alone = attention(states[3:])
    assert torch.allclose(after_padding(states)[3:], alone, atol=1e-5)
    assert not torch.allclose(attention(states[3:].flip(0)).flip(0), alone, atol=1e-2)


def test_a_rotary_head_of_odd_width_is_refused():
    with pytest.raises(ValidationError, match="twice `heads`"):
        built("transformer", rotary=True, embedding=6)
