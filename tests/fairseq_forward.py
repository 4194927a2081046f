"""Our models in fairseq's own forward pass, as a reference for ours."""

import torch
from torch.nn.functional import scaled_dot_product_attention

from noisymt.systems.neural import compat  # noqa: F401
from noisymt.systems.neural.bare import DualAttention
from noisymt.systems.neural.copying import CopyingTransformer
from noisymt.systems.neural.positions import turned

# isort: split
from fairseq.modules import MultiheadAttention


class Rotary(MultiheadAttention):
    def forward(self, query, key_padding_mask=None, attn_mask=None, **unused):
        """Over whole sequences, as length × batch × d. fairseq masks only a decoder's future."""
        queries, keys, values = (
            project(query).unflatten(2, (self.num_heads, -1)).permute(1, 2, 0, 3)
            for project in (self.q_proj, self.k_proj, self.v_proj)
        )
        causal = attn_mask is not None
        real = None if causal or key_padding_mask is None else ~key_padding_mask[:, None, None]
        attended = scaled_dot_product_attention(
            turned(queries), turned(keys), values, real, is_causal=causal
        )
        return self.out_proj(attended.permute(2, 0, 1, 3).flatten(2)), None


class Dual(DualAttention):
    def forward(self, query, key, value, key_padding_mask, **options):
        """Keys, values and masks come in pairs, which fairseq's layers hand on unread."""
        a_n, weights = self.to_encoder(query, key[0], value[0], key_padding_mask[0], **options)
        a_c, _ = self.to_denoiser(query, key[1], value[1], key_padding_mask[1], **options)
        return self.merge(torch.cat([a_n, a_c], dim=-1)), weights


class Copying(CopyingTransformer):
    def forward(self, src_tokens, src_lengths, prev_output_tokens):
        encoded = self.encoder(src_tokens)
        states, _ = self.decoder.extract_features(prev_output_tokens, encoded)
        memory = encoded["encoder_out"][0].transpose(0, 1)
        padding = encoded["encoder_padding_mask"][0]
        top = self.pointer(states, memory, self.encoder.embed_tokens(src_tokens), padding)
        attention = self.pointer.weights(states, memory, padding)
        return self.decoder.output_layer(top), {"attn": [attention]}


def with_fairseqs_forward(model):
    for module in model.modules():
        if getattr(module, "is_rotary", False):
            module.__class__ = Rotary
        elif isinstance(module, DualAttention):
            module.__class__ = Dual
        elif isinstance(module, CopyingTransformer):
            module.__class__ = Copying
    return model
