"""The multi-task model, its loss and its search, on tiny random models."""

import itertools
import math
from functools import partial

import pytest
import torch
from rapidfuzz.distance import Levenshtein

from fairseq_forward import with_fairseqs_forward
from noisymt.core.errors import InputError
from noisymt.systems.multitask import Multitask
from noisymt.systems.neural.batches import EncodedRows
from noisymt.systems.neural.forcing import force
from noisymt.systems.neural.multitask.criterion import MultitaskCriterion
from noisymt.systems.neural.multitask.task import TripleDataset
from noisymt.systems.neural.options import model_options
from noisymt.systems.neural.search import BeamSearch
from noisymt.systems.neural.shapes import previous_tokens
from noisymt.systems.neural.steps import TransformerSteps
from noisymt.systems.neural.transformer import encode
from noisymt.systems.neural.two_phase.decoder import neighbours
from noisymt.systems.neural.two_phase.edits import EditCost
from noisymt.systems.neural.two_phase.search import TwoPhaseSearch
from noisymt.systems.neural.weights import build_model

# isort: split
from fairseq import metrics
from fairseq.data import Dictionary
from fairseq.data.data_utils import collate_tokens

PAD, END = 1, 2
SYMBOLS = (3, 4, 5)  # The unknown and two letters.
SOURCES = [[4, 5, 3, 4, 4, END], [5, END], [3, 3, 5, END]]


def tiny_model(seed, letters="ab", pre_norm=True, **options):
    """Its weights are scaled up, so that outputs depend strongly on all that came before."""
    dictionary = Dictionary()
    for letter in letters:
        dictionary.add_symbol(letter)
    shape = {"layers": 2, "embedding": 16, "feedforward": 16, "heads": 2, "pre_norm": pre_norm}
    system = Multitask(kind="multitask", train="t", dev="d", vocabulary="v", model=shape | options)
    torch.manual_seed(seed)
    model = build_model(system, dictionary).eval()
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if "_proj.weight" in name or "merge.weight" in name:
                weight *= 3
    return model


def padded(rows):
    return collate_tokens([torch.tensor(row) for row in rows], PAD)


def log_probabilities(model, *triple):
    """Through fairseq's output layers, which neither the loss nor the search uses."""
    decoders = zip((model.denoiser, model.translator), model(*triple), strict=True)
    return [decoder.output_layer(states).log_softmax(dim=1) for decoder, states in decoders]


def two_phase(model, beam, weight, *settings, **limits):
    return TwoPhaseSearch(model, BeamSearch(beam, *settings, **limits), weight)


def forced(model, noisy, clean, target):
    """log P(clean) and log P(target) of one triple, with no padding and no cache."""
    with torch.no_grad():
        tables = log_probabilities(
            model, *(torch.tensor([tokens]) for tokens in (noisy, clean, target))
        )
    return [
        sum(row[token] for row, token in zip(table.tolist(), tokens, strict=True))
        for table, tokens in zip(tables, (clean, target), strict=True)
    ]


def forced_sums(model, noisy, cleans, targets):
    """The same for many triples at once."""
    sides = [padded(rows) for rows in ([noisy] * len(cleans), cleans, targets)]
    with torch.no_grad():
        tables = log_probabilities(model, *sides)
    for table, side in zip(tables, sides[1:], strict=True):
        real = side.ne(PAD)
        picked = table[range(len(table)), side[real]]
        yield torch.zeros(side.shape).masked_scatter(real, picked).sum(dim=1)


@pytest.mark.parametrize("shortest", [0, 1])
@pytest.mark.parametrize("normalise", [True, False])
def test_a_wide_search_finds_the_pair_that_enumeration_ranks_first(normalise, shortest):
    sequences = [
        [*tokens, END]
        for n in range(shortest, 4)
        for tokens in itertools.product(SYMBOLS, repeat=n)
    ]
    cleans, targets = zip(*itertools.product(sequences, repeat=2), strict=True)
    winners, greedy_misses = set(), 0
    for seed, weight in enumerate([0.5, 0.05, 0.8, 0.3]):
        model = tiny_model(seed)
        limits = {"shortest": shortest, "longest": lambda source: torch.full_like(source, 3)}
        wide, greedy = (
            two_phase(model, beam, weight, normalise, **limits)(padded(SOURCES))
            for beam in (len(sequences), 1)
        )
        for noisy, found, guess in zip(SOURCES, wide, greedy, strict=True):
            of_clean, of_target = forced_sums(model, noisy, cleans, targets)
            if normalise:
                of_clean /= torch.tensor([*map(len, cleans)])
                of_target /= torch.tensor([*map(len, targets)])
            score, best = (weight * of_clean + (1 - weight) * of_target).max(dim=0)
            assert (found.clean.tokens, found.target.tokens) == (cleans[best], targets[best])
            assert found.score == pytest.approx(score.item(), abs=1e-4)
            winners.add(str((cleans[best], targets[best])))
            greedy_misses += guess.score < found.score - 1e-3
    if normalise or shortest:  # Otherwise a random model always likes the empty pair best.
        assert len(winners) > 2
        assert greedy_misses > 2


@pytest.mark.parametrize("options", [{}, {"pre_norm": False}, {"copying": True, "rotary": True}])
@pytest.mark.parametrize("seed", range(3))
def test_a_pairs_summed_score_is_its_teacher_forced_score(seed, options):
    model = tiny_model(seed, "abcdef", **options)
    pairs = two_phase(model, 4, 0.3)(padded(SOURCES))
    for noisy, (clean, target, score, *_) in zip(SOURCES, pairs, strict=True):
        of_clean, of_target = forced(model, noisy, clean.tokens, target.tokens)
        assert clean.log_probability == pytest.approx(of_clean, abs=1e-3)
        assert target.log_probability == pytest.approx(of_target, abs=1e-3)
        expected = 0.3 * of_clean / len(clean.tokens) + 0.7 * of_target / len(target.tokens)
        assert score == pytest.approx(expected, abs=1e-4)


def with_edit_cost(model, beam, cost, copied=()):
    dictionary = model.encoder.dictionary
    guide_for = partial(EditCost, dictionary=dictionary, beam=beam, cost=cost, copied=copied)
    return TwoPhaseSearch(model, BeamSearch(beam), 0.5, guide_for)


@pytest.mark.parametrize("seed", range(5))
def test_a_denoised_source_pays_for_its_edit_distance(seed):
    model = tiny_model(seed, "abcdef")
    for noisy, found in zip(SOURCES, with_edit_cost(model, 4, 0.3)(padded(SOURCES)), strict=True):
        of_clean, _ = forced(model, noisy, found.clean.tokens, found.target.tokens)
        edits = Levenshtein.distance(noisy, found.clean.tokens)
        assert found.clean.log_probability == pytest.approx(of_clean - 0.3 * edits, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_tokens_that_may_only_be_copied_come_from_their_own_source(seed):
    found = with_edit_cost(tiny_model(seed), 3, 0, copied=SYMBOLS)(padded(SOURCES))
    assert all({*pair.clean.tokens} <= {*noisy} for noisy, pair in zip(SOURCES, found, strict=True))


def test_with_a_high_edit_cost_the_denoiser_copies():
    found = with_edit_cost(tiny_model(0, "abcdef"), 1, 100)(padded(SOURCES))
    assert [pair.clean.tokens for pair in found] == SOURCES


@pytest.mark.parametrize("seed", range(3))
def test_a_batch_is_decoded_as_its_sentences_are_alone(seed):
    search = two_phase(tiny_model(seed, "abcdef"), 3, 0.5)
    for noisy, together in zip(SOURCES, search(padded(SOURCES)), strict=True):
        [alone] = search(padded([noisy]))
        assert alone.clean.tokens == together.clean.tokens
        assert alone.target.tokens == together.target.tokens
        assert alone.score == pytest.approx(together.score, abs=1e-4)
        rows, columns = alone.target_attention.shape
        expected = together.target_attention[:rows, :columns]
        assert torch.allclose(alone.target_attention, expected, atol=1e-3)


def by_fairseq(decoder, tokens, *memories):
    """The states, as batch × length × d, and the attention to the first memory."""
    sides = [(states.transpose(0, 1), read.eq(PAD)) for states, read in memories]
    states, masks = sides[0] if len(sides) == 1 else zip(*sides, strict=True)
    context = {"encoder_out": [states], "encoder_padding_mask": [masks]}
    top, extra = decoder.extract_features(previous_tokens(tokens, decoder.dictionary), context)
    return top, extra["attn"][0]


@pytest.mark.parametrize("options", [{}, {"pre_norm": False, "rotary": True}])
@torch.no_grad()
def test_incremental_and_full_decoding_agree_with_fairseq(options):
    model = with_fairseqs_forward(tiny_model(0, **options))
    noisy, clean = padded(SOURCES), padded(SOURCES[::-1])
    h_n = encode(model.encoder, noisy)
    h_c, _ = force(model.denoiser, clean, h_n)
    their_n = model.encoder(noisy)["encoder_out"][0].transpose(0, 1), noisy
    their_c = by_fairseq(model.denoiser, clean, their_n)[0], clean
    tokens = torch.tensor([[4, 4, 5, END], [3, 5, 4, END], [5, 3, 3, END]])
    for decoder, ours, theirs in (
        (model.denoiser, [h_n], [their_n]),
        (model.translator, [h_n, h_c], [their_n, their_c]),
    ):
        states, weights = by_fairseq(decoder, tokens, *theirs)
        full, attention = force(decoder, tokens, *ours)
        assert torch.allclose(full.padded(), states, atol=1e-4)
        assert torch.allclose(attention, weights, atol=1e-4)
        steps = TransformerSteps(decoder, *ours)
        for previous, expected in zip(tokens.roll(1, dims=1).T, states.unbind(1), strict=True):
            assert torch.allclose(steps(previous[:, None])[:, 0], expected, atol=1e-4)
            steps.keep_beams(torch.arange(3))


def test_swapped_states_are_those_of_the_other_sentence():
    search = two_phase(tiny_model(0, "abcdef"), 1, 0.5)
    others = [*SOURCES[1:], SOURCES[0]]
    swapped = search(padded(SOURCES), padded(others))
    assert [f.clean.tokens for f in swapped] == [f.clean.tokens for f in search(padded(others))]
    for usual in (search(padded(SOURCES)), search(padded(others))):
        assert all(a.target != b.target for a, b in zip(swapped, usual, strict=True))


def test_every_sentence_is_swapped_with_a_different_one_of_like_length():
    sources = [["a"], ["b", "b", "b"], ["a"], ["c"], ["d", "d", "d"]]
    assert neighbours(sources) == [["c"], sources[4], ["c"], sources[1], sources[1]]
    with pytest.raises(InputError, match="two different sentences"):
        neighbours([["a"], ["a"]])


def test_banned_tokens_are_never_written():
    for found in two_phase(tiny_model(0), 3, 0.5, banned=[3, 4])(padded(SOURCES)):
        assert {*found.clean.tokens, *found.target.tokens} == {5, END}


TRIPLES = [(SOURCES[0], [4, END], [5, 5, 3, END]), (SOURCES[1], [3, 4, 5, 5, END], [4, END])]


def loss_of(model, weight, smoothing=0.0):
    dataset = TripleDataset(*map(EncodedRows.of, zip(*TRIPLES, strict=True)), PAD)
    task = type("Task", (), {"target_dictionary": model.encoder.dictionary})
    return MultitaskCriterion(task, smoothing, weight)(model, dataset.collater([0, 1]))


@pytest.mark.parametrize("weight", [0, 0.3, 1])
def test_the_loss_is_the_papers_objective_and_both_parts_are_logged(weight):
    model = tiny_model(0)
    of_clean, of_target = map(sum, zip(*(forced(model, *t) for t in TRIPLES), strict=True))
    loss, tokens, log = loss_of(model, weight)
    assert loss.item() == pytest.approx(-(weight * of_clean + (1 - weight) * of_target), rel=1e-4)
    assert tokens == 6
    with metrics.aggregate(new_root=True) as meters:
        MultitaskCriterion.reduce_metrics([log, log])
    logged = meters.get_smoothed_values()
    assert logged["denoising_loss"] == pytest.approx(-of_clean / 7 / math.log(2), abs=2e-3)
    assert logged["translation_loss"] == pytest.approx(-of_target / 6 / math.log(2), abs=2e-3)


def test_smoothing_spreads_its_share_evenly_over_the_wrong_tokens():
    model = tiny_model(0)
    expected = 0
    for triple in TRIPLES:
        tables = log_probabilities(model, *(torch.tensor([tokens]) for tokens in triple))
        for share, table, tokens in zip((0.3, 0.7), tables, triple[1:], strict=True):
            for row, gold in zip(table.tolist(), tokens, strict=True):
                wanted = [0.9 if token == gold else 0.1 / 5 for token in range(6)]
                expected -= share * sum(p * log for p, log in zip(wanted, row, strict=True))
    assert loss_of(model, 0.3, smoothing=0.1)[0].item() == pytest.approx(expected, rel=1e-4)


def gradients(weight, part):
    model = tiny_model(0)
    loss_of(model, weight)[0].backward()
    layers = getattr(model, part).layers.named_parameters()
    return [p.grad.abs().sum().item() for name, p in layers if name.endswith("weight")]


def test_where_the_gradient_flows():
    assert set(gradients(1, "translator")) == {0}
    assert min(gradients(1, "denoiser")) > 0
    assert min(gradients(0, "denoiser")) > 0
    assert min(gradients(0, "translator")) > 0


def test_the_merge_is_one_d_by_2d_matrix_and_the_embeddings_are_shared():
    model = tiny_model(0)
    assert [layer.encoder_attn.merge.weight.shape for layer in model.translator.layers] == [
        (16, 32)
    ] * 2
    assert model.encoder.embed_tokens.weight is model.denoiser.output_projection.weight


def test_the_plugin_refuses_an_option_that_it_would_ignore(monkeypatch):
    def with_gelu(system):
        return model_options(system) | {"activation-fn": "gelu"}

    monkeypatch.setattr("noisymt.systems.neural.weights.model_options", with_gelu)
    with pytest.raises(ValueError, match="activation_fn"):
        tiny_model(0)


def test_the_plugin_runs_in_half_precision():
    model = tiny_model(0)
    exact = loss_of(model, 0.5)[0].item()
    loss = loss_of(model.half(), 0.5)[0]
    assert loss.dtype == torch.float32
    assert loss.item() == pytest.approx(exact, rel=0.05)
