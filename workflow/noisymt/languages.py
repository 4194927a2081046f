"""An experiment's languages, and how BLEU finds their words."""

import re
from importlib.util import find_spec
from typing import Literal, cast, get_args

from noisymt.errors import InputError, suggest
from noisymt.settings import Settings

Tokeniser = Literal["13a", "intl", "char", "zh", "ja-mecab", "ko-mecab", "none"]

# sacreBLEU's choices, by a language's codes and its names.
_OWN: dict[Tokeniser, str] = {
    "zh": "zh zho chi cmn yue chinese mandarin cantonese 中文 简体中文 繁體中文 汉语 漢語",
    "ja-mecab": "ja jp jpn japanese 日本語",
    "ko-mecab": "ko kor korean 한국어",
}
# These have no spaces between words either, and sacreBLEU has no tokeniser for them.
_UNSPACED = "th tha thai lo lao km khm khmer my mya bur burmese bo bod tib tibetan"
_PAIR = re.compile(r"(zh|ja|ko)-(?!cn|tw|hk|mo|sg|my|jp|kr|kp)[a-z]{2}")
_PACKAGES = {"ja-mecab": "ipadic", "ko-mecab": "mecab_ko"}


def tokeniser_for(language: str) -> Tokeniser:
    """`language` is a name or a code, such as `Simplified Chinese` or `zh-Hans`."""
    words = set(re.split(r"[\W_]+", language.casefold()))
    return next((own for own, names in _OWN.items() if words & set(names.split())), "13a")


def lacks_a_tokeniser(language: str) -> bool:
    return re.split("[-_]", language.casefold())[0] in _UNSPACED.split()


def measuring_tokeniser(language: str) -> Tokeniser:
    """The tokeniser for measures of noise, which need not follow sacreBLEU."""
    return "char" if lacks_a_tokeniser(language) else tokeniser_for(language)


def chosen_tokeniser(language: str, named: str | None) -> Tokeniser:
    if _PAIR.fullmatch(language):
        raise InputError(f"'{language}' is a pair of languages; give that of the text alone.")
    if named and named not in (known := get_args(Tokeniser)):
        raise InputError(f"There is no tokeniser '{named}'; {suggest(named, known)}")
    return cast(Tokeniser, named) or tokeniser_for(language)


def missing_package(tokeniser: Tokeniser) -> str | None:
    """What to tell a user who lacks it."""
    if tokeniser in _PACKAGES and not find_spec(_PACKAGES[tokeniser]):
        return (
            f"BLEU's {tokeniser} tokeniser is missing; run pip install 'sacrebleu[{tokeniser[:2]}]'"
        )
    return None


class Languages(Settings):
    source: str
    """A name or a code."""
    target: str
    """A name or a code. Chinese, Japanese and Korean have tokenisers of their own."""
    tokeniser: Tokeniser | None = None
    """BLEU's tokeniser, in place of the target language's. Use `char` for Thai and the like."""

    @property
    def source_tokeniser(self) -> Tokeniser:
        return measuring_tokeniser(self.source)

    @property
    def target_tokeniser(self) -> Tokeniser:
        return self.tokeniser or tokeniser_for(self.target)
