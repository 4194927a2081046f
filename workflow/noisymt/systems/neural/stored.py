"""A trained model as its folder stores it, read without fairseq, which is slow to import."""

from pathlib import Path
from typing import Any

import torch

from noisymt.core import layout
from noisymt.core.errors import refusing_pickled_code
from noisymt.core.lines import read_lines
from noisymt.subwords import DICTIONARY, UNKNOWN, tag_piece
from noisymt.systems.neural.output import END, MARKS, PADDING, START
from noisymt.systems.neural.settings import AnyNeural, read_tags

WEIGHTS = "weights.pt"
# What fairseq's modules store beside their weights. The output layer is the embeddings again.
_UNUSED = (".version", "._float_tensor", ".output_projection.weight")


class Dictionary:
    """Numbers the pieces as fairseq's dictionary does."""

    def __init__(self, folder: Path) -> None:
        pieces = (
            line.rsplit(" ", 1)[0] for line in read_lines(folder / layout.VOCABULARY / DICTIONARY)
        )
        tags = map(tag_piece, read_tags(folder / layout.MODEL))
        self.symbols = [*MARKS, UNKNOWN, *pieces, *tags]
        self.indices = {piece: index for index, piece in enumerate(self.symbols)}

    def __len__(self) -> int:
        return len(self.symbols)

    def __getitem__(self, index: int) -> str:
        return self.symbols[index]

    def index(self, piece: str) -> int:
        return self.indices.get(piece, self.indices[UNKNOWN])

    def bos(self) -> int:
        return self.indices[START]

    def pad(self) -> int:
        return self.indices[PADDING]

    def eos(self) -> int:
        return self.indices[END]


def read_weights(model_folder: Path) -> Any:
    with refusing_pickled_code(model_folder / WEIGHTS):
        return torch.load(model_folder / WEIGHTS, weights_only=True)


def load_bare_model(folder: Path, system: AnyNeural) -> Any:
    model, weights = system.bare_model(Dictionary(folder)), read_weights(folder / layout.MODEL)
    model.load_state_dict({name: w for name, w in weights.items() if not name.endswith(_UNUSED)})
    return model.eval()
