"""What the options know of a language's clean text: its words, their order and their capitals."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

import regex
from pydantic import Field
from pydantic_core import from_json

from noisymt.core.errors import DamagedRecord
from noisymt.core.lines import write_json
from noisymt.core.progress import progress
from noisymt.core.settings import Settings
from noisymt.corpora import store
from noisymt.subwords.settings import Sides
from noisymt.text.slang import Slang, read_slang
from noisymt.text.words import WORD, WordCounts, key

FILE = "lexicon.json"
MOST_ROWS = 1_000_000  # Larger corpora are thinned evenly.
BREAK = "."  # Stands for punctuation, and for both ends of a line.
FREQUENT = 20
PAIR_WEIGHT = 0.7  # Of a pair's count, against that of its second word alone.

_TOKEN = regex.compile(rf"(?V1)({WORD.pattern})|[\p{{P}}--[-]]+")


class Lexicon(Settings):
    """An empty one serves a system that names no text. Text in one language leaves no `target`."""

    source: WordCounts = WordCounts()
    target: WordCounts = WordCounts()
    pairs: dict[str, int] = Field(default={})  # Of source words, with a space between them.
    apostrophe: str = "'"
    stop: str = ""  # The commonest end of a source line, if that is punctuation.
    length_ratio: float = 0  # Target characters for each of the source's.
    slang: Slang = Slang()

    def count(self, word: str) -> int:
        return self.source.counts.get(word, 0)

    def is_foreign(self, word: str) -> bool:
        """A word is foreign, or a name, if it is not frequent and the target has it as often."""
        return self.count(word) <= min(FREQUENT, self.target.counts.get(word, 0))

    def count_pair(self, first: str, second: str) -> int:
        return self.pairs.get(f"{first} {second}", 0)

    @cached_property
    def total(self) -> int:
        return sum(self.source.counts.values()) + 1

    def surprise(self, previous: str, word: str) -> float:
        """The surprise of `word` after `previous`, in nats. An unseen word counts as seen once."""
        alone = max(self.count(word), 1) / self.total
        if not (seen := self.count(previous)):
            return -math.log(alone)
        after = self.count_pair(previous, word) / seen
        return -math.log(PAIR_WEIGHT * after + (1 - PAIR_WEIGHT) * alone)


class _Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.inside: Counter[str] = Counter()
        self.characters = 0

    def add(self, line: str) -> list[str]:
        tokens = [BREAK, *(word or BREAK for word in _TOKEN.findall(line)), BREAK]
        self.inside.update(word for previous, word in pairwise(tokens) if previous != BREAK)
        self.characters += len(line)
        keys = key(" ".join(tokens)).split(" ")
        self.counts.update(keys[1:])
        return keys

    def counted(self) -> WordCounts:
        usual = {key(form): form for form, _ in reversed(self.inside.most_common())}
        capitals = {word: form for word, form in usual.items() if form != form.lower()}
        return WordCounts(counts=self.counts, capitals=capitals)


def learn(corpora: list[Path], sides: Sides, slang: Path | None, folder: Path) -> None:
    write_json(folder / FILE, lexicon_of(corpora, sides, slang).model_dump())


def lexicon_of(corpora: list[Path], sides: Sides, slang: Path | None) -> Lexicon:
    source, target = _Tally(), _Tally()
    pairs: Counter[str] = Counter()
    ends: Counter[str] = Counter()
    curly = 0
    for given, translation in progress(_thinned_pairs(corpora, sides), "counting words"):
        pairs.update(map(" ".join, pairwise(source.add(given))))
        target.add(translation)
        ends[given.rstrip()[-1:]] += 1
        curly += given.count("’") - given.count("'")
    [(stop, _)] = ends.most_common(1)
    return Lexicon(
        source=source.counted(),
        target=target.counted(),
        pairs=pairs,
        apostrophe="’" if curly > 0 else "'",
        stop=stop if regex.match(r"\p{Sentence_Terminal}", stop) else "",
        length_ratio=target.characters / max(source.characters, 1),
        slang=read_slang(slang if sides.direction == "forward" else None),
    )


def _thinned_pairs(corpora: list[Path], sides: Sides) -> Iterator[tuple[str, str]]:
    for corpus in corpora:
        columns = sides.columns(store.columns(corpus))
        step = math.ceil(store.count_rows(corpus) / MOST_ROWS)
        for row in islice(store.read_rows(corpus), 0, None, step):
            yield row[columns["source"]], row.get(columns["target"], "")


def read_lexicon(folder: Path) -> Lexicon:
    if not (folder / FILE).exists():
        return Lexicon()
    try:  # This parser takes half the time of Python's.
        stored = from_json((folder / FILE).read_bytes(), cache_strings=False)
    except ValueError:
        raise DamagedRecord(folder / FILE) from None
    pairs = {"pairs": stored.pop("pairs", {})}  # Too many to validate at every start.
    return Lexicon(**stored).model_copy(update=pairs)
