"""BLEU of the words alone, which shows how much of a gap is case and punctuation."""

import regex

from noisymt.metrics.bleu import RewrittenBleu

_PUNCTUATION = regex.compile(r"\p{P}")


class WordsBleu(RewrittenBleu):
    name, label, is_basic, beside = "bleu-words", "BLEU of words", False, ()
    meaning = "BLEU of words is BLEU in small letters, with every punctuation mark made a space."

    @staticmethod
    def rewritten(line: str) -> str:
        return str(_PUNCTUATION.sub(" ", line.lower()))

    def signature(self, references: int, resamples: int, seed: int) -> str:
        signature = super().signature(references, resamples, seed)
        return signature.replace("case:mixed", "case:lc") + "|punctuation:removed"
