"""The parts of the small sizes' recipe: Muon, joined pairs, and sampled softmax."""

from collections import Counter
from itertools import groupby

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from noisymt.systems.neural.batches import EncodedRows
from noisymt.systems.neural.joining import MOST_PIECES, joined
from noisymt.systems.neural.loss import smoothed_loss
from noisymt.systems.neural.optimiser import Muon, orthogonalised
from noisymt.systems.neural.sampled_softmax import sample_vocabulary

END = 2


def by_singular_values(matrix):
    """Newton–Schulz steps act on each singular value alone, as a polynomial."""
    u, s, v = np.linalg.svd(matrix, full_matrices=False)
    s = s / (s**4).sum() ** 0.25
    for _ in range(4):
        s = 3.4445 * s - 4.775 * s**3 + 2.0315 * s**5
    return u * s @ v


@pytest.mark.parametrize("shape", [(6, 6), (4, 9), (25, 3)])
def test_muon_takes_the_steps_of_its_definition(shape):
    generator = np.random.default_rng(0)
    expected, velocity = generator.normal(size=shape), np.zeros(shape)
    weights = torch.tensor(expected, dtype=torch.float32, requires_grad=True)
    muon = Muon([weights], rate=0.1)
    for gradient in generator.normal(size=(5, *shape)):
        velocity = 0.95 * velocity + gradient
        step = 0.2 * max(shape) ** 0.5 * by_singular_values(gradient + 0.95 * velocity)
        expected = expected - 0.1 * (step + 0.05 * expected)
        weights.grad = torch.tensor(gradient, dtype=torch.float32)
        muon.step()
    assert weights.detach().numpy() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("bfloat16", [False, True])
def test_an_update_is_nearly_orthogonal_whatever_the_gradients_size(bfloat16):
    torch.manual_seed(0)
    gradients = torch.tensor([1e-12, 1, 1e12])[:, None, None] * torch.randn(3, 32, 128)
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        updates = orthogonalised(gradients)
    values = torch.linalg.svdvals(updates.float())
    assert 0.65 < values.min() < values.max() < 1.25


def test_no_gradient_gives_no_update():
    assert not orthogonalised(torch.zeros(1, 3, 5)).any()


def columns_of(lengths, tags):
    """Each piece of row i is 100 + i, on both sides."""
    sides = [[[100 + i] * pair[side] for i, pair in enumerate(lengths)] for side in (0, 1)]
    sides[0] = [[*tag, *row] for tag, row in zip(tags, sides[0], strict=True)]
    return [EncodedRows.of([[*row, END] for row in side]) for side in sides]


@given(
    st.lists(st.tuples(st.integers(1, 70), st.integers(1, 70)), min_size=1, max_size=30),
    st.booleans(),
    st.integers(0, 100),
)
def test_joining_keeps_each_pair_once_with_its_own_tag_and_translation(lengths, tagged, seed):
    tags = [[50 + i % 2] * tagged for i in range(len(lengths))]
    source, target = joined(columns_of(lengths, tags), 0.8, tagged, [seed])
    found = []
    for at in range(len(source)):
        [ours], [theirs] = (side.padded(np.array([at]), 1).tolist() for side in (source, target))
        assert (len(ours), len(theirs)) == (source.sizes[at], target.sizes[at])
        assert ours.pop() == theirs.pop() == END
        runs = [[(p, len([*run])) for p, run in groupby(row)] for row in (ours[tagged:], theirs)]
        assert max(len(ours) - tagged, len(theirs)) <= MOST_PIECES
        for (piece, length), (other, other_length) in zip(*runs, strict=True):
            assert piece == other
            assert (length, other_length) == lengths[piece - 100]
            assert ours[:tagged] == tags[piece - 100]
            found.append(piece - 100)
    assert sorted(found) == list(range(len(lengths)))


def test_pairs_are_joined_by_the_chance_given_and_anew_for_each_seed():
    columns = columns_of([(1, 1)] * 5000, [[]] * 5000)
    first, again, other = (joined(columns, 0.3, False, [1, epoch])[0] for epoch in (1, 1, 2))
    shares = {size - 1: count / len(first) for size, count in Counter(first.sizes).items()}
    assert [shares[1], shares[2], shares[3]] == pytest.approx([0.7, 0.21, 0.063], abs=0.02)
    assert first.pieces.tolist() == again.pieces.tolist() != other.pieces.tolist()


def loss_and_gradient(negatives, seed=0):
    torch.manual_seed(0)
    states, embeddings = torch.randn(40, 8), (0.2 * torch.randn(300, 8)).requires_grad_()
    gold = torch.randint(0, 60, [40])
    torch.manual_seed(seed)
    scored = sample_vocabulary(gold, 1000 // torch.arange(1, 301), negatives) if negatives else gold
    loss = smoothed_loss(states, embeddings, scored, 0.1)
    loss.backward()
    return loss.item(), embeddings.grad


def test_enough_negatives_give_the_whole_loss():
    (loss, gradient), (expected, whole) = loss_and_gradient(1000), loss_and_gradient(0)
    assert loss == pytest.approx(expected, rel=1e-5)
    assert torch.allclose(gradient, whole, atol=1e-5)


def test_a_few_negatives_give_the_whole_loss_on_average():
    losses, gradients = zip(*(loss_and_gradient(50, seed) for seed in range(400)), strict=True)
    expected, whole = loss_and_gradient(0)
    assert gradients[0][60:].any(dim=1).sum() <= 50
    # The normaliser's estimate is unbiased, so its logarithm is a little too low.
    assert 0.995 * expected < np.mean(losses) < expected
    assert (sum(gradients) / 400 - whole)[60:].norm() < 0.15 * whole[60:].norm()
