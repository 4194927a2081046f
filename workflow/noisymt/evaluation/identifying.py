"""Which language and script a text is in, where the evidence is enough to say."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from langcodes.data_dicts import MACROLANGUAGES

from noisymt.text.guessing import chances, likeliest_language
from noisymt.text.likeness import length_of

FEWEST_LETTERS = 20
SURE_FROM = 0.8
RULED_OUT_BELOW = 0.05
SAMPLE = 200  # Lines.
USUAL_FROM = 0.02  # Of a text's letters.


def language_of(line: str, sure_from: float = SURE_FROM) -> str:
    """The code, or nothing for a line that is short or doubtful."""
    if length_of(line) < FEWEST_LETTERS:
        return ""
    code = likeliest_language(line)
    return code if chances(line)[code] >= sure_from else ""


def is_ruled_out(language: str, line: str) -> bool:
    """The model cannot tell a language from its varieties, such as Chinese from Wu."""
    family = MACROLANGUAGES.get(language, language)
    own = (p for code, p in chances(line).items() if MACROLANGUAGES.get(code, code) == family)
    return sum(own) < RULED_OUT_BELOW


def main_language(lines: Sequence[str]) -> str:
    """That of most of the lines that can be identified."""
    sample = lines[:: len(lines) // SAMPLE + 1]
    votes = Counter(filter(None, (language_of(line, sure_from=0) for line in sample)))
    return next((code for code, count in votes.items() if 2 * count > votes.total()), "")


def script_of_letter(letter: str) -> str:
    """A wide letter is in the script of its plain form, and both kinds of kana are one."""
    script = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "?").split()[0]
    return "KANA" if script.startswith(("HIRAGANA", "KATAKANA")) else script


def usual_scripts(lines: Iterable[str]) -> set[str]:
    scripts: Counter[str] = Counter()
    for letter, count in Counter("".join(lines)).items():
        scripts[script_of_letter(letter)] += count * letter.isalpha()
    usual = {script for script, count in scripts.items() if count >= USUAL_FROM * scripts.total()}
    return usual | {"CJK"} if "KANA" in usual else usual
