"""The findings, in a few sentences."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from noisymt.experiment.languages import lacks_a_tokeniser
from noisymt.experiment.schema import COPY_SOURCE
from noisymt.metrics import spans
from noisymt.metrics.scores import MASKED
from noisymt.report.claims import HOLDS, REVERSED, UNDECIDED, judgements
from noisymt.report.findings import Findings
from noisymt.report.scores import Marks
from noisymt.report.training import still_improving

_VERDICTS = {
    HOLDS: ("holds", "hold"),
    REVERSED: ("is reversed", "are reversed"),
    UNDECIDED: ("is undecided", "are undecided"),
}
_UNSPACED = (
    "BLEU means little here, since the target language has no spaces between words. "
    "Read chrF, or set languages.tokeniser to char."
)


def summary(findings: Findings) -> list[str]:
    """Noisy tests come first, and the first of them stands for the failures."""
    experiment = findings.experiment
    tests = sorted(findings.tests, key=lambda test: "noisy" not in experiment.columns(test))
    blind = [name for name, test in experiment.tests.items() if test.blind]
    sentences = [sentence for test in tests + blind for sentence in _best(findings, test)]
    if lacks_a_tokeniser(experiment.languages.target) and not experiment.languages.tokeniser:
        sentences.insert(0, _UNSPACED)
    for test in tests[:1]:
        systems = [system for system in findings.systems_on(test) if system != COPY_SOURCE]
        if len(findings.ranking(systems, test, "runaway")) > 1:
            sentences += [*_copying(findings, systems, test), _failures(findings, systems, test)]
            sentences += _spans(findings, systems, test)
    verdicts = Counter(judgement.verdict for judgement in judgements(findings))
    if counts := [f"{n} {forms[n > 1]}" for v, forms in _VERDICTS.items() if (n := verdicts[v])]:
        sentences.append(f"Of the declared claims, {_listed(counts)}.")
    if improving := sum(still_improving(findings, system) for system in findings.systems):
        sentences.append(
            f"Longer training could change the order: {improving} neural "
            f"{'system was' if improving == 1 else 'systems were'} still improving."
        )
    return sentences


def _best(findings: Findings, test: str) -> Iterator[str]:
    for best in list(ranked := findings.ranking(findings.systems, test, "bleu"))[:1]:
        sentence = f"On {findings.label(test)}, {best} has the highest BLEU"
        sentence += f", {findings.cell(best, test, 'bleu')}"
        if tied := findings.leaders(ranked, test, "bleu")[1:]:
            sentence += f"; {_listed(tied)} {'are' if tied[1:] else 'is'} not significantly behind"
        elif findings.comparisons and len(ranked) > 1:
            sentence += ", significantly ahead of the others"
        if Marks(findings).mark(best, test):
            sentence += ". It may have been trained or tuned on some of this test"
        yield f"{sentence}."


def _copying(findings: Findings, systems: list[str], test: str) -> Iterator[str]:
    bleu = findings.ranking([*systems, COPY_SOURCE], test, "bleu")
    if (copied := bleu.pop(COPY_SOURCE, None)) is not None and bleu:
        masked, last = findings.scores[COPY_SOURCE, test][MASKED].value, list(bleu)[-1]
        below = sum(value < copied for value in bleu.values())
        yield (
            f"Copying {test} untranslated scores {copied:.1f}, or {masked:.1f} without links, "
            "handles, hashtags and emoji. "
        ) + (
            f"It beats {below} of the {len(bleu)} systems."
            if below
            else f"The weakest system, {last}, scores {bleu[last]:.1f}."
        )


def _failures(findings: Findings, systems: list[str], test: str) -> str:
    shortened, runaway = (findings.ranking(systems, test, m) for m in ("shortened", "runaway"))
    if not shortened:
        share = _range(runaway, ".1f")
        return f"On {test}, which has no reference, the share of runaway repetition is {share}."
    return (
        f"On {test}, the share of badly shortened outputs is {_range(shortened, '.1f')}. "
        f"That of runaway repetition is {_range(runaway, '.1f')}."
    )


def _spans(findings: Findings, systems: list[str], test: str) -> Iterator[str]:
    totals = {kind: findings.scores[systems[0], test][kind].value for kind in spans.MASKED}
    kinds = {kind: total for kind, total in totals.items() if total}
    if kinds:
        kept = [findings.ranking(systems, test, f"{kind}-kept") for kind in kinds]
        shares = {s: fmean([each[s] for each in kept], list(kinds.values())) for s in kept[0]}
        yield (
            f"Of the {sum(kinds.values()):,.0f} {_listed(list(kinds))} in {test}, the share that "
            f"survives is {_range(shares, '.0f')}."
        )


def _range(percentages: dict[str, float], style: str) -> str:
    def end(value: float) -> str:
        first, *tied = (system for system, own in percentages.items() if own == value)
        others = [f"{len(tied)} more"] if tied[1:] else tied
        return f"{value:{style}}% ({_listed([first, *others])})"

    least, most = min(percentages.values()), max(percentages.values())
    if least == most:
        return f"{most:{style}}% for every system"
    return f"between {end(least)} and {end(most)}"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
