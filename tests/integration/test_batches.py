"""Batches against fairseq's own, and the few shapes that a GPU pads them to."""

import torch
from hypothesis import given
from hypothesis import strategies as st

from noisymt.systems.neural.batches import EncodedRows, PairDataset
from noisymt.systems.neural.graphs import fixed_shape

# isort: split
from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.utils import apply_to_sample

ROW = st.lists(st.integers(3, 99), max_size=8).map(lambda pieces: [*pieces, 2])


@given(st.lists(st.tuples(ROW, ROW), min_size=1, max_size=40), st.randoms())
def test_a_batch_is_the_one_that_fairseq_collates(pairs, chance):
    dictionary, sides = Dictionary(), list(zip(*pairs, strict=True))
    source, target = (([*map(torch.tensor, side)], [*map(len, side)], dictionary) for side in sides)
    rows = chance.sample(range(len(pairs)), chance.randint(1, len(pairs)))
    ours, theirs = (
        apply_to_sample(torch.Tensor.tolist, dataset.collater([dataset[row] for row in rows]))
        for dataset in (
            PairDataset(*map(EncodedRows.of, sides), dictionary),
            LanguagePairDataset(*source, *target),
        )
    )
    assert ours == theirs


@given(st.integers(1, 192), st.integers(200, 50_000))
def test_a_fixed_shape_holds_the_fullest_batch_with_little_to_spare(length, batch_tokens):
    rows, columns = fixed_shape(length, batch_tokens)
    assert rows >= batch_tokens // length and columns >= length
    assert rows * columns < 1.25 * batch_tokens


def test_there_are_few_fixed_shapes():
    assert len({fixed_shape(length, 4000) for length in range(2, 73)}) == 20
