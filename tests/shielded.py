"""The options against noise, around a model that is only a function."""

from collections import Counter
from types import SimpleNamespace

from helpers import make_corpus, save
from noisymt.core.paths import RESOURCES
from noisymt.corpora.grammar import generate
from noisymt.corpora.settings import Generation
from noisymt.robust import lexicon
from noisymt.robust.drafts import Segment
from noisymt.subwords import vocabulary
from noisymt.subwords.settings import Sides, Vocabulary
from noisymt.systems.pieces.translator import PieceTranslator
from noisymt.systems.transformer import Transformer

FRENCH = RESOURCES / "slang/french.yaml"
SYSTEM = Transformer(kind="transformer", train="a", dev="a", vocabulary="a")
ALL = {"spans": True, "copy_rare": 1, "repair": True, "case": True, "guards": True}


def learn_folder(folder):
    """A system's folder, with all but its model."""
    settings = Generation(grammar="grammar", start="any", rows=3000)
    rows = generate(RESOURCES / "demo-grammar.yaml", settings, "robust")
    corpus = make_corpus(folder / "corpus", [(row["clean"], row["target"]) for row in rows])
    save(corpus / "record.json", '{"kept": 3000}')
    pieces = Vocabulary(corpus="corpus", size=400, character_coverage=0.998)
    vocabulary.learn(corpus, pieces, 1, folder / "vocabulary")
    lexicon.learn([corpus], Sides(), FRENCH, folder / "lexicon")
    return folder


def around(folder, model=list, **options):
    """`model` turns the pieces that a system would read into those that it would write."""
    translator = PieceTranslator(folder, SYSTEM, decoder=None)
    decoding = translator.system.decoding.model_copy(update=options)
    translator.system = translator.system.model_copy(update={"decoding": decoding})

    def decode(sources):
        return [
            Segment(source, model(translator.subwords.as_known(source)), []) for source in sources
        ]

    translator.decoder = SimpleNamespace(decode=decode)
    return lambda line: next(translator.finish(translator.draft([line]), Counter()))
