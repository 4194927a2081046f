"""Two ways to search a Hugging Face model. Both take rows of tokens, and give rows back."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import torch
from filelock import FileLock
from transformers import GenerationConfig, LogitsProcessorList, RepetitionPenaltyLogitsProcessor

from noisymt.core.progress import logger
from noisymt.systems.neural.device import moved, run_on_devices
from noisymt.systems.neural.memory import STOCK_SEARCH, batch_pieces, search_bytes
from noisymt.systems.neural.pretrained.hub import load_model

Rows = list[list[int]]
BATCH_TOKENS = 2048  # Of sources, over all beams.


class SearchSettings(NamedTuple):
    folder: Path
    tokeniser: Any
    start: list[int]  # What the decoder is given before its first free token. A chat has nothing.
    beam: int
    repetition_penalty: float
    generation: dict[str, Any]  # What is kept of the model's own generation config.


class TorchSearch:
    def __init__(self, settings: SearchSettings, dtype: str) -> None:
        self.settings, self.model = settings, load_model(str(settings.folder), dtype)
        # `generate` takes each setting that it is not given from here.
        self.model.generation_config = GenerationConfig(**settings.generation)

    def run(self, device: str, work: Callable[[], None]) -> None:
        """The model is on the device for as long as `work` lasts."""

        def work_on(devices: list[str]) -> None:
            with moved(self.model, devices[0]):
                work()

        remedy = "give the system `decoding: {precision: bfloat16}` or a smaller model"
        run_on_devices(device, search_bytes(self.model), work_on, remedy=remedy)

    def at_once(self, lengths: Iterable[int]) -> int:
        """How many of the rows with these rising lengths make the next batch."""
        device, beam = str(self.model.device), self.settings.beam
        if device == "cpu":
            return max(1, 64 // beam)
        tokens = batch_pieces(self.model, device) // STOCK_SEARCH // beam
        # A row counts as 10 tokens longer, for its logits.
        return max(1, sum(rows * (n + 10) <= tokens for rows, n in enumerate(lengths, 1)))

    def search(self, rows: Rows, most: int) -> Rows:
        """A row of `most` tokens did not end by itself."""
        _, tokeniser, start, beam, penalty, _ = self.settings
        ends = torch.tensor(self.model.generation_config.eos_token_id or tokeniser.eos_token_id)
        tokeniser.pad_token = tokeniser.pad_token or tokeniser.eos_token
        side = "right" if start else "left"
        given = tokeniser.pad({"input_ids": rows}, padding_side=side, return_tensors="pt")
        options: dict[str, Any] = {"decoder_start_token_id": start[0]} if start else {}
        if start:
            given["decoder_input_ids"] = torch.tensor([start] * len(rows))
        given_length = len(start) or given["input_ids"].size(1)
        if penalty != 1:  # Over the prompt too, it would punish copying.
            penalising = RepetitionPenaltyLogitsProcessor(penalty, given_length)
            options["logits_processor"] = LogitsProcessorList([penalising])
        generated = self.model.generate(
            **given.to(self.model.device),
            **options,
            num_beams=beam,
            do_sample=False,
            max_length=None,
            max_new_tokens=most,
            pad_token_id=tokeniser.pad_token_id,
        )
        written = generated[:, given_length:].cpu()
        lengths = (torch.isin(written, ends).cumsum(1) == 0).sum(1)
        return [row[:length].tolist() for row, length in zip(written, lengths, strict=True)]


class FastSearch:
    """By CTranslate2, for a sequence-to-sequence model on a processor."""

    def __init__(self, settings: SearchSettings, converted: Path, precision: str) -> None:
        threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
        self.translator = ctranslate2.Translator(
            str(converted), compute_type=precision, inter_threads=threads, intra_threads=1
        )
        self.settings, self.threads = settings, threads

    def run(self, device: str, work: Callable[[], None]) -> None:
        work()

    def at_once(self, lengths: Iterable[int]) -> int:
        return 128 * self.threads

    def search(self, rows: Rows, most: int) -> Rows:
        _, tokeniser, start, beam, penalty, generation = self.settings
        forced = tokeniser.convert_ids_to_tokens(start[1:])
        results = self.translator.translate_batch(
            [*map(tokeniser.convert_ids_to_tokens, rows)],
            target_prefix=[forced] * len(rows) if forced else None,
            beam_size=beam,
            max_batch_size=BATCH_TOKENS // beam,
            batch_type="tokens",
            max_input_length=0,
            max_decoding_length=most + len(forced),
            min_decoding_length=0,
            length_penalty=generation.get("length_penalty", 1),
            repetition_penalty=penalty,
        )
        outputs = [result.hypotheses[0][len(forced) :] for result in results]
        return [*map(tokeniser.convert_tokens_to_ids, outputs)]


def converted(settings: SearchSettings, probes: Rows, place: Path) -> bool:
    """Converts the model once. False if CTranslate2 lacks it, or differs on `probes`."""
    with FileLock(f"{place}.lock"):
        if not place.exists():
            logger.info("Converting the model for CTranslate2, into %s.", place)
            unfinished = place.with_suffix(".new")
            greedy = settings._replace(beam=1, repetition_penalty=1)
            slow = TorchSearch(greedy, "float32")
            if not (
                _convert(slow, unfinished)
                and FastSearch(greedy, unfinished, "float32").search(probes, 8)
                == slow.search(probes, 8)
            ):
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
            unfinished.rename(place)
    if not (is_converted := bool(ctranslate2.contains_model(str(place)))):
        logger.info("CTranslate2 cannot run this model, so transformers does, more slowly.")
    return is_converted


def _convert(slow: TorchSearch, place: Path) -> bool:
    folder, tokeniser, start, *_ = slow.settings

    class Converter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
        def load_model(self, *_: Any, **options: Any) -> Any:
            return slow.model

        def _load(self) -> Any:
            spec = super()._load()  # For mBART, it would guess the first token from a stale key.
            if spec.config.decoder_start_token is None:
                spec.config.decoder_start_token = tokeniser.convert_ids_to_tokens(start[0])
            spec.config.bos_token = spec.config.bos_token or tokeniser.eos_token  # Never written.
            return spec

    try:
        Converter(str(folder)).convert(str(place), force=True)
    except (ValueError, AttributeError, KeyError, NotImplementedError):
        return False
    return True
