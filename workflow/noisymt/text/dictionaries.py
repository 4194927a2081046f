"""What libraries know of a language's words. A language that they lack has none."""

from collections.abc import Iterable

from langcodes import closest_supported_match

from noisymt.core.progress import logger
from noisymt.text.language_names import code_of

SAME_LANGUAGE = 10  # In langcodes' distance.


def word_frequencies(language: str) -> dict[str, float]:
    """wordfreq's share of each word, commonest first."""
    import wordfreq

    if code := _among(language, wordfreq.available_languages()):
        return dict(wordfreq.get_frequency_dict(code))
    logger.warning(
        f"There is no list of frequent words for '{language}', so typos and missing accents "
        "are found only as far as your own text shows them."
    )
    return {}


def lemmas_of(language: str) -> dict[str, str]:
    """simplemma's standard forms, with their capitals, and the lemma of each."""
    from simplemma.strategies import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _among(language, SUPPORTED_LANGUAGES)
    return dict(DefaultDictionaryFactory().get_dictionary(code)) if code else {}


def _among(language: str, codes: Iterable[str]) -> str | None:
    return closest_supported_match(code_of(language) or "mis", sorted(codes), SAME_LANGUAGE)
