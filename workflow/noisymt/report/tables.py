"""What each table says, apart from how it is written."""

from dataclasses import dataclass, field
from pathlib import Path

from noisymt.experiment import published
from noisymt.experiment.schema import CorpusTable, Experiment, Published, ScoreTable
from noisymt.metrics.evaluate import KEPT, Scores, read_scores
from noisymt.text import read_json

NOT_RUN = "not run"
NONE = "–"
METRIC_NAMES = {"bleu": "BLEU", "bleu-intl": "BLEU (intl tokeniser)", "chrf": "chrF"}


class Bold(str):
    """A cell to be shown in bold."""


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # The rest hold numbers.
    notes: list[str] = field(default_factory=list)
    # The last columns may be a paper's. Formats that can do so head them with one shared label.
    paper_label: str = ""
    paper_headings: list[str] = field(default_factory=list)

    @property
    def own_headings(self) -> list[str]:
        return self.header[: len(self.header) - len(self.paper_headings)]


@dataclass
class Findings:
    """The finished work that tables draw on, and what to say where there is none."""

    scores: Scores
    statistics: dict[str, dict[str, float]]
    missing: str = NOT_RUN

    @classmethod
    def read(cls, scores: list[Path], statistics: list[Path]) -> "Findings":
        cells = {key: cell for table in scores for key, cell in read_scores(table).items()}
        return cls(cells, {path.stem: read_json(path) for path in statistics})


def build_table(experiment: Experiment, name: str, findings: Findings) -> Table:
    table = experiment.tables[name]
    if isinstance(table, CorpusTable):
        return _corpus_table(experiment, table, findings)
    return _score_table(experiment, table, findings)


def corpus_label(experiment: Experiment, name: str) -> str:
    return f"{name} (synthetic)" if experiment.is_synthetic(name) else name


def _corpus_table(experiment: Experiment, spec: CorpusTable, findings: Findings) -> Table:
    formats = {"sentences": ",", "tokens": ",", "mean_length": ".1f", "type_token_ratio": ".3f"}
    table = Table(
        spec.title, ["corpus", "sentences", "tokens", "mean length", "types / tokens"], []
    )
    table.notes.append("Source side. A token is what lies between spaces; case is kept.")
    for name in spec.corpora:
        found = findings.statistics.get(name)
        cells = [format(found[key], f) if found else findings.missing for key, f in formats.items()]
        table.rows.append([corpus_label(experiment, name), *cells])
    if spec.published:
        # The paper's type-token ratio is not defined as ours is, so it is not shown.
        for metric in ("sentences", "tokens", "mean_length"):
            keys = [("", name, metric) for name in spec.corpora]
            _add_published(table, spec.published, metric.replace("_", " "), keys)
        table.notes.append(_published_note(spec.published))
    return table


def _score_table(experiment: Experiment, spec: ScoreTable, findings: Findings) -> Table:
    systems, tests = experiment.layout(spec)
    metric = spec.metric + (KEPT if spec.unknowns == "kept" else "")
    rows = [[s, experiment.systems[s].engine if s in experiment.systems else NONE] for s in systems]
    table = Table(spec.title, ["system", "engine"], rows, text_columns=2)
    signatures, overlaps = set(), []
    for test in tests:
        table.header.append(corpus_label(experiment, test))
        cells = {s: findings.scores[s, test] for s in systems if (s, test) in findings.scores}
        best = max((cell[metric].value for cell in cells.values()), default=None)
        for system, row in zip(systems, rows, strict=True):
            if system not in cells:
                row.append(findings.missing)
                continue
            value, signature = cells[system][metric]
            signatures.add(signature)
            text = f"{value:.1f}"
            if shared := cells[system]["overlap"].value:
                text += " †"
                overlaps.append(f"{shared:,.0f} of {test} for {system}")
            row.append(Bold(text) if value == best else text)

    table.notes.append(
        f"{METRIC_NAMES[spec.metric]} by sacreBLEU ({', '.join(sorted(signatures))}). "
        "Bold is the highest of our scores; differences have not been tested for significance. "
        "copy-source is the source, untranslated."
    )
    if overlaps:
        table.notes.append(
            f"† Test lines also in the training or development data: {'; '.join(overlaps)}."
        )
    if spec.published:
        others = spec.published.others
        rows += [[other, *[NONE] * (len(tests) + 1)] for other in others]
        for test in tests:
            keys = [(s, test, spec.metric.removesuffix("-intl")) for s in [*systems, *others]]
            _add_published(table, spec.published, test, keys)
        table.notes.append(_published_note(spec.published))
    return table


def _add_published(
    table: Table, source: Published, heading: str, keys: list[tuple[str, str, str]]
) -> None:
    """A column of its own, so that a paper's figure never stands in a cell of ours."""
    figures = {
        (figure.system, figure.corpus, figure.metric): figure.value
        for figure in published.figures()
        if (figure.paper, figure.table) == (source.paper, source.table)
    }
    table.paper_label = "paper" if source.comparable else "paper, not comparable"
    table.paper_headings.append(heading)
    table.header.append(f"{heading} ({table.paper_label})")
    for row, (system, corpus, metric) in zip(table.rows, keys, strict=True):
        key = (source.names.get(system, system), source.names.get(corpus, corpus), metric)
        figure = figures.get(key, NONE)
        row.append(f"{int(figure):,}" if figure.isdigit() else figure)


def _published_note(source: Published) -> str:
    note = f"Paper columns are from Table {source.table} of {published.CITATIONS[source.paper]}."
    if source.names:
        pairs = ", ".join(f"{theirs} beside {ours}" for ours, theirs in source.names.items())
        note += f" They show its {pairs}."
    if not source.comparable:
        note += " They come from other data, at another scale, and are not comparable with ours."
    return note
