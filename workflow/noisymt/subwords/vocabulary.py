"""A SentencePiece BPE model, and the pieces that systems are allowed to know."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

import regex
import sentencepiece

from noisymt.core.errors import InputError
from noisymt.core.lines import batches, read_lines, write_lines
from noisymt.core.progress import progress
from noisymt.corpora import store
from noisymt.subwords.pieces import SPACE, UNKNOWN, escape, percent_encode, tidy
from noisymt.subwords.settings import Vocabulary

SPLITTER = "sentencepiece.model"
DICTIONARY = "dictionary.txt"
MAX_LINES_TO_LEARN_FROM = 5_000_000
WORDS_REMEMBERED = 2**19

# What SentencePiece must not see: its own space mark, and emoji that it could cut in two.
_ATOM = regex.compile(
    SPACE + r"|\p{Regional_Indicator}{2}|[0-9#*]\ufe0f?\u20e3"
    r"|\p{Extended_Pictographic}"
    r"(?:[\p{Emoji_Modifier}\ufe0f\U000e0020-\U000e007f]|\u200d\p{Extended_Pictographic})+"
)
_STAND_IN = "\x1f"  # Tidy text never holds it.
_TOO_FEW = re.compile(r"required_chars\. \d+ vs (\d+)")


class Splitter:
    """Text to pieces, without loss: joining them gives the tidied text back."""

    def __init__(self, model: bytes) -> None:
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        # No piece spans a space, and most words have been seen before.
        self._split_word = lru_cache(WORDS_REMEMBERED)(self._split)

    def split(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._split_word, text.split(" "))))

    def _split(self, text: str) -> list[str]:
        text = tidy(text)
        atoms = _ATOM.findall(text)
        hidden = _ATOM.sub(_STAND_IN, text) if atoms else text
        spelt = escape(" ".join(self._processor.encode(hidden, out_type=str)))
        if atoms:
            restored = (atom.replace(SPACE, percent_encode(SPACE)) for atom in atoms)
            spelt = re.sub(_STAND_IN, lambda _: next(restored), spelt)
        return spelt.split()

    def inventory(self) -> set[str]:
        pieces = self._processor.id_to_piece(list(range(self._processor.get_piece_size())))
        return set(map(escape, pieces))


class Subwords(Splitter):
    """A learnt vocabulary's folder."""

    def __init__(self, folder: Path) -> None:
        super().__init__((folder / SPLITTER).read_bytes())
        self.known = {line.split()[0] for line in read_lines(folder / DICTIONARY)}
        self._known_word = lru_cache(WORDS_REMEMBERED)(
            lambda word: " ".join(self.as_known(self._split(word)))
        )

    def known_line(self, text: str) -> str:
        """The pieces of `as_known(split(text))` between spaces, without making either list."""
        return " ".join(filter(None, map(self._known_word, text.split(" "))))

    def as_known(self, pieces: list[str]) -> list[str]:
        if self.known.issuperset(pieces):
            return pieces
        return [piece if piece in self.known else UNKNOWN for piece in pieces]


def learn(corpus: Path, settings: Vocabulary, seed: int, folder: Path) -> None:
    """One vocabulary for all of the corpus's columns."""
    model = _learn_model(_texts(corpus), settings, seed, folder.name)
    splitter = Splitter(model)
    counts: Counter[str] = Counter()
    for word, count in _word_counts(progress(_texts(corpus), "counting pieces")):
        for piece in splitter.split(word):
            counts[piece] += count
    inventory = splitter.inventory()
    write_lines(
        folder / DICTIONARY,
        (f"{p} {n}" for p, n in counts.most_common() if n >= settings.min_count and p in inventory),
    )
    (folder / SPLITTER).write_bytes(model)


def _texts(corpus: Path) -> Iterator[str]:
    return (text for row in store.read_rows(corpus) for text in store.texts(row).values())


def _word_counts(texts: Iterable[str]) -> Iterator[tuple[str, int]]:
    """To keep memory bounded, a word's count may come in several parts."""
    words: Counter[str] = Counter()
    for block in batches(texts, 10_000):
        words.update(" ".join(block).split(" "))
        if len(words) > WORDS_REMEMBERED:
            yield from words.items()
            words.clear()
    yield from words.items()


def learn_splitter(texts: Iterable[str], most_pieces: int) -> Splitter:
    """Learns pieces for measuring noise. A text too small for `most_pieces` gets fewer."""
    try:
        return Splitter(
            _train(texts, 1, vocab_size=most_pieces, hard_vocab_limit=False, minloglevel=2)
        )
    except (RuntimeError, ValueError) as error:
        if smallest := _TOO_FEW.search(str(error)):
            raise InputError(f"--pieces: the training text needs {smallest[1]} or more.") from None
        raise


def _train(texts: Iterable[str], seed: int, **options: object) -> bytes:
    model = io.BytesIO()
    sentencepiece.set_random_generator_seed(seed)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(_ATOM.sub(" ", tidy(text)) for text in texts),
        model_writer=model,
        model_type="bpe",
        normalization_rule_name="identity",
        input_sentence_size=MAX_LINES_TO_LEARN_FROM,
        num_threads=1,
        **options,
    )
    return model.getvalue()


def _learn_model(texts: Iterable[str], settings: Vocabulary, seed: int, name: str) -> bytes:
    try:
        coverage = settings.character_coverage
        return _train(
            texts,
            seed,
            vocab_size=settings.size,
            hard_vocab_limit=settings.exact,
            character_coverage=coverage,
            minloglevel=1,
        )
    except (RuntimeError, ValueError) as error:
        refused = f"vocabularies.{name}.size: {settings.size} does not suit '{settings.corpus}'"
        if largest := re.search(r"value <= (\d+)", str(error)):
            raise InputError(f"{refused}; the largest size it allows is {largest[1]}.") from None
        if smallest := _TOO_FEW.search(str(error)):
            raise InputError(f"{refused}; the smallest size it allows is {smallest[1]}.") from None
        raise
