"""Learns noise from corrected posts, or estimates it from posts that have no corrections."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log10
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import OSA, Postfix, Prefix

from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.noise import guessing
from noisymt.noise.kinds import STRETCH, joined
from noisymt.noise.model import NoiseModel, Writer
from noisymt.noise.sampling import sample
from noisymt.noise.sites import (
    HAS_QUOTES,
    LONGEST_CONTEXT,
    SHORTEST_REWRITTEN,
    Errors,
    Habit,
    Site,
    Sites,
    case_context,
    case_of,
    marks_context,
    plain,
)
from noisymt.noise.writers import fitted_writers
from noisymt.text.corrections import Correction, Post
from noisymt.text.dictionaries import word_frequencies
from noisymt.text.slang import Slang, bare, chosen_slang, without_accents
from noisymt.text.tokens import Token, line_of, tokens_of
from noisymt.text.words import key

FEW_POSTS = 100
MOST_POSTS = 10_000  # A random sample of more is enough.
# Each context counts as seen this many more times, so that one error does not become a rule.
SMOOTHING: dict[Habit, float] = {"words": 1, "rewrites": 10}
LONGEST_STRETCH = 12

_LISTED = re.compile(r'[^\s,;:|"]+')


class Error(NamedTuple):
    habit: Habit
    context: str = ""
    form: str = ""


def learn_noise(posts: list[Post], language: str) -> NoiseModel:
    """Where the corrections leave marks or first letters alone, those are guessed."""
    posts = _with_words(posts)
    if all(token.marks == marks for post in posts for token, _, marks in post):
        posts = guessing.with_standard_marks(posts)
    if not _corrects_first_letters(posts):
        posts = guessing.with_standard_case(posts)
    return _learnt(posts, language)


def estimate_noise(
    lines: Iterable[str], language: str, misspellings: Iterable[str] = ()
) -> NoiseModel:
    """Guesses the corrections of raw posts, and learns from those.

    Each line of `misspellings` has a word and then its wrong forms. They, and the language's
    shipped slang file, add the errors that the posts are too few to show.
    """
    texts = (unicodedata.normalize("NFC", line.strip()) for line in lines)
    chosen = map(tokens_of, sample(texts, MOST_POSTS, random.Random(0)))
    posts = _with_words([[Correction(t, t.text, t.marks) for t in tokens] for tokens in chosen])
    if len(posts) < FEW_POSTS:
        logger.warning(f"Posts with words: only {len(posts)}, so their noise is a rough estimate.")
    slang, frequencies = chosen_slang(None, language), word_frequencies(language)
    posts = list(map(guessing.Speller(posts, frequencies, slang).corrected, posts))
    misspelt = [[key(c.token.text) != key(c.text) for c in p if c.token.is_word] for p in posts]
    model = _learnt(guessing.with_standard_case(guessing.with_standard_marks(posts)), language)
    listed = _listed_forms(misspellings, slang, frequencies)
    model = _with_forms(model, listed, sum(map(sum, misspelt)) / sum(map(len, misspelt)))
    # What does not show in a raw post is taken to go with what does.
    if no_stop := model.errors.get("stops", {}).get(".", {}).get(""):
        model = _with_unseen(model, Error("commas", ", ", " "), no_stop, "stops")
    if (slang.habits or slang.slips) and (informal := fmean(map(any, misspelt))):
        model = _with_unseen(model, Error("informal"), informal, "words")
    return model.model_copy(update={"habits": slang.habits, "slips": slang.slips})


def _with_words(posts: list[Post]) -> list[Post]:
    worded = (post for post in posts if any(correction.token.is_word for correction in post))
    if not (posts := sample(worded, MOST_POSTS, random.Random(0))):
        raise InputError("The posts have no words to learn noise from.")
    return posts


def _corrects_first_letters(posts: list[Post]) -> bool:
    firsts = [post[guessing.places(post).index("first")] for post in posts if _has_a_first(post)]
    small = [first for first in firsts if first.token.text[0].islower()]
    return 2 * sum(first.text[:1].isupper() for first in small) >= len(small)


def _has_a_first(post: Post) -> bool:
    return "first" in guessing.places(post)


def _learnt(posts: list[Post], language: str) -> NoiseModel:
    posts = list(map(joined, posts))
    pairs = Counter((key(c.token.text), key(c.text)) for post in posts for c in post)
    made = [list(_errors_in(post, pairs)) for post in posts]
    counts = _table(Counter(error for errors in made for error in errors).items())
    seen = Counter(
        (site.habit, context)
        for sites in _sites_of(posts, counts)
        for site in sites
        for context in site.contexts
    )
    chances = _table(
        (Error(habit, context, form), count / total)
        for habit, contexts in counts.items()
        for context, forms in contexts.items()
        if (total := max(seen[habit, context], sum(forms.values())) + SMOOTHING.get(habit, 0.5))
        for form, count in forms.items()
    )
    habits = [Counter(error.habit for error in errors) for errors in made]
    writers = fitted_writers(list(_sites_of(posts, chances)), habits)
    return NoiseModel(language=language, writers=writers, errors=chances)


def _table(values: Iterable[tuple[Error, float]]) -> Errors:
    table: Errors = {}
    for (habit, context, form), value in sorted(values):
        table.setdefault(habit, {}).setdefault(context, {})[form] = float(f"{value:.4g}")
    return table


def _sites_of(posts: list[Post], errors: Errors) -> Iterator[list[Site]]:
    sites = Sites(errors)
    for post in posts:
        tokens = [
            part
            for token, text, marks in post
            for part in (_tokens(text, marks) if token.is_word else [token._replace(marks=marks)])
        ]
        found = [site for own in sites.in_tokens(tokens) for site in own]
        yield found + [s for s in sites.in_line if s.habit != "typography" or _has_quotes(post)]


def _tokens(text: str, marks: str) -> list[Token]:
    """Those of a correction, which may be several words."""
    return [Token(text, marks)] if text.isalpha() else tokens_of(text + marks)


def _has_quotes(post: Post) -> bool:
    return any(HAS_QUOTES(text + marks) for _, text, marks in post)


def _errors_in(post: Post, pairs: Counter[tuple[str, str]]) -> Iterator[Error]:
    written = line_of(correction.token for correction in post)
    if _has_quotes(post) and plain(written) == written:
        yield Error("typography")
    words = [correction.token.text for correction in post if correction.token.is_word]
    if is_shouted := len(words) > 2 and "".join(words).isupper():
        yield Error("shouting")
    for at, ((token, text, marks), place) in enumerate(
        zip(post, guessing.places(post), strict=True)
    ):
        if token.text and plain(token.marks) != plain(marks):
            yield Error(*marks_context(marks, at == len(post) - 1), plain(token.marks))
        if token.is_word and text:
            if (pair := (key(token.text), key(text)))[0] != pair[1]:
                yield from _spelling_errors(*pair, is_repeated=pairs[pair] > 1)
            is_compared = place != "inside" or " " not in text
            if is_compared and not is_shouted and case_of(token.text) != case_of(text):
                yield Error(*case_context(text, place), case_of(token.text))


def _spelling_errors(written: str, word: str, is_repeated: bool) -> Iterator[Error]:
    """An error that was seen once stands for those of other words. A repeated one is its word's."""
    if (run := STRETCH.search(written)) and not STRETCH.search(word):
        inside = ".." if run.end() < len(written) else ""
        yield Error("stretching", "", inside + "a" * min(len(run[0]), LONGEST_STRETCH))
        written = word if bare(written) == bare(word) else STRETCH.sub(r"\1", written)
    if written == word:
        return
    if general := _dropped_signs(written, word):
        yield from general
    elif not is_repeated and word.count(" ") == 1 and written == word.replace(" ", ""):
        yield Error("marks", " ", "")
    else:
        yield (not is_repeated and _rewrite(written, word)) or Error("words", word, written)


def _dropped_signs(written: str, word: str) -> list[Error]:
    """The accents and apostrophes that were left out, if that is all that differs."""
    for letters in dict.fromkeys((word, without_accents(word))):
        for apostrophe in ("'", "", " "):
            if letters.replace("'", apostrophe) == written:
                accents = [Error("accents")] if letters != word else []
                has_lost_one = letters != written
                return [*accents, Error("apostrophes", "", apostrophe)] if has_lost_one else accents
    return []


def _rewrite(written: str, word: str) -> Error | None:
    """The letters that differ, with the one before them, and with the word's end if they end it."""
    if len(word) < SHORTEST_REWRITTEN or " " in word or OSA.distance(written, word) > 2:
        return None
    old, new = f"^{word}$", f"^{written}$"
    start = Prefix.similarity(old, new)
    same = Postfix.similarity(old[start:], new[start:])
    if same == 1 or start + same == len(old):  # An insertion needs the letter after it too.
        same -= 1
    context, form = old[start - 1 : len(old) - same], new[start - 1 : len(new) - same]
    return Error("rewrites", context, form) if len(context) <= LONGEST_CONTEXT else None


def _listed_forms(
    misspellings: Iterable[str], slang: Slang, frequencies: dict[str, float]
) -> dict[str, dict[str, float]]:
    """Each word's forms, with a weight that is higher for one that people often write."""
    forms: dict[str, dict[str, float]] = defaultdict(dict)
    is_empty = True
    for line in filter(str.strip, misspellings):
        is_empty = False
        word, *wrong = _LISTED.findall(key(unicodedata.normalize("NFC", line))) or [""]
        is_known = not frequencies or frequencies.get(word, 0) >= guessing.RARE
        for form in wrong if is_known and len(word) >= SHORTEST_REWRITTEN else ():
            # Such lists hold rewordings too.
            if 0 < OSA.distance(word, form) <= 1 + len(word) // 8 and form.isalpha():
                forms[word][form] = 1 + log10(1 + frequencies.get(form, 0) * 1e9)
    if not (forms or is_empty):
        raise InputError(
            "The misspellings have no line with a word of this language and then its wrong forms."
        )
    for short, full in slang.abbreviations.items():
        if short[-1].isalnum():
            forms[key(full)][short] = 10
    return forms


def _with_forms(model: NoiseModel, listed: dict[str, dict[str, float]], rate: float) -> NoiseModel:
    """A listed word is misspelt as often as the posts' words are, besides what they show of it."""
    words = dict(model.errors.get("words", {}))
    for word, forms in listed.items() if rate else ():
        scale = rate / sum(forms.values())
        added = {form: float(f"{weight * scale:.3g}") for form, weight in forms.items()}
        words[word] = added | words.get(word, {})
    return model.model_copy(update={"errors": model.errors | {"words": words}})


def _with_unseen(model: NoiseModel, error: Error, chance: float, like: Habit) -> NoiseModel:
    """Adds an error, to which each writer is as prone as to the habit `like`."""
    habit, context, form = error
    forms = model.errors.get(habit, {}).get(context, {}) | {form: chance}
    writers = [Writer(share=w.share, odds=w.odds | {habit: w.odds[like]}) for w in model.writers]
    errors = model.errors | {habit: {context: forms}}
    return model.model_copy(update={"errors": errors, "writers": writers})
