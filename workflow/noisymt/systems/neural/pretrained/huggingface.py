"""Translating lines with a Hugging Face model, which is sequence to sequence or a chat model."""

from collections.abc import Iterator
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import regex

from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import digest
from noisymt.core.paths import cache_folder
from noisymt.subwords import tidy
from noisymt.systems.base import Runtime
from noisymt.systems.folder import Manifest
from noisymt.systems.gpus import wants_a_gpu
from noisymt.systems.lines.backend import Answer, Backend, Keep
from noisymt.systems.neural.pretrained.chat import Chat
from noisymt.systems.neural.pretrained.codes import Steering, codes_of, has_unknown_codes, steer
from noisymt.systems.neural.pretrained.generation import GenerationSettings
from noisymt.systems.neural.pretrained.hub import load_config, load_tokeniser
from noisymt.systems.neural.pretrained.searches import (
    FastSearch,
    Rows,
    SearchSettings,
    TorchSearch,
    converted,
)
from noisymt.systems.pretrained import Pretrained

USUAL_BEAM = 5
LONGEST_SOURCE = 1024  # Tokens, if a sequence-to-sequence model states no lower limit.
PROBES = ("This is a short line.", "1 2 3")


class HuggingFace(Backend):
    def __init__(
        self, folder: Path, manifest: Manifest, system: Pretrained, runtime: Runtime
    ) -> None:
        self.system, self.languages, self.device = system, manifest.languages, runtime.device
        place = (folder / layout.MODEL).absolute()
        config, self.tokeniser = load_config(str(place)), load_tokeniser(str(place))
        self.room = getattr(config.get_text_config(), "max_position_embeddings", LONGEST_SOURCE)
        added = self.tokeniser.added_tokens_decoder.values()
        marks = {*self.tokeniser.all_special_tokens, *(t.content for t in added if t.special)}
        self.marks = regex.compile(r"\L<marks>", marks={*marks, *codes_of(self.tokeniser).values()})
        generation = GenerationSettings(place, {*self.tokeniser.convert_tokens_to_ids([*marks])})
        self.chat, self.steering = None, Steering([])
        if config.is_encoder_decoder:
            self.room = min(self.room, self.tokeniser.model_max_length)
            self.steering = self._steering(config, generation, str(folder))
        else:
            self.chat = Chat(self.tokeniser, marks, system, self.languages, str(folder))

        decoding = system.decoding
        self.dtype = "bfloat16" if decoding.precision == "bfloat16" else "float32"
        if self.chat and decoding.precision == "auto" and wants_a_gpu(self.device):
            self.dtype = "auto"  # As it was saved.
        beam = decoding.beam or (1 if self.chat else USUAL_BEAM)
        self.settings = SearchSettings(
            place,
            self.tokeniser,
            self.steering.start,
            beam,
            decoding.repetition_penalty,
            generation.kept,
        )
        declared = system.identity(manifest.files)
        self.weights = [declared[0], "MADLAD"] if self.steering.is_madlad else declared[0]
        self.identity = [declared, self.languages.as_json(), self.dtype, *self._mended(generation)]

    def _steering(self, config: Any, generation: GenerationSettings, name: str) -> Steering:
        system = self.system
        if system.examples or system.instructions:
            raise InputError(f"{name}: only a chat model takes `examples` or `instructions`.")
        asked = f"{system.prompt or ''} {system.decoding.prefix}"
        has_one_target = "forced_bos_token_id" in generation.kept
        if has_unknown_codes(self.tokeniser, asked) and not has_one_target:
            raise InputError(
                f"{name}: noisymt cannot tell a model with a {type(self.tokeniser).__name__} its "
                "target language; run it as a `command`."
            )
        return steer(self.tokeniser, config, self.languages, asked, name)

    def _mended(self, generation: GenerationSettings) -> Iterator[str]:
        """What an earlier release got wrong for this model, so that those answers are not used."""
        yield from generation.biases
        yield from self.steering.finer_codes
        if self.steering.is_madlad:
            yield "MADLAD"
        if self.chat and self.chat.lacks_system_turn:
            yield "instructions"
        if self.chat and (self.chat.opening or self.chat.has_reasoning_marks):
            yield "reasoning"

    @cached_property
    def engine(self) -> FastSearch | TorchSearch:
        """A GPU is left to torch, because CTranslate2 needs CUDA libraries of its own."""
        precision, on_a_gpu = self.system.decoding.precision, wants_a_gpu(self.device)
        if not (self.chat or on_a_gpu or precision == "bfloat16"):
            name = digest([self.weights, self.steering.start[0], version("ctranslate2")])
            place = cache_folder() / "ctranslate2" / name
            if converted(self.settings, [*map(self._tokens, PROBES)], place):
                return FastSearch(self.settings, place, precision.replace("auto", "float32"))
        return TorchSearch(self.settings, self.dtype)

    def fits(self, text: str) -> bool:
        """Whether the model has room for the text, and for an output twice as long."""
        length = len(self._tokens(text))
        needed = 2 * self._without_prompt(length) + 10
        if self.chat:  # Its output follows its source in one sequence.
            needed += length
        return bool(needed <= self.room)

    def answer(self, texts: list[str], keep: Keep) -> None:
        rows = {text: self._tokens(text) for text in texts}
        left = sorted(texts, key=lambda text: len(rows[text]))

        def answer_those_left() -> None:
            while left:
                batch = left[: self.engine.at_once(len(rows[text]) for text in left)]
                outputs = self._search([rows[text] for text in batch])
                keep(
                    {
                        text: Answer(self._text(output, text), len(rows[text]), len(output))
                        for text, output in zip(batch, outputs, strict=True)
                    }
                )
                del left[: len(batch)]

        self.engine.run(self.device, answer_those_left)

    def _search(self, rows: Rows) -> Rows:
        """An output that reaches its limit gets a longer one, unless it only repeats itself.

        Each row has a limit of its own, so that its output does not depend on its batch.
        """
        room = self.room - (len(rows[-1]) if self.chat else len(self.steering.start))
        limits = [min(2 * self._without_prompt(len(row)) + 10, room) for row in rows]
        outputs = self.engine.search(rows, limits[-1])
        unfinished = []
        for at, limit in enumerate(limits):
            if len(outputs[at]) >= limit and _loops(outputs[at][:limit]):
                outputs[at] = outputs[at][:limit]
            elif len(outputs[at]) >= limits[-1] < room:
                unfinished.append(at)
        if unfinished:
            most = min(4 * limits[unfinished[-1]], room)
            again = self.engine.search([rows[at] for at in unfinished], most)
            for at, output in zip(unfinished, again, strict=True):
                outputs[at] = output[: 4 * limits[at]]
        return outputs

    def _without_prompt(self, length: int) -> int:
        return length - self._prompt_length

    @cached_property
    def _prompt_length(self) -> int:
        return len(self._tokens("")) if self.chat else 0

    def _tokens(self, text: str) -> list[int]:
        # A user's own `</s>` must stay text.
        text = self.marks.sub(lambda mark: f"{mark[0][0]} {mark[0][1:]}", tidy(text))
        text, system = self.system.decoding.prefix + text, self.system
        if self.chat:
            return self.chat.tokens(text)
        asked = system.asking(text, self.languages) if system.prompt else text
        return list(self.tokeniser.encode(self.steering.prefix + asked, verbose=False))

    def _text(self, tokens: list[int], source: str) -> str:
        if self.chat:
            return tidy(self.chat.answer_in(tokens, source))
        return tidy(self.tokeniser.decode(tokens, skip_special_tokens=True))


def _loops(tokens: list[int]) -> bool:
    """Whether its last five tokens have come before."""
    return any(tokens[at : at + 5] == tokens[-5:] for at in range(len(tokens) - 5))
