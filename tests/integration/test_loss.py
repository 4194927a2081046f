"""The fused loss and mixed precision, against fairseq's own loss in float32."""

import pytest
import torch
from pydantic import TypeAdapter

from fairseq_forward import with_fairseqs_forward
from noisymt.systems.neural import lstm, shapes
from noisymt.systems.neural.graphs import stacked, texts_in, working_copy
from noisymt.systems.neural.loss import FusedCriterion, smoothed_loss
from noisymt.systems.neural.precision import train_in_bfloat16
from noisymt.systems.neural.settings import AnyNeural
from noisymt.systems.neural.weights import build_model

# isort: split
from fairseq.criterions.label_smoothed_cross_entropy import LabelSmoothedCrossEntropyCriterion
from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.modules import FairseqDropout
from fairseq.tasks.translation import TranslationTask

LSTM = {"layers": 2, "embedding": 16, "hidden": 32, "dropout": 0, "unit_embeddings": True}
TRANSFORMER = {"layers": 2, "embedding": 16, "feedforward": 32, "heads": 2, "dropout": 0}
MODELS = {
    "lstm": ("seq2seq", LSTM),
    "post-norm": ("transformer", TRANSFORMER),
    "pre-norm": ("transformer", TRANSFORMER | {"pre_norm": True}),
    "copying": ("transformer", TRANSFORMER | {"pre_norm": True, "copying": True}),
    "rotary": ("transformer", TRANSFORMER | {"rotary": True, "position_scale": 4}),
}


@pytest.fixture(params=MODELS)
def task_model_batch(request):
    return build(*MODELS[request.param])


def build(kind, shape, lengths=(3, 20)):
    torch.manual_seed(0)
    dictionary = Dictionary()
    for piece in range(50):
        dictionary.add_symbol(str(piece))
    settings = {"kind": kind, "model": shape, "training": {"updates": 1}}
    names = {"train": "corpus", "dev": "corpus", "vocabulary": "bpe"}
    model = build_model(TypeAdapter(AnyNeural).validate_python(settings | names), dictionary)
    # Uneven, and more tokens than one chunk of the loss.
    rows = [torch.tensor([*torch.randint(4, 54, [n]), 2]) for n in torch.randint(*lengths, [60])]
    sizes = [len(row) for row in rows]
    pairs = LanguagePairDataset(rows, sizes, dictionary, rows[::-1], sizes[::-1], dictionary)
    task = TranslationTask(None, dictionary, dictionary)
    return (
        task,
        with_fairseqs_forward(model).train(),
        pairs.collater([pairs[row] for row in range(len(rows))]),
    )


def loss_and_gradient(criterion, model, batch):
    model.zero_grad()
    loss, tokens, _ = criterion(model, batch)
    (loss / tokens).backward()
    return loss.item(), torch.cat([weights.grad.flatten() for weights in model.parameters()])


def assert_as_fairseq(task, model, batch, smoothing=0.1):
    stock = LabelSmoothedCrossEntropyCriterion(task, False, smoothing)
    expected, expected_gradient = loss_and_gradient(stock, model, batch)
    loss, gradient = loss_and_gradient(FusedCriterion(task, smoothing), model, batch)
    assert loss == pytest.approx(expected, rel=1e-5)
    assert (gradient - expected_gradient).norm() < 1e-4 * expected_gradient.norm()


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_loss_and_its_gradient_are_fairseqs(task_model_batch, smoothing):
    assert_as_fairseq(*task_model_batch, smoothing)


def in_its_fixed_shape(batch):
    texts = texts_in(batch)
    texts = dict(zip(texts, stacked([*texts.values()], 1500, 1), strict=True))
    assert all(len(text) > batch["nsentences"] for text in texts.values())
    return batch | texts | {"net_input": texts}


def test_so_are_those_of_a_batch_that_is_padded_for_a_gpu(task_model_batch, monkeypatch):
    task, model, batch = task_model_batch
    stock = LabelSmoothedCrossEntropyCriterion(task, False, 0.1)
    expected, expected_gradient = loss_and_gradient(stock, model, batch)
    monkeypatch.setattr(shapes, "has_fixed_shapes", lambda _: True)
    loss, gradient = loss_and_gradient(FusedCriterion(task, 0.1), model, in_its_fixed_shape(batch))
    assert loss == pytest.approx(expected, rel=1e-5)
    assert (gradient - expected_gradient).norm() < 1e-4 * expected_gradient.norm()


def test_so_are_those_of_a_batch_with_no_padding():
    assert_as_fairseq(*build("transformer", TRANSFORMER, lengths=(7, 8)))


@pytest.mark.parametrize("pre_norm", [False, True])
def test_the_transformer_drops_out_where_fairseq_does(pre_norm, monkeypatch):
    # The two draw their masks in different shapes, so each place is marked by a fixed bend.
    rates = set()
    monkeypatch.setattr(
        FairseqDropout, "forward", lambda self, x: rates.add(self.p) or x + self.p * x.sin()
    )
    assert_as_fairseq(*build("transformer", TRANSFORMER | {"dropout": 0.3, "pre_norm": pre_norm}))
    assert 0.3 in rates


def test_bfloat16_only_rounds_training_and_leaves_validation_alone(task_model_batch):
    task, model, batch = task_model_batch
    exact, mixed = FusedCriterion(task, 0.1), FusedCriterion(task, 0.1)
    train_in_bfloat16(mixed)
    expected, expected_gradient = loss_and_gradient(exact, model, batch)
    loss, gradient = loss_and_gradient(mixed, model, batch)
    assert loss == pytest.approx(expected, rel=0.002)
    assert 0 < (gradient - expected_gradient).norm() < 0.05 * expected_gradient.norm()
    model.eval()
    assert mixed(model, batch)[0] == exact(model, batch)[0]


def test_a_working_copy_in_bfloat16_gives_what_autocast_does(task_model_batch, monkeypatch):
    task, model, batch = task_model_batch
    monkeypatch.setattr(shapes, "has_fixed_shapes", lambda _: True)
    train_in_bfloat16(criterion := FusedCriterion(task, 0.1))
    expected, expected_gradient = loss_and_gradient(criterion, model, batch)
    copy = working_copy(model, torch.bfloat16)
    loss, gradient = loss_and_gradient(criterion, copy, batch)
    assert {weights.dtype for weights in copy.parameters()} == {torch.float32, torch.bfloat16}
    assert copy.decoder.embed_tokens.weight.dtype == torch.float32
    assert loss == expected
    assert (gradient - expected_gradient).norm() < 0.005 * expected_gradient.norm()


def test_the_lstms_cells_stay_in_float32(monkeypatch):
    _, model, batch = build("seq2seq", LSTM)
    monkeypatch.setattr(shapes, "has_fixed_shapes", lambda _: True)
    with torch.autocast("cpu", torch.bfloat16):
        encoded = lstm.encode(model.encoder, batch["net_input"]["src_tokens"])
        steps = lstm.LstmSteps(model.decoder, encoded)
        steps.force(batch["net_input"]["prev_output_tokens"])
    assert {cell.dtype for cell in (encoded[2], *steps.cells)} == {torch.float32}


def test_bfloat16_keeps_the_small_gradient_of_a_model_that_is_nearly_right():
    torch.manual_seed(0)
    embeddings = torch.nn.functional.normalize(torch.randn(100, 64)).bfloat16().float()
    gold = torch.randint(0, 100, [2000])
    states = (8 * embeddings[gold]).bfloat16().float()

    def gradient(mixed):
        weights = embeddings.clone().requires_grad_()
        with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
            loss = smoothed_loss(states, weights, gold, 0)
        loss.backward()
        return weights.grad

    exact = gradient(mixed=False)
    assert (gradient(mixed=True) - exact).norm() < 0.01 * exact.norm()
