"""A paragraph for a paper, which says how the figures were computed, with its BibTeX."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version

from noisymt.core.paths import RESOURCES
from noisymt.metrics import metrics
from noisymt.metrics.draws import RESAMPLES, TRIALS
from noisymt.report import render
from noisymt.report.comparison.sheet import Sheet, label_of
from noisymt.report.formats import latex
from noisymt.report.wording import listed

_METRICS = {
    "bleu": "papineni2002bleu",
    "chrf": "popovic2015chrf",
    "chrf++": "popovic2017chrf",
    "bertscore": "zhang2020bertscore",
    "comet": "rei2020comet",
}
# By words in the credit of a test's files.
_TESTS = {
    "RoCS-MT": "bawden2023rocs",
    "MTNT": "michel2018mtnt",
    "MMTC": "mcnamee2022mmtc",
    "Cr#pbank": "rosales2019comparison",
    "PMUMT": "rosales2021understanding",
}
_CITED = re.compile(r" \0(\w+)\0")  # No user's text holds a NUL.


def method(sheets: Sequence[Sheet], credits: Mapping[str, str]) -> str:
    """`credits` says, by test, who made it."""
    if not sheets:
        return ""
    text = " ".join(_sentences(sheets, credits))
    known = (RESOURCES / "citations.bib").read_text("utf-8").strip().split("\n\n")
    entries = {re.split("[{,]", entry)[1]: entry for entry in known}
    bibtex = "\n\n".join(entries[key] for key in dict.fromkeys(_CITED.findall(text)))
    parts = enumerate(_CITED.split(text))
    cited = "".join(
        rf"~\citep{{{p}}}" if at % 2 else " " * p.startswith(" ") + latex(p) for at, p in parts
    )
    return render("method.html", paragraph=_CITED.sub("", text), latex=cited, bibtex=bibtex)


def _cite(key: str | None) -> str:
    return f" \0{key}\0" if key else ""


def _sentences(sheets: Sequence[Sheet], credits: Mapping[str, str]) -> Iterator[str]:
    def test(sheet: Sheet) -> str:
        key = next(
            (own for words, own in _TESTS.items() if words in credits.get(sheet.test, "")), None
        )
        return f"{sheet.title}{_cite(key)}, which has {sheet.facts['lines']:,} lines"

    tests = "; and ".join(map(test, sheets))
    yield f"We evaluate with noisymt {version('noisymt')} on {tests}."
    signatures = {metric: sheet.signature(metric) for sheet in sheets for metric in sheet.metrics}
    names = {metric: label_of(metric) + _cite(_METRICS.get(metric)) for metric in signatures}
    if own := [metric for metric in signatures if metric in metrics()]:
        defined = f"as sacreBLEU{_cite('post2018sacrebleu')} defines them"
        yield f"We report {listed([names[m] for m in own])} {defined}, on detokenised text in NFC."
    if further := [names[metric] for metric in signatures if metric not in own]:
        yield f"We report {listed(further)} as the mean over lines."
    scored = [sheet for sheet in sheets if sheet.metrics]
    if any(sheet.has_intervals for sheet in scored):
        resamples = f"{RESAMPLES:,} bootstrap resamples of the lines"
        yield f"Intervals are at 95%, from {resamples}{_cite('koehn2004significance')}."
    if any(sheet.has_rivals for sheet in scored):
        yield (
            "In a ranking, the best system is tested against every other, and each against the "
            f"next, by approximate randomisation{_cite('riezler2005pitfalls')} with {TRIALS:,} "
            f"trials. Holm's method{_cite('holm1979procedure')} corrects the p-values within each "
            "test and metric."
        )
    if dropping := [sheet for sheet in sheets if sheet.drop_metrics]:
        yield "A drop is how much worse a system scores from the noisy source than from the clean."
    if any(sheet.has_intervals for sheet in dropping):
        yield "A drop's interval resamples both scores on the same lines."
    if any(sheet.has_intervals and sheet.has_rivals for sheet in dropping):
        yield (
            "Every pair of drops is compared by a z-test with the bootstrap's standard error, and "
            "with Holm's correction."
        )
    if any(sheet.labels(metric) for sheet in sheets for metric in sheet.drop_metrics):
        yield (
            "The cost of a kind of noise is its coefficient in a weighted least-squares fit of "
            "each line's drop to its kinds, with an HC3 interval."
        )
    if by_rule := [s.title for s in sheets if s.drop_metrics and s.facts["labels_by_rule"]]:
        yield f"The kinds in {listed(by_rule)} were found by rule."
    yield "Failures such as refusals and lost spans are found by rules."
    for metric in signatures:
        own_signatures = dict.fromkeys(filter(None, (sheet.signature(metric) for sheet in sheets)))
        yield f"The signature of {label_of(metric)} is {' or '.join(own_signatures)}."
