"""Input repair: the likeliest clean spelling of a sentence, by the words of the training source."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import regex

from noisymt.robust.candidates import KnownWords
from noisymt.robust.casing import SHOUTED, case_of
from noisymt.robust.forms import Forms
from noisymt.robust.lexicon import BREAK, Lexicon
from noisymt.robust.protection import HOLE
from noisymt.text.slang import bare, without_accents
from noisymt.text.words import WORD, cased_like, key

LONGEST_WORD = 25  # Once its runs of one letter are cut. A longer one is left alone.
SHORTEST_NEAR_MISS = 5
LONGEST_JOTTING = 20  # Words with no punctuation.
COMMON = 2e-5  # An abbreviation with this share of the training text is a word as well.

# What each change costs, in nats, against how surprising a spelling is.
ABBREVIATION, APOSTROPHE, ACCENT, SOUND, SPLIT, NEAR_MISS = 1, 1, 1, 4, 2, 7
UNSEEN = 4  # For keeping a word that training never had.
OVERRULING = 1  # For changing a word that training had.
EDITED = 11  # For a guess in an edited line.

_TOKEN = regex.compile(rf"(?V1)({WORD.pattern})|[\p{{P}}--[-]]+|{HOLE}")
_TWO_WORDS = regex.compile(r"(?V1)(?<!\w)(\p{L}++) (?=(\p{Ll}++)(?!\w))")
_STOP = regex.compile(r"(?r)[\p{Sentence_Terminal}…]\W{0,3}$")
_PUNCTUATION = regex.compile(r'[,.;:?!("]')
_GAP = regex.compile(" ?['’´]?")
_INNER_APOSTROPHE = regex.compile(r"(?<=\p{L})['’](?=\p{L})")
_BETWEEN_WORDS = regex.compile(r" +|(?<=')(?=\w)")
_STRETCHED = regex.compile(r"(\p{L})\1\1+")


class Care(NamedTuple):
    """How carefully a line seems to be written."""

    is_edited: bool  # It has its capital and its stop.
    is_careless: bool  # Only then is a word changed that could be right as it is.


class Spelling(NamedTuple):
    words: tuple[str, ...]
    cost: float
    is_guess: bool = False


class _Path(NamedTuple):
    cost: float
    words: tuple[str, ...]  # Of its last spelling.
    before: "_Path | None"


class Speller:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        words = [w for w in lexicon.source.counts if w != BREAK and not lexicon.is_foreign(w)]
        self.known, self.forms = KnownWords(words, lexicon.slang.by_ear), Forms(words)
        self.abbreviations = {bare(k): v for k, v in lexicon.slang.abbreviations.items()}
        self.spellings = lru_cache(2**16)(self._spellings)
        self.surprise = lru_cache(2**16)(self._surprise)
        self.sounding_like = lru_cache(2**16)(self.known.sounding_like)

    def care_in(self, text: str, is_a_post: bool = False, apostrophe: str = "") -> Care:
        """A post is a line with a handle, a hashtag or the like."""
        is_shouted = case_of(text) == SHOUTED
        is_edited = bool(_STOP.search(text)) and not (is_shouted or text[:1].islower())
        is_jotted = len(text.split()) <= LONGEST_JOTTING and not _PUNCTUATION.search(text)
        is_bare = (text[:1].islower() or is_jotted) and not _STOP.search(text)
        if not is_edited and (is_a_post or is_shouted or is_bare):
            return Care(is_edited, is_careless=True)
        return Care(
            is_edited, self.repair(text, Care(is_edited, is_careless=False), apostrophe) != text
        )

    def repair(self, text: str, care: Care, apostrophe: str = "") -> str:
        """`text` may have holes, which stay. The `apostrophe` is by default the lexicon's."""
        text = _TWO_WORDS.sub(self._joined, text)
        tokens = list(_TOKEN.finditer(text))
        shouted = case_of(text) == SHOUTED
        options = [
            self.spellings(token[0], bool(at) and token[0][0].isupper() and not shouted, care)
            if token[1]
            else [Spelling((HOLE if token[0] == HOLE else BREAK,), 0)]
            for at, token in enumerate(tokens)
        ]
        parts, done = [], 0
        for token, words in zip(tokens, self._likeliest(self._in_context(options)), strict=True):
            is_elided = text.startswith(("'\"", '’"'), token.end())
            if token[1] and words != (key(token[0]),) and not is_elided:
                spelt = cased_like(token[0], " ".join(words).replace("' ", "'"))
                parts += [text[done : token.start()], spelt]
                done = token.end()
                if spelt.endswith("'"):
                    done = _GAP.match(text, done).end()
                elif key(token[0]).endswith("'"):
                    parts.append(" ")
        repaired = "".join([*parts, text[done:]])
        return str(_INNER_APOSTROPHE.sub(apostrophe or self.lexicon.apostrophe, repaired))

    def _joined(self, match: Any) -> str:
        """Two halves of a word, of which one is no word by itself."""
        count, (first, second) = self.lexicon.count, map(key, match.groups())
        foreign = self.lexicon.target.counts.keys() >= {first, second}
        is_split = count(first + second) > 1 and not (count(first) and count(second))
        return str(match[1] if is_split and len(second) > 2 and not foreign else match[0])

    def _in_context(self, options: list[list[Spelling]]) -> Iterator[list[Spelling]]:
        """A guess must make a pair that training had. An elision needs the pair after it."""
        edge = [Spelling((BREAK,), 0)]

        def meet(firsts: list[Spelling], seconds: list[Spelling]) -> bool:
            count = self.lexicon.count_pair
            return any(count(a.words[-1], b.words[0]) for a in firsts for b in seconds)

        for before, spellings, after in zip(
            [edge, *options], options, [*options[1:], edge], strict=False
        ):
            kept = [spelling for spelling in spellings if not spelling.is_guess]
            for guess in (spelling for spelling in spellings if spelling.is_guess):
                elides = any(spelling.words[-1].endswith("'") for spelling in (kept[0], guess))
                if meet([guess], after) or (
                    not elides and (len(guess.words) > 1 or meet(before, [guess]))
                ):
                    kept.append(guess)
            yield kept

    def _likeliest(self, options: Iterable[list[Spelling]]) -> list[tuple[str, ...]]:
        """Viterbi's search."""

        def best_way_to(spelling: Spelling, paths: list[_Path]) -> _Path:
            words, cost, _ = spelling
            costs = [path.cost + cost + self.surprise(path.words[-1], words) for path in paths]
            least = min(costs)
            return _Path(least, words, paths[costs.index(least)])

        paths = [_Path(0, (BREAK,), None)]
        for spellings in [*options, [Spelling((BREAK,), 0)]]:
            paths = [best_way_to(spelling, paths) for spelling in spellings]
        chosen, path = [], paths[0].before
        while path and path.before:
            chosen.append(path.words)
            path = path.before
        return chosen[::-1]

    def _surprise(self, previous: str, words: tuple[str, ...]) -> float:
        return sum(map(self.lexicon.surprise, (previous, *words), words))

    def _spellings(self, written: str, is_name: bool, care: Care) -> list[Spelling]:
        word, lexicon = key(written), self.lexicon
        seen, stretched = lexicon.count(word), bool(_STRETCHED.search(word))
        if word in lexicon.slang.sure and not written.isupper():
            return [Spelling(_words(lexicon.slang.abbreviations.get(word, word)), 0)]
        if (is_name and not stretched) or len(bare(word)) > LONGEST_WORD:
            return [Spelling((word,), 0)]
        full = lexicon.slang.abbreviations.get(word)
        full = full or (self.abbreviations.get(bare(word)) if stretched and not seen else None)
        if full and max(seen, lexicon.count(word + "'")) < COMMON * lexicon.total:
            return [Spelling(_words(full), 0)]

        guesses = [Spelling(_words(full), ABBREVIATION)] if full else []
        if lexicon.count(word + "'"):
            guesses.append(Spelling((word + "'",), APOSTROPHE))
        could_be_right = not stretched and (seen or self.forms.is_regular(word))
        may_guess = not could_be_right or care.is_careless or word.endswith("'")
        candidates = [Spelling((word,), 0 if seen else UNSEEN)]
        if word.rstrip("'").isalpha():
            for other in self.known.with_same_letters(word):
                # An accent on the ending often makes another form, as in `savoure` and `savouré`.
                if seen or (could_be_right and word[-2:] != other[-2:]):
                    guesses.append(Spelling((other,), ACCENT))
                elif (stretched and len(bare(word)) > 1) or _lacks_only_accents(word, other):
                    candidates.append(Spelling((other,), 0))
            if may_guess and (seen or not lexicon.target.counts.get(word)):
                short = _STRETCHED.sub(r"\1\1", word)
                guesses += self._splits(short, by_ear=not care.is_edited)
                if not (care.is_edited and could_be_right):
                    is_odd = not could_be_right and written.islower()
                    guesses += self._near(short, misses=is_odd and care.is_careless)
        if not may_guess:
            guesses = []
        doubt = (OVERRULING if seen else 0) + (EDITED if care.is_edited else 0)
        candidates += [Spelling(words, cost + doubt, is_guess=True) for words, cost, _ in guesses]
        return sorted(set(candidates), key=lambda spelling: (spelling.cost, spelling.words))

    def _splits(self, word: str, by_ear: bool) -> Iterator[Spelling]:
        lexicon = self.lexicon
        for at in range(1, len(word)):
            head, tail = word[:at], word[at:]
            heads = [head + "'"] if lexicon.count(word) else [head, head + "'"]
            if full := lexicon.slang.abbreviations.get(head + "'"):
                heads.append(full)
            if not (heads := [head for head in heads if lexicon.count(head)]):
                continue
            for pair in product(heads, self.sounding_like(tail)):
                is_respelt = without_accents(pair[1]) != without_accents(tail)
                if lexicon.count_pair(*pair) > 1 and (by_ear or not is_respelt):
                    yield Spelling(pair, SPLIT + SOUND / 2 if is_respelt else SPLIT)

    def _near(self, word: str, misses: bool) -> Iterator[Spelling]:
        yield from (Spelling((other,), SOUND) for other in self.sounding_like(word))
        if misses and len(bare(word)) >= SHORTEST_NEAR_MISS:
            yield from (Spelling((other,), NEAR_MISS) for other in self.known.near_misses(word))


def _lacks_only_accents(word: str, other: str) -> bool:
    """Missing or wrong accents count. An extra one does not, as it often makes another word."""
    return without_accents(word) == without_accents(other) and not any(
        mine != theirs and theirs.isascii() for mine, theirs in zip(word, other, strict=False)
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(_BETWEEN_WORDS.split(text.lower().replace(HOLE, "")))
