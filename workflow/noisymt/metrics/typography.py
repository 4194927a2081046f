"""BLEU that takes each shape of a quote, a dash or an ellipsis for the same."""

import regex

from noisymt.metrics.bleu import RewrittenBleu

_SHAPES = {
    "'": regex.compile(r"[‘’‚‛ʼ´]"),
    '"': regex.compile(r"(?V1)[\p{Quotation_Mark}--['‘’‚‛]]"),
    "-": regex.compile(r"\p{Dash}"),
    "...": regex.compile("…"),
}


class PlainBleu(RewrittenBleu):
    name, label, is_quality = "bleu-plain", "BLEU without typography", False
    beside = ()
    meaning = "BLEU without typography takes all shapes of a quote or a dash for one."

    @staticmethod
    def rewritten(line: str) -> str:
        if not line.isascii():
            for plain, shapes in _SHAPES.items():
                line = shapes.sub(plain, line)
        return line
