"""Building a declared table. Those of corpora and of scores may show a paper's figures."""

from noisymt.experiment import published
from noisymt.experiment.schema import Experiment
from noisymt.experiment.tables import CorpusTable, DenoiserTable, OutputTable, Published, ScoreTable
from noisymt.metrics.evaluate import KEPT
from noisymt.report.denoiser import denoiser_table
from noisymt.report.outputs import output_table
from noisymt.report.table import NONE, Bold, Findings, OverlapMarks, Table, corpus_label

METRIC_NAMES = {"bleu": "BLEU", "bleu-intl": "BLEU (intl tokeniser)", "chrf": "chrF"}


def build_table(experiment: Experiment, name: str, findings: Findings) -> Table:
    match spec := experiment.tables[name]:
        case CorpusTable():
            return _corpus_table(experiment, spec, findings)
        case ScoreTable():
            return _score_table(experiment, spec, findings)
        case OutputTable():
            return output_table(experiment, spec, findings)
        case DenoiserTable():
            return denoiser_table(experiment, spec, findings)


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
    engines = {name: system.engine_name for name, system in experiment.systems.items()}
    rows = [[system, engines.get(system, NONE)] for system in systems]
    table = Table(spec.title, ["system", "engine"], rows, text_columns=2)
    signatures, marks = set(), OverlapMarks(findings.scores)
    for test in tests:
        table.header.append(corpus_label(experiment, test))
        cells = {s: c for s in systems if metric in (c := findings.scores.get((s, test), {}))}
        best = max((cell[metric].value for cell in cells.values()), default=None)
        for system, row in zip(systems, rows, strict=True):
            if system not in cells:
                row.append(findings.missing)
                continue
            value, signature = cells[system][metric]
            signatures.add(signature)
            text = f"{value:.1f}{marks.mark(system, test)}"
            row.append(Bold(text) if value == best else text)

    table.notes.append(
        f"{METRIC_NAMES[spec.metric]} by sacreBLEU ({', '.join(sorted(signatures))}). "
        "Bold is the highest of our scores; differences have not been tested for significance. "
        "copy-source is the source, untranslated."
    )
    table.notes += marks.notes()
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
