"""How far each corpus is from the training text."""

import math
from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd

from noisymt.core.errors import InputError
from noisymt.core.settings import Name, Names
from noisymt.experiment.analyses import Call, ExperimentResults, Lines, View, source_of
from noisymt.experiment.analyses.corpora import ListedCorpora
from noisymt.experiment.analyses.distance import TrainingText, bpe_stability
from noisymt.report import Table
from noisymt.subwords.vocabulary import Splitter, Subwords
from noisymt.text.languages import Tokeniser

MOST_LINES = 20_000  # A longer text is thinned evenly before it is measured.
_NOISE = {
    "lines": ("lines", ",.0f"),
    "kl": ("KL", ".2f"),
    "oov": ("% OOV", ".1f"),
    "bpe_stability": ("BPE stability", ".2f"),
    "perplexity": ("perplexity", ",.0f"),
}


def noise(
    train: Lines, texts: Mapping[str, Lines], splitter: Splitter | Path, tokeniser: Tokeniser
) -> pd.DataFrame:
    """A row for each text. `splitter` makes pieces, or is the folder of a vocabulary."""
    split = (Subwords(splitter) if isinstance(splitter, Path) else splitter).split
    thinned = {name: _thinned(name, text) for name, text in texts.items()}
    training = TrainingText(train, thinned.values(), tokeniser)
    return pd.DataFrame(
        {
            "corpus": name,
            "lines": len(lines),
            "kl": training.kl(lines),
            "oov": training.oov(lines),
            "bpe_stability": bpe_stability(split(word) for s in lines for word in s.split(" ")),
            "perplexity": training.perplexity(lines),
        }
        for name, lines in thinned.items()
    )


def require_text(name: str, text: Lines) -> None:
    if not any(line.strip() for line in text):
        raise InputError(f"{name}: there is no text to measure.")


def _thinned(name: str, text: Lines) -> list[str]:
    lines = list(islice(text, 0, None, math.ceil(sum(1 for _ in text) / MOST_LINES) or 1))
    require_text(name, lines)
    return lines


class NoiseTable(ListedCorpora):
    kind: Literal["noise"]
    """How far each corpus is from the training text."""
    train: Annotated[Name, Names("corpus")]
    """The training corpus."""
    vocabulary: Annotated[Name, Names("vocabulary")]
    """The vocabulary whose pieces BPE stability counts."""

    def jobs(self, view: View) -> dict[str, Call]:
        layout, tokeniser = view.layout, view.study.languages.source_tokeniser
        train = source_of(layout.corpus(self.train))
        texts = {name: source_of(layout.corpus(name)) for name in self.corpora}
        return {"all": partial(noise, train, texts, layout.vocabulary(self.vocabulary), tokeniser)}

    def table(self, results: ExperimentResults) -> Table:
        note = (
            f"Each source side against that of {results.study.label(self.train)}. KL is the "
            "divergence of character 3-grams, in bits. OOV counts BLEU's tokens that the training "
            "text lacks. Perplexity is that of a word 3-gram model, for which all unknown words "
            "are one word. BPE stability is by the formula of Rosales Núñez et al. (2019), as "
            "printed; it falls as a text grows, so compare only texts of like size. A text of over "
            f"{MOST_LINES:,} lines is thinned evenly, and the lines are those measured."
        )
        return self.table_of(results, _NOISE, note, printed=list(_NOISE)[1:])
