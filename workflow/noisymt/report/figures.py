"""The job that draws a report's figures, as PDF for papers and as SVG for the page."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from noisymt.experiment.systems import Engine, Neural
from noisymt.experiment.tables import NoiseKindsTable, NoiseRatesTable
from noisymt.report import plots
from noisymt.report.attention import matrices
from noisymt.report.findings import CAPTIONS, Findings
from noisymt.report.robustness import kinds_of, metrics_by_rate, noise_costs
from noisymt.report.training import curve
from noisymt.text import write_json

Drawn = Iterator[tuple[str, str, Figure]]  # Each figure's name and caption, and the figure.


def write_figures(
    experiment: Path,
    engine: Engine | None,
    target: str,
    results: Path,
    files: list[Path],
    folder: Path,
) -> None:
    findings = Findings.read(experiment, engine, target, results, files)
    groups = {"lengths": _lengths, "noise": _noise, "attention": _attention, "curves": _curves}
    captions: dict[str, dict[str, str]] = defaultdict(dict)
    folder.mkdir(parents=True, exist_ok=True)
    for group, draw in groups.items():
        for name, caption, figure in draw(findings):
            figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
            figure.set_layout_engine("none")  # It is laid out now.
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
            captions[group][name] = caption
    write_json(folder / CAPTIONS, captions)


def _lengths(findings: Findings) -> Drawn:
    for test in findings.tests_with_references:
        ratios = {}
        for system in findings.systems_on(test):
            output, reference = findings.counts(system, test, "length-ratio").T
            ratios[system] = output[reference > 0] / reference[reference > 0]
        label = findings.label(test)
        yield f"lengths-{test}", f"Output lengths on {label}.", plots.length_ratios(label, ratios)


def _noise(findings: Findings) -> Drawn:
    for name, spec in findings.experiment.tables_of(findings.target).items():
        if isinstance(spec, NoiseKindsTable) and (costs := noise_costs(spec, findings)):
            rows = {kinds_of(spec, findings)[label]: row for label, row in costs.items()}
            test = findings.label(spec.tests[0])
            caption = f"The BLEU that one error of each kind costs on {test}, with 95% intervals."
            yield f"noise-{name}", caption, plots.intervals(test, "BLEU lost", rows)
        elif isinstance(spec, NoiseRatesTable):
            systems, [test] = findings.experiment.layout(spec)
            curves: dict[str, dict[float, float]] = defaultdict(dict)
            for rate, metric in metrics_by_rate(spec, findings).items():
                for system, bleu in sorted(findings.ranking(systems, test, metric).items()):
                    curves[system][100 * rate] = bleu
            label = findings.label(test)
            figure = plots.curves(label, "% of words with synthetic noise", "BLEU", curves)
            yield f"noise-{name}", f"BLEU against synthetic noise, on {label}.", figure


def _attention(findings: Findings) -> Drawn:
    for name, caption, source, output, weights in matrices(findings):
        yield name, caption, plots.attention(source, output, weights)


def _curves(findings: Findings) -> Drawn:
    """Only losses of the same pieces of the same text share a figure."""
    alike: dict[tuple[str, str], dict[str, dict[int, float]]] = defaultdict(dict)
    for name in findings.systems:
        if isinstance(system := findings.experiment.systems.get(name), Neural):
            with_denoising = "-multitask" if system.kind == "multitask" else ""
            alike[system.dev, system.vocabulary + with_denoising][name] = curve(findings, name)
    for (dev, pieces), curves in alike.items():
        caption = f"Learning curves on {findings.label(dev)}: {', '.join(curves)}."
        figure = plots.curves(
            findings.label(dev), "updates", "development loss, bits a piece", curves
        )
        yield f"curves-{dev}-{pieces}", caption, figure
