"""Modules that only hold a model's weights, under fairseq's names. They cannot be trained."""

import math
from typing import TYPE_CHECKING, Any

from torch import nn

from noisymt.systems.neural.pointer import Pointer
from noisymt.systems.neural.positions import Sinusoids

if TYPE_CHECKING:
    from noisymt.systems.seq2seq import LstmModel
    from noisymt.systems.transformer import TranslatorModel


class Attention(nn.Module):  # type: ignore[misc]
    def __init__(self, d: int, heads: int) -> None:
        super().__init__()
        self.embed_dim, self.num_heads = d, heads
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (nn.Linear(d, d) for _ in range(4))


class DualAttention(nn.Module):  # type: ignore[misc]
    """W[An; Ac] + b, in the place of a layer's encoder attention. Training uses it too."""

    def __init__(self, to_encoder: nn.Module, to_denoiser: nn.Module) -> None:
        super().__init__()
        self.to_encoder = to_encoder
        self.to_denoiser = to_denoiser
        d = to_encoder.embed_dim
        self.merge = nn.Linear(2 * d, d)
        nn.init.xavier_uniform_(self.merge.weight)
        nn.init.zeros_(self.merge.bias)


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self, shape: "TranslatorModel", memories: int) -> None:
        super().__init__()
        d, self.normalize_before = shape.embedding, shape.pre_norm
        self.self_attn, *others = (Attention(d, shape.heads) for _ in range(1 + memories))
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(d), nn.LayerNorm(d)
        self.fc1, self.fc2 = nn.Linear(d, shape.feedforward), nn.Linear(shape.feedforward, d)
        if others:
            self.encoder_attn = others[0] if memories == 1 else DualAttention(*others)
            self.encoder_attn_layer_norm = nn.LayerNorm(d)


class Coder(nn.Module):  # type: ignore[misc]
    """An encoder, or a decoder that attends to this many `memories`."""

    def __init__(
        self, shape: "TranslatorModel", dictionary: Any, embeddings: nn.Module, memories: int
    ) -> None:
        super().__init__()
        self.dictionary, self.padding_idx = dictionary, dictionary.pad()
        self.embed_tokens, self.embed_scale = embeddings, math.sqrt(shape.embedding)
        self.embed_positions = Sinusoids(shape.embedding, self.padding_idx)
        self.layers = nn.ModuleList(Layer(shape, memories) for _ in range(shape.layers))
        self.layer_norm = nn.LayerNorm(shape.embedding) if shape.pre_norm else None


class Transformer(nn.Module):  # type: ignore[misc]
    def __init__(self, shape: "TranslatorModel", dictionary: Any, **memories: int) -> None:
        """`memories` names each decoder, with how many it attends to."""
        super().__init__()
        embeddings = nn.Embedding(len(dictionary), shape.embedding)
        for name, count in {"encoder": 0, **memories}.items():
            self.add_module(name, Coder(shape, dictionary, embeddings, count))
        self.pointer = Pointer(shape.embedding) if shape.copying else None
        shape.complete(self)


class Lstm(nn.Module):  # type: ignore[misc]
    def __init__(self, shape: "LstmModel", dictionary: Any) -> None:
        super().__init__()
        d, hidden = shape.embedding, shape.hidden
        embeddings = nn.Embedding(len(dictionary), d)
        self.encoder, self.decoder = nn.Module(), nn.Module()
        for coder in (self.encoder, self.decoder):
            coder.dictionary, coder.padding_idx = dictionary, dictionary.pad()
            coder.embed_tokens = embeddings
            coder.dropout_in_module = coder.dropout_out_module = nn.Identity()
        self.encoder.lstm = nn.LSTM(d, hidden // 2, shape.layers, bidirectional=True)
        inputs = [d + hidden, *[hidden] * (shape.layers - 1)]
        self.decoder.layers = nn.ModuleList(nn.LSTMCell(width, hidden) for width in inputs)
        self.decoder.attention = nn.Module()
        self.decoder.attention.input_proj = nn.Linear(hidden, hidden, bias=False)
        self.decoder.attention.output_proj = nn.Linear(2 * hidden, hidden, bias=False)
        if hidden != d:
            self.decoder.additional_fc = nn.Linear(hidden, d)
