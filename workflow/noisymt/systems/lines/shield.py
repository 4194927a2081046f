"""The shield of a system that is only lines in and lines out. Spans pass as placeholders."""

from noisymt.robust.drafts import Draft, Segment
from noisymt.robust.lexicon import Lexicon
from noisymt.robust.protection import Protected
from noisymt.robust.settings import NoiseOptions
from noisymt.robust.shield import Shield
from noisymt.subwords import join
from noisymt.systems.lines.placeholders import Translate, with_numbers_kept, with_spans_kept
from noisymt.text.language_names import code_of


class LineShield(Shield[Translate]):
    knows_punctuation = True

    def __init__(self, options: NoiseOptions, lexicon: Lexicon, target: str) -> None:
        super().__init__(options, lexicon)
        self.target = code_of(target)

    def ask(self, model: Translate, texts: list[Protected]) -> list[Draft]:
        outputs = with_spans_kept(texts, model)
        if self.options.spans or self.options.copy_rare:
            outputs = with_numbers_kept(texts, outputs, model, self.target)
        return [
            [Segment(text.restored().split(" "), output, links=[])]
            for text, output in zip(texts, outputs, strict=True)
        ]

    def compared_texts(self, segment: Segment) -> tuple[str, str]:
        return " ".join(segment.source), join(segment.output)
