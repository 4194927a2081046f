"""A Hugging Face sequence-to-sequence model."""

from pathlib import Path
from typing import Any

import transformers

from noisymt import layout
from noisymt.errors import InputError, refusing_pickled_code
from noisymt.progress import progress
from noisymt.subwords import as_pieces, join
from noisymt.systems.base import Runtime
from noisymt.systems.neural.device import claimed
from noisymt.systems.pieces.drafts import Segment
from noisymt.systems.pretrained import Pretrained, PretrainedModel
from noisymt.text import batches

BATCH_BEAMS = 80


def fetch(model: PretrainedModel, saved: Path | None, folder: Path) -> None:
    """Copies a model from the Hub, or from the folder `saved`."""
    try:
        parts = _load(str(saved or model.name), model.revision)
    except (OSError, ValueError) as error:
        raise InputError(
            f"systems.{folder.parent.name}.model: {saved or model.name} could not be loaded as a "
            f"translation model: {str(error).splitlines()[0]}"
        ) from None
    for part in parts:
        part.save_pretrained(folder)


def _load(place: str, revision: str = "main") -> tuple[Any, Any]:
    transformers.logging.disable_progress_bar()
    options = {"revision": revision, "trust_remote_code": False}
    with refusing_pickled_code(place):
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            place, dtype="float32", **options
        )
    return model, transformers.AutoTokenizer.from_pretrained(place, **options)


class Decoder:
    def __init__(self, folder: Path, system: Pretrained, runtime: Runtime) -> None:
        self.settings, self.device = system.decoding, runtime.device
        self.model, self.tokeniser = _load(str((folder / layout.MODEL).absolute()))
        self.marks = set(self.tokeniser.all_special_ids) - {self.tokeniser.unk_token_id}

    def decode(self, sources: list[list[str]]) -> list[Segment]:
        texts = [self.settings.prefix + join(source) for source in sources]
        order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
        size = max(1, BATCH_BEAMS // self.settings.beam)
        outputs: dict[int, list[str]] = {}
        with claimed(self.device) as [device]:
            self.model.to(device).eval()
            for batch in batches(progress(order, "searching", len(order)), size):
                outputs.update(zip(batch, self._search([texts[i] for i in batch]), strict=True))
        return [Segment(source, outputs[i], []) for i, source in enumerate(sources)]

    def _search(self, texts: list[str]) -> list[list[str]]:
        for mark in self.tokeniser.all_special_tokens:  # A user's own `</s>` must stay text.
            texts = [text.replace(mark, f"{mark[0]} {mark[1:]}") for text in texts]
        batch = self.tokeniser(texts, padding=True, return_tensors="pt")
        rows = self.model.generate(
            **batch.to(self.model.device),
            num_beams=self.settings.beam,
            do_sample=False,
            max_length=2 * batch["input_ids"].size(1) + 10,
        )
        written = ([token for token in row if token not in self.marks] for row in rows.tolist())
        return [as_pieces(self.tokeniser.decode(row), self.tokeniser.unk_token) for row in written]
