"""A model reads usual capitals and one stop, and its output then gets the source's back."""

from collections.abc import Sequence

import regex

from noisymt.robust.lexicon import FREQUENT, Lexicon
from noisymt.robust.protection import HOLE, protect
from noisymt.subwords import is_protected, join
from noisymt.text.words import WORD, WordCounts, key

SHOUTED, CAPITALISED, UNCAPITALISED = "shouted", "capitalised", "uncapitalised"
SHORTEST_TITLE = 3  # In words. Two may well be a name.
EVERYDAY = 1e-3  # A word with this share of a text has a capital by rule or not at all, as `I`.

# Searched from the end, or a long run of marks inside the text would be tried at each of them.
_ENDING = regex.compile(r"(?r)(?: ?[.!?…,;:])*+ ?$")
_ONE_ENDING = regex.compile(r" ?(…|\.{3})?([.!?;:]|\?!)? ?")
# A title may leave small the word after an apostrophe or a hyphen.
_TITLED = regex.compile(rf"(?V1)(?<=\w['’-])\p{{Ll}}\w*(*SKIP)(*FAIL)|{WORD.pattern}")
_QUESTION, _EXCLAMATION = regex.compile(r" ?\?"), regex.compile(" ?!")
_FULL_WIDTH = str.maketrans("。！？，；：", ".!?,;:")
_CLOSED = regex.compile(r"(?r)[\p{Terminal_Punctuation}\p{Pe}\p{Quotation_Mark}]$")
_LAST_MARKS = regex.compile(r"(?r)[\s\p{Terminal_Punctuation}…]*+$")


def case_of(text: str) -> str:
    upper, lower = sum(map(str.isupper, text)), sum(map(str.islower, text))
    if upper >= 4 and upper > 2 * lower:
        return SHOUTED
    if text[:1].islower():
        return UNCAPITALISED
    return CAPITALISED if text[:1].isupper() else ""


def in_capitals(text: str) -> list[str]:
    """The words of several letters that have only capitals, in a text that is not all shouted."""
    words = [] if case_of(text) == SHOUTED else WORD.findall(text)
    return [word for word in words if word.isupper() and sum(map(str.isalpha, word)) > 1]


def with_capitals(output: str, words: Sequence[str]) -> str:
    """A word such as `RT` or `OK` is spelt alike in both languages, and gets its capitals back."""
    if not words:
        return output
    protected = protect(output)
    text = WORD.sub(lambda w: w[0].upper() if w[0].upper() in words else w[0], protected.text)
    return protected._replace(text=text).restored()


def without_title_case(text: str, lexicon: Lexicon) -> str:
    """A title has capitals on all its long words, and most of those words are no names."""
    words = [word for word in _TITLED.findall(text) if word[0].isalpha()]
    if len(words) < SHORTEST_TITLE or any(len(w) > 3 and w[0].islower() for w in words):
        return text
    capitalised = [word for word in words[1:] if word[0].isupper()]
    ordinary = {
        word
        for word in capitalised
        if lexicon.source.usual(word).islower() and not lexicon.is_foreign(key(word))
    }
    if len(ordinary) < 2 or 2 * len(ordinary) <= len({*capitalised}) or case_of(text) == SHOUTED:
        return text
    first = WORD.search(text).end()
    return text[:first] + str(
        WORD.sub(lambda w: w[0].lower() if w[0] in ordinary else w[0], text[first:])
    )


def quietly(text: str, source: WordCounts) -> str:
    """Gives words the capitals that training had. A capitalised word is left as it is."""
    if not source.counts and case_of(text) == SHOUTED:
        text = text.lower()
    shouted = case_of(text) == SHOUTED

    def usual(word: str) -> str:
        capitalised = word[0].isupper() and (len(word.rstrip("'’")) == 1 or not word.isupper())
        return word if capitalised and not shouted else source.usual(word)

    text = WORD.sub(lambda word: usual(word[0]), text)
    return text[:1].upper() + text[1:]


def with_one_stop(text: str, lexicon: Lexicon) -> tuple[str, str | None]:
    """Returns the text with one stop, and its own ending, unless that is a bracket or the like."""
    start = _ENDING.search(text).start()
    body, ending = text[:start], text[start:]
    if (not ending.strip() and _CLOSED.search(body)) or not body.strip(HOLE):
        return text, None
    kept = _QUESTION.search(ending) or _EXCLAMATION.search(ending)
    return body + (kept[0] if kept else lexicon.stop), ending.strip()


def as_edited(text: str, lexicon: Lexicon, is_closed: bool) -> str:
    """Changes only what an editor would. A text that `is_closed`, as by an emoji, needs no stop."""
    start = _ENDING.search(text).start()
    body, ending = text[:start], text[start:]
    is_whole = is_closed or bool(ending.strip(" ,") or _CLOSED.search(body))
    if case_of(text) in (SHOUTED, UNCAPITALISED) or not is_whole:
        body = quietly(body, lexicon.source)
    else:
        body = WORD.sub(lambda word: _in_edited_text(word[0], lexicon), body)
        body = text[0] + body[1:] if body else body
    if _ONE_ENDING.fullmatch(ending) and is_whole:
        return body + ending
    return with_one_stop(body + ending, lexicon)[0]


def _in_edited_text(word: str, lexicon: Lexicon) -> str:
    """Most of its capitals are meant. A short word in capitals is likely to be initials."""
    seen = lexicon.count(key(word))
    is_emphasis = word.isupper() and len(word) > 2 and seen > FREQUENT
    is_slip = word.islower() and seen > EVERYDAY * lexicon.total
    return lexicon.source.usual(word) if is_emphasis or is_slip else word


def as_written(pieces: list[str], case: str, ending: str | None, target: WordCounts) -> str:
    if case == SHOUTED:
        pieces = [piece if is_protected(piece) else piece.upper() for piece in pieces]
    after_spans = max((at + 1 for at, p in enumerate(pieces) if is_protected(p)), default=0)
    text = join(pieces)
    # A span may end in such a mark, and keeps it.
    end = max(_LAST_MARKS.search(text).start(), len(join(pieces[:after_spans])))
    # The same marks in the target's own spacing or script will do.
    if ending is not None and text[end:].strip().translate(_FULL_WIDTH) != ending:
        text = text[:end] + ending
    if not pieces or is_protected(pieces[0]):
        return text
    if case == CAPITALISED and (first := WORD.match(text)) and first[0].islower():
        return text[0].upper() + text[1:]
    return target.uncapitalised(text) if case == UNCAPITALISED else text
