"""The time and tokens that each system took, and whether it had stopped learning."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, starmap
from pathlib import Path
from statistics import fmean

from noisymt.core.layout import CURVE, MODEL
from noisymt.core.lines import read_json
from noisymt.corpora.store import count_rows
from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.report import NONE, Entry, Number, Section, Table, plots
from noisymt.report.page import Importance
from noisymt.systems.base import Runnable
from noisymt.systems.effort import seconds_taken
from noisymt.systems.lines.usage import Usage


def curve_files(view: View) -> list[Path]:
    line = {name for s, _ in view.with_replicas(view.cells) for name in view.study.ancestry(s)}
    return [view.layout.system(s, MODEL) for s in sorted(line) if view.study.system(s).learning()]


def curve(results: ExperimentResults, system: str) -> dict[int, float]:
    """Development loss by update."""
    model = results.layout.system(system, MODEL)
    losses = read_json(model / CURVE) if model in results.files else {}
    return {int(update): loss for update, loss in losses.items()}


def still_improving(results: ExperimentResults, name: str) -> bool:
    """Whether, with any seed, it or an ancestor ended before two checkpoints had gained nothing."""
    system = results.study.system(name)
    if not (learning := system.learning()):
        return False
    for replica in results.study.replicas(name):
        losses = list(curve(results, replica).values())
        since_best = len(losses) - 1 - losses.index(min(losses)) if losses else 0
        if since_best < min(2, learning.patience):
            return True
    return any(still_improving(results, parent) for parent in system.named("system"))


class Resources(Analysis):
    name, section = "cost", Section(60, "training", "Training")
    importance = Importance.CAUTION
    gallery = (
        "Learning curves",
        "Only systems with the same development text and the same pieces share a figure. The loss "
        "is label-smoothed, and a multi-task system's includes its denoiser's. A system with "
        "seeds shows its first.",
    )

    def reads(self, view: View) -> list[Path]:
        asked = [
            (name, test)
            for run, test in view.with_replicas(view.open_cells())
            for name in view.study.cascade(run)
            if view.study.system(name).records_usage
        ]
        return [*super().reads(view), *curve_files(view), *starmap(view.layout.usage, asked)]

    def table(self, results: ExperimentResults) -> Table:
        header = ["system", "trained on", "still improving", "training, minutes", "lines a second"]
        systems = [s for s in results.systems if isinstance(results.study.system(s), Runnable)]
        rows = [_row(results, name) for name in systems]
        note = (
            "By the clock, on the machine that ran the jobs, while it may have been running "
            "others. Training includes a phrase-based system's alignment and tuning, and leaves "
            "out a guide's phrase table and a fine-tuned system's parent. Speed is on the tests "
            "that are not blind, and includes loading the system for each, and any wait for a GPU. "
            "Still improving: it, or an ancestor, had its lowest development loss at one of its "
            "last two checkpoints, and did not stop early."
        )
        table = Table("Training time and decoding speed", header, rows, 3, notes=[note])
        if any(map(results.study.normaliser_of, systems)):
            table.notes.append("A system's time and tokens include those of its normaliser.")
        if any(used := [_usage(results, *results.study.cascade(s)).counts for s in systems]):
            for heading in ("tokens read", "tokens written", "replies cut", "answers reused"):
                counts = (usage[heading.replace(" ", "_")] for usage in used)
                table.add_column("", heading, (Number(n, ",") if n else NONE for n in counts))
            table.notes.append(
                "A pretrained model, a server or a program is asked each text once. Its time and "
                "tokens are those of that asking, even if another test or system paid for it. "
                "Reused answers were kept from another test, another system or an earlier run."
            )
        if results.seeds > 1:
            table.notes.append("Minutes are a mean over seeds, and the rest is of all seeds.")
        return table

    def figures(self, results: ExperimentResults) -> Iterator[plots.Plot]:
        alike: dict[tuple[str, str], dict[str, dict[int, float]]] = defaultdict(dict)
        for name in results.systems:
            if learning := results.study.system(name).learning():
                alike[learning.dev, learning.scale][name] = curve(results, name)
        for (dev, scale), curves in alike.items():
            label = results.study.label(dev)
            figure = plots.curves(label, "updates", "development loss, bits a piece", curves)
            caption = f"Learning curves on {label}: {', '.join(curves)}."
            yield plots.Plot(f"curves-{dev}-{scale}", caption, figure)

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        for system in dict.fromkeys(chain(*map(results.study.cascade, results.systems))):
            yield from _usage(results, system).doubts(system)
        if improving := sum(still_improving(results, system) for system in results.systems):
            yield (
                f"Longer training could change the order: {improving} neural "
                f"{'system was' if improving == 1 else 'systems were'} still improving."
            )


def _usage(results: ExperimentResults, *names: str) -> Usage:
    runs = [run for name in names for run in results.study.replicas(name)]
    files = {results.layout.usage(run, test) for run in runs for test in results.tests}
    usage = Usage()
    for file in sorted(files & results.files):
        usage.add(file)
    return usage


def _row(results: ExperimentResults, name: str) -> list[Entry]:
    study, cascade = results.study, results.study.cascade(name)
    efforts = [efforts for part in cascade if (efforts := _efforts(results, part))]
    hardware = ", ".join(dict.fromkeys(device for device, _ in chain(*efforts))) or NONE
    seconds = sum(fmean(taken for _, taken in by_seed) for by_seed in efforts)
    improving = "yes" if still_improving(results, name) else "no"
    tests = [test for test in results.tests if results.is_scored(name, test)]
    lines = sum(count_rows(results.layout.corpus(test)) for test in tests)
    decoding = [_decoding_seconds(results, part, tests) for part in cascade]
    minutes = Number(seconds / 60, ",.1f") if seconds else NONE
    speed = Number(lines / sum(decoding), ",.1f") if all(decoding) else NONE
    return [name, hardware, improving if study.system(name).learning() else NONE, minutes, speed]


def _efforts(results: ExperimentResults, name: str) -> list[tuple[str, float]]:
    """The hardware and the seconds of each seed's training."""
    study, borrowers = results.study, results.study.borrowers()
    trained = (borrowers.get(run, run) for run in study.replicas(name))
    return [effort for run in trained if (effort := study.system(name).effort(run, results.layout))]


def _decoding_seconds(results: ExperimentResults, name: str, tests: list[str]) -> float:
    """A mean over seeds. It is 0 if a record is missing."""
    runs = results.study.replicas(name)
    if results.study.system(name).records_usage:
        return _usage(results, name).counts["seconds"] / len(runs)
    jobs = [("decode", f"{run}.{test}") for test in tests for run in runs]
    return seconds_taken(results.layout, jobs) / len(runs)
