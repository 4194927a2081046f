"""A Transformer with a pointer, as a fairseq model."""

from argparse import Namespace
from typing import Any, Self

from noisymt.systems.neural import compat  # noqa: F401
from noisymt.systems.neural.pointer import Pointer
from noisymt.systems.transformer import COPYING

# isort: split
from fairseq.models import register_model, register_model_architecture
from fairseq.models.transformer import TransformerModel, base_architecture


@register_model(COPYING)
class CopyingTransformer(TransformerModel):  # type: ignore[misc]
    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> Self:
        model: Self = super().build_model(args, task)
        model.pointer = Pointer(args.decoder_embed_dim)
        return model


register_model_architecture(COPYING, COPYING)(base_architecture)
