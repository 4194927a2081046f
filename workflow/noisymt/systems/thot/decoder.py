"""Thot's stack decoder over a trained model folder."""

import tempfile
from pathlib import Path
from typing import Any

from thot.alignment import AlignmentModelType
from thot.translation import SmtDecoder, SmtModel

from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import read_json
from noisymt.corpora.compression import unpack
from noisymt.robust.drafts import Segment
from noisymt.subwords import UNKNOWN
from noisymt.systems.base import Runtime
from noisymt.systems.phrase_based import PhraseBased, PhraseModel

TRANSLATION_MODEL = "thot"  # The prefix of several files.
LANGUAGE_MODEL = "ngrams"
FEATURE_WEIGHTS = "weights.json"
# In Thot's order.
FEATURES = (
    "word_penalty",
    "language_model",
    "target_phrase_length",
    "jump",
    "source_phrase_length",
    "target_given_source",
    "source_given_target",
    "sentence_length",
)
_OPTIONS_PER_PHRASE = 10
_FUTURE_COST_OF_PHRASES_AND_JUMPS = 6


def load_model(folder: Path, settings: PhraseModel) -> Any:
    model = SmtModel(AlignmentModelType.FAST_ALIGN)
    with tempfile.TemporaryDirectory(prefix="noisymt-") as name:
        unpacked = Path(name)  # Thot reads only plain files.
        for file in folder.iterdir():
            unpack(file, unpacked)
        is_loaded = model.load_translation_model(str(unpacked / TRANSLATION_MODEL))
        is_loaded = is_loaded and model.load_language_model(str(unpacked / LANGUAGE_MODEL))
    if not is_loaded:
        raise InputError(f"{folder}: Thot's files are missing or damaged.")
    model.non_monotonicity = settings.distortion_limit
    model.a = settings.max_phrase_length
    model.w = _OPTIONS_PER_PHRASE
    # With no jumps, a stack's hypotheses have the same words left, and so the same future cost.
    model.heuristic = _FUTURE_COST_OF_PHRASES_AND_JUMPS if settings.distortion_limit else 0
    return model


def stack_decoder(model: Any, weights: list[float], beam: int) -> Any:
    model.weights = weights
    decoder = SmtDecoder(model)  # It keeps a bare pointer: the model must outlive it.
    decoder.s = beam
    decoder.is_breadth_first = True
    return decoder


class Decoder:
    def __init__(self, folder: Path, system: PhraseBased, runtime: Runtime) -> None:
        weights = read_json(folder / layout.MODEL / FEATURE_WEIGHTS)
        self.model = load_model(folder / layout.MODEL, system.model)
        self.decoder = stack_decoder(
            self.model, [weights[f] for f in FEATURES], system.decoding.beam
        )

    def decode(self, sources: list[list[str]]) -> list[Segment]:
        return [self._decode(source) for source in sources]

    def _decode(self, source: list[str]) -> Segment:
        result = self.decoder.translate(" ".join(source))
        output = list(result.target)
        # A copied piece is a phrase by itself. Thot counts these positions from 1.
        phrases = zip(result.source_segmentation, result.target_segment_cuts, strict=True)
        copied = result.target_unknown_words
        links = [(first - 1, end - 1) for (first, _), end in phrases if end - 1 in copied]
        for _, position in links:
            output[position] = UNKNOWN
        return Segment(source, output, links)
