"""An experiment's languages, and how BLEU finds their words."""

from importlib.util import find_spec
from typing import Literal, cast, get_args

from noisymt.core.errors import InputError, suggest
from noisymt.core.settings import Settings

Tokeniser = Literal[
    "13a", "intl", "char", "zh", "ja-mecab", "ko-mecab", "none",
    "flores101", "flores200", "spBLEU-1K", "spm",
]  # fmt: skip

# By ISO 15924's codes. sacreBLEU has tokenisers for the first few, and the rest have no spaces.
_BY_SCRIPT: dict[str | None, Tokeniser] = {
    **dict.fromkeys(["Hans", "Hant", "Hani"], "zh"),
    **dict.fromkeys(["Jpan", "Hira", "Kana"], "ja-mecab"),
    **dict.fromkeys(["Kore", "Hang"], "ko-mecab"),
    **dict.fromkeys(["Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Lana", "Yiii"], "char"),
}
_PACKAGES = {"ja-mecab": "ipadic", "ko-mecab": "mecab_ko"}


def tokeniser_for(language: str) -> Tokeniser:
    from noisymt.text.language_names import script_of  # Slow to import, and most jobs need none.

    return _BY_SCRIPT.get(script_of(language), "13a")


def chosen_tokeniser(language: str | None, named: str | None) -> Tokeniser:
    if language:
        from noisymt.text.language_names import error_in

        if error := error_in(language):
            raise InputError(error)
    if named and named not in (known := get_args(Tokeniser)):
        raise InputError(f"There is no tokeniser '{named}'; {suggest(named, known)}")
    return cast(Tokeniser, named) or (tokeniser_for(language) if language else "13a")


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
    """A name or a code. It chooses BLEU's tokeniser."""
    tokeniser: Tokeniser | None = None
    """BLEU's tokeniser, in place of the target language's."""

    @property
    def source_tokeniser(self) -> Tokeniser:
        return tokeniser_for(self.source)

    @property
    def target_tokeniser(self) -> Tokeniser:
        return self.tokeniser or tokeniser_for(self.target)
