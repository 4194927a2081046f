"""Tables of corpora: how large they are, and how noisy."""

from noisymt.experiment.tables import CorpusTable, NoiseTable
from noisymt.metrics.noise import MOST_LINES
from noisymt.report.findings import Findings
from noisymt.report.published import add_published
from noisymt.report.table import Table
from noisymt.text import read_json

# Each measure's heading and format.
_SIZES = {
    "sentences": ("sentences", ","),
    "tokens": ("tokens", ","),
    "mean_length": ("mean length", ".1f"),
    "type_token_ratio": ("types / tokens", ".3f"),
}
_NOISE = {
    "lines": ("lines", ","),
    "kl": ("KL", ".2f"),
    "oov": ("% OOV", ".1f"),
    "bpe_stability": ("BPE stability", ".2f"),
    "perplexity": ("perplexity", ",.0f"),
}


def corpus_table(spec: CorpusTable, findings: Findings) -> Table:
    files = {name: findings.find(f"work/statistics/{name}.json") for name in spec.corpora}
    found = {name: read_json(file) for name, file in files.items() if file}
    note = "Source side. A token is what lies between spaces; case is kept."
    # The paper's type-token ratio is not defined as ours is, so it is not shown.
    return _table(spec, findings, found, _SIZES, note, published=list(_SIZES)[:-1])


def noise_table(spec: NoiseTable, name: str, findings: Findings) -> Table:
    file = findings.find(f"work/noise/{name}.json")
    note = (
        f"Each source side against that of {findings.label(spec.train)}. KL is the divergence of "
        "character 3-grams, in bits. OOV counts BLEU's tokens that the training text lacks. "
        "Perplexity is that of a word 3-gram model, for which all unknown words are one word. "
        "BPE stability is by the formula of Rosales Núñez et al. (2019), as printed; it falls as a "
        f"text grows, so compare only texts of like size. A text of over {MOST_LINES:,} lines is "
        "thinned evenly, and the lines are those measured."
    )
    found = read_json(file) if file else {}
    return _table(spec, findings, found, _NOISE, note, published=list(_NOISE)[1:])


def _table(
    spec: CorpusTable | NoiseTable,
    findings: Findings,
    found: dict[str, dict[str, float]],
    measures: dict[str, tuple[str, str]],
    note: str,
    published: list[str],
) -> Table:
    header = ["corpus", *(heading for heading, _ in measures.values())]
    table = Table(spec.title, header, [], notes=[note])
    for name in spec.corpora:
        cells = [
            format(found[name][key], style) if name in found else findings.missing
            for key, (_, style) in measures.items()
        ]
        table.rows.append([findings.label(name), *cells])
    if spec.published:
        columns = {measures[key][0]: [("", c, key) for c in spec.corpora] for key in published}
        add_published(table, spec.published, columns)
    return table
