"""A trained Transformer in CTranslate2's format, beside its weights."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from ctranslate2.converters import fairseq as converter
from ctranslate2.specs import TransformerSpec

from noisymt.systems.neural.output import END

if TYPE_CHECKING:
    from noisymt.systems.transformer import TransformerModel


def export(model: Any, shape: "TransformerModel", folder: Path) -> None:
    # No `alignment_heads` means the mean of all, as in fairseq.
    spec = TransformerSpec.from_config(
        shape.layers, shape.heads, pre_norm=shape.pre_norm, alignment_heads=0
    )
    with torch.no_grad():
        converter.set_transformer_encoder(spec.encoder, model.encoder)
        converter.set_transformer_decoder(spec.decoder, model.decoder)
    spec.register_source_vocabulary(model.encoder.dictionary.symbols)
    spec.register_target_vocabulary(model.decoder.dictionary.symbols)
    spec.config.decoder_start_token, spec.config.add_source_eos = END, True
    spec.validate()
    spec.optimize()  # Stores shared weights once.
    spec.save(str(folder))
