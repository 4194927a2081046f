"""What a model's own generation config may do to its search: nothing that favours or bans text."""

from pathlib import Path
from typing import Any

from noisymt.core.lines import read_json

# Its special tokens, and how its authors have a beam rank the outputs that have ended.
_TOKENS = ("bos", "eos", "pad", "decoder_start", "forced_bos")
_KEPT = [f"{name}_token_id" for name in _TOKENS]
_KEPT += ["length_penalty", "early_stopping", "renormalize_logits"]
_BANS = ("bad_words_ids", "suppress_tokens", "begin_suppress_tokens")
# Those that change even a search that does not sample. The first few are off at 1.
_FACTORS = ("repetition_penalty", "encoder_repetition_penalty", "guidance_scale")
_OTHERS = (
    "no_repeat_ngram_size", "encoder_no_repeat_ngram_size", "min_length", "min_new_tokens",
    "exponential_decay_length_penalty", "sequence_bias", "watermarking_config", "max_time",
    "stop_strings", "token_healing", "penalty_alpha", "dola_layers", "diversity_penalty",
    "force_words_ids", *_BANS,
)  # fmt: skip


class GenerationSettings:
    """`kept` has the settings that the search uses, and `biases` names those that it is spared."""

    def __init__(self, folder: Path, special_tokens: set[int]) -> None:
        stored: dict[str, Any] = read_json(folder / "generation_config.json")
        self.kept = {name: stored[name] for name in _KEPT if stored.get(name) is not None}
        for name in filter(stored.get, _BANS):  # Marian bans its padding.
            if bans := [ban for ban in stored[name] if special_tokens.issuperset(_listed(ban))]:
                self.kept[name] = bans
        biases = [name for name in _FACTORS if stored.get(name) not in (None, 1)]
        self.biases = biases + [
            n for n in _OTHERS if stored.get(n) and stored[n] != self.kept.get(n)
        ]


def _listed(ban: int | list[int]) -> list[int]:
    return ban if isinstance(ban, list) else [ban]
