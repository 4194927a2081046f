"""Training data with placeholders, noise and sampled subwords in it."""

import random
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from noisymt.corpora import store
from noisymt.corpora.noise import noise_adder
from noisymt.noise.informal import RunOns, informally
from noisymt.robust.lexicon import lexicon_of
from noisymt.robust.protection import HOLE, as_pieces, unprotected
from noisymt.robust.settings import Augment
from noisymt.subwords import Subwords
from noisymt.subwords.prepare import prepare_with
from noisymt.subwords.settings import Sides
from noisymt.text.slang import Slang, bare, read_slang
from noisymt.text.words import WORD

INSERTED = 0.3  # The share of placeholders that are added, and take no word's place.
STEM = 4  # Words that begin with this many letters in common are taken to translate each other.
MOST_PLACEHOLDERS = 3


class Augmenter:
    def __init__(
        self,
        settings: Augment,
        subwords: Subwords,
        slang: Slang,
        generator: random.Random,
        run_ons: RunOns | None = None,
        noise_model: Path | None = None,
    ) -> None:
        self.settings, self.subwords, self.slang = settings, subwords, slang
        self.random, self.run_ons = generator, run_ons
        self._noised = noise_adder(settings.noise, noise_model, slang, generator)
        self._halves = cache(self._halves_of)

    def rewrite(self, texts: list[str]) -> list[str]:
        """Returns each augmented side in pieces, the source first."""
        if self.run_ons:
            texts = self.run_ons.perhaps(texts, self.settings.run_on)
        if self.settings.informal and self.random.random() < self.settings.informal:
            texts = [informally(texts[0], self.slang, self.random), *texts[1:]]
        for _ in range(MOST_PLACEHOLDERS):
            if self.random.random() >= self.settings.placeholders:
                break
            texts = (
                self._inserted(texts) if self.random.random() < INSERTED else self._hidden(texts)
            )
        noisy = self._noised(texts[0])
        if noisy.count(HOLE) == texts[0].count(HOLE):  # Learnt noise may drop one with a stop.
            texts = [noisy, *texts[1:]]
        source, *others = map(self._in_pieces, texts)
        return [" ".join(self._sampled(source.split())), *others]

    def _hidden(self, texts: list[str]) -> list[str]:
        """A name, a number or a cognate that each side has once becomes a placeholder."""
        sides = [[(_stem(word[0]), word) for word in WORD.finditer(text)] for text in texts]
        stems = [[stem for stem, _ in side] for side in sides]
        shared = [stem for stem in stems[0] if stem and all(s.count(stem) == 1 for s in stems)]
        if not shared:
            return texts
        chosen = self.random.choice(shared)
        words = [dict(side)[chosen] for side in sides]
        ends = [(word.start(), word.start() + len(word[0].rstrip("'’"))) for word in words]
        return [t[:start] + HOLE + t[end:] for t, (start, end) in zip(texts, ends, strict=True)]

    def _inserted(self, texts: list[str]) -> list[str]:
        """Inserts a placeholder at the same relative position in each side."""
        share = self.random.random()
        sides = [text.split(" ") for text in texts]
        for words in sides:
            words.insert(int(share * len(words)), HOLE)
        return [" ".join(words) for words in sides]

    def _in_pieces(self, text: str) -> str:
        if HOLE not in text:
            return self.subwords.known_line(text)
        return " ".join(
            self.subwords.as_known(as_pieces(unprotected(text).merged(), self.subwords))
        )

    def _sampled(self, pieces: list[str]) -> Iterator[str]:
        """SentencePiece's own sampling does not follow its seed."""
        for piece in pieces:
            if self.random.random() < self.settings.subwords and self._halves(piece):
                yield from self._sampled(self.random.choice(self._halves(piece)))
            else:
                yield piece

    def _halves_of(self, piece: str) -> list[list[str]]:
        splits = ([piece[:at], piece[at:]] for at in range(1, len(piece)) if "%" not in piece)
        return [halves for halves in splits if self.subwords.known.issuperset(halves)]


@lru_cache(2**17)
def _stem(word: str) -> str:
    word = word.rstrip("'’")
    if len(word) > STEM:
        return bare(word.lower())[:STEM]
    return word if word.isdigit() or (len(word) > 2 and word[0].isupper()) else ""


def prepare_augmented(
    corpus: Path,
    sides: Sides,
    vocabulary: Path,
    max_pieces: int,
    settings: Augment,
    slang: Path | None,
    seed: int,
    folder: Path,
    noise_model: Path | None = None,
) -> None:
    subwords = Subwords(vocabulary)
    generator, run_ons = random.Random(seed), None
    if settings.run_on:
        lexicon = lexicon_of([corpus], sides, None)
        written = sides.columns(store.columns(corpus))
        words = [lexicon.target if side == "target" else lexicon.source for side in written]
        run_ons = RunOns(words, lexicon.stop, generator)
    source_slang = read_slang(slang if sides.direction == "forward" else None)
    augmenter = Augmenter(settings, subwords, source_slang, generator, run_ons, noise_model)
    prepare_with(corpus, sides, subwords, max_pieces, folder, augmenter.rewrite, settings.copies)
