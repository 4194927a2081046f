"""The phrase-based kind. Its engines are the folders thot/ and moses/."""

import random
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.machine import Engine
from noisymt.core.settings import Settings, merged
from noisymt.corpora import store
from noisymt.subwords import Subwords
from noisymt.systems.effort import seconds_taken
from noisymt.systems.pieces.settings import Decoding, PieceSystem

_ENGINE_DEFAULTS = {
    "thot": {
        "model": {"max_phrase_length": 5, "distortion_limit": 0},
        "tuning": {"rounds": 8},
        "decoding": {"beam": 3},
    },
    "moses": {
        "model": {"max_phrase_length": 7, "distortion_limit": 6},
        "tuning": {"rounds": 6},
        "decoding": {"beam": 400},
    },
}


class PhraseModel(Settings):
    max_phrase_length: int = Field(ge=1, le=10)
    """The most pieces in a phrase: by default 5 for Thot, and 7 for Moses."""
    ngram_order: int = Field(default=5, ge=2, le=6)
    """The order of the language model."""
    distortion_limit: NonNegativeInt
    """How far a phrase may jump: by default 0 for Thot, and 6 for Moses."""


class Tuning(Settings):
    rounds: NonNegativeInt
    """The most rounds of tuning: by default 8 for Thot, and 6 for Moses. 0 is no tuning."""
    lines: PositiveInt = 500
    """The most lines of `dev` to tune on."""


class PhraseDecoding(Decoding):
    beam: PositiveInt
    """Thot's stack size, by default 3; or Moses's pop limit, by default 400."""
    unknowns: Literal["copy"] = "copy"
    """A piece with no phrase is copied."""


class PhraseBased(PieceSystem):
    aligner_pairs = 1_000_000

    kind: Literal["phrase-based"]
    """A phrase table and an n-gram model."""
    engine: Engine = "thot"
    """Thot is installed with noisymt. You supply Moses."""
    model: PhraseModel
    """The model's shape. Its defaults follow the engine."""
    tuning: Tuning
    """How to fit the features' weights. Its defaults follow the engine."""
    decoding: PhraseDecoding
    """How to translate. Its defaults follow the engine. A change here retrains nothing."""
    shards: int = Field(default=2, ge=1, le=1000)
    """Jobs that align the corpus for Moses."""

    @model_validator(mode="before")
    @classmethod
    def _with_engine_defaults(cls, given: Any) -> Any:
        return merged(
            _ENGINE_DEFAULTS["moses" if given.get("engine") == "moses" else "thot"], given
        )

    def decoder(self) -> str:
        return f"{self.engine}.decoder:Decoder"

    def engine_name(self) -> str:
        return self.engine.capitalize()

    def rule_files(self) -> list[str]:
        return [*super().rule_files(), f"{self.engine}/rules"]

    def most_threads(self) -> int:
        return 8 if self.engine == "moses" else 1

    def training_seconds(self) -> int:
        """For some 200,000 pairs, with the aligning before it and the slow decoding after it."""
        return 250 + 30 * self.tuning.rounds

    def lines_at_once(self) -> int:
        """Moses reads through its whole tables for each batch."""
        return 50_000 if self.engine == "moses" else 1

    def effort(self, name: str, layout: Layout) -> tuple[str, float] | None:
        jobs = [("train_aligner", name), ("train", name)]
        if self.engine == "moses":
            jobs += [("align", f"{name}.{shard + 1}") for shard in range(self.shards)]
            jobs += [("estimate_moses", name)]
        return ("CPU", seconds) if (seconds := seconds_taken(layout, jobs)) else None


def tuning_lines(
    dev: Path, subwords: Subwords, system: PhraseBased, seed: int
) -> list[tuple[list[str], str]]:
    """The lines that either engine tunes on, as pairs of source pieces and raw reference."""
    source, target = system.sides.columns(store.columns(dev)).values()
    lines = [
        (pieces, row[target])
        for row in store.read_rows(dev)
        if 0 < len(pieces := subwords.split(row[source])) <= system.max_pieces
        and row[target].strip()
    ]
    if not lines:
        raise InputError(
            f"corpora.{dev.name}: no line of 1 to {system.max_pieces} pieces to tune on."
        )
    return random.Random(seed).sample(lines, min(len(lines), system.tuning.lines))
