"""A paragraph for a paper, which says how the figures were computed, with its BibTeX."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import count

from noisymt.core.paths import RESOURCES
from noisymt.evaluation.catalogue import CONSISTENCY
from noisymt.evaluation.resampling import DOCUMENT_RESAMPLES, RESAMPLES, TRIALS, seed
from noisymt.evaluation.results import MASKED, Results
from noisymt.evaluation.significance import trials_for
from noisymt.report import render
from noisymt.report.comparison.cells import estimate_notes, sample_notes, size_of, units
from noisymt.report.formats import latex
from noisymt.report.wording import listed

_METRICS = {
    "bleu": "papineni2002bleu",
    "chrf": "popovic2015chrf",
    "chrf++": "popovic2017chrf",
    "ter": "snover2006ter",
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
    "MultiLexNorm": "vandergoot2021multilexnorm",
}
_CITED = re.compile(r" \0(\w+)\0")  # No user's text holds a NUL.


def method(
    tests: Sequence[Results], credits: Mapping[str, str], further: Iterable[str] = ()
) -> str:
    """`credits` says, by test, who made it. `further` sentences stand before the signatures."""
    if not tests:
        return ""
    text = " ".join([*_sentences(tests, credits), *further, *_signatures(tests)])
    known = (RESOURCES / "citations.bib").read_text("utf-8").strip().split("\n\n")
    entries = {re.split("[{,]", entry)[1]: entry for entry in known}
    bibtex = "\n\n".join(entries[key] for key in dict.fromkeys(_CITED.findall(text)))
    bibtex = bibtex.replace("VERSION", version("noisymt"))
    cited = "".join(map(_as_latex, count(), _CITED.split(text)))
    return render("method.html", paragraph=_CITED.sub("", text), latex=cited, bibtex=bibtex)


def _as_latex(place: int, part: str) -> str:
    """Text and the keys of citations take turns."""
    if place % 2:
        return rf"~\citep{{{part}}}"
    return f" {latex(part)}" if part.startswith(" ") else latex(part)


def cite(key: str | None) -> str:
    return f" \0{key}\0" if key else ""


def _sentences(tests: Sequence[Results], credits: Mapping[str, str]) -> Iterator[str]:
    described = "; and ".join(_test(results, credits.get(results.test, "")) for results in tests)
    yield f"We evaluate with noisymt {version('noisymt')}{cite('noisymt')} on {described}."
    labels = {m: results.metric(m).label for results in tests for m in results.metrics}
    names = {metric: label + cite(_METRICS.get(metric)) for metric, label in labels.items()}
    means = {metric for results in tests for metric in results.facts.line_metrics}
    if counted := [name for metric, name in names.items() if metric not in means]:
        defined = f"as sacreBLEU{cite('post2018sacrebleu')} defines them"
        yield f"We report {listed(counted)} {defined}, on detokenised text in NFC."
    if further := [name for metric, name in names.items() if metric in means]:
        yield f"We report {listed(further)} as the mean over lines."
    if any(results.signature(MASKED) for results in tests):
        yield (
            "Masked BLEU is BLEU without what is only copied, such as links, handles and emoji, "
            "which are removed from both the output and the reference."
        )
    yield from _drops([results for results in tests if results.drop_metrics])
    if consistent := [results for results in tests if results.ranking(CONSISTENCY)]:
        yield consistent[0].metric(CONSISTENCY).meaning
    yield from estimate_notes(*tests)
    yield from _intervals([r for r in tests if r.has_intervals and (r.metrics or consistent)])
    yield from _paired_tests([results for results in tests if len(results.significance)])
    if any(results.has_pairs and results.metrics for results in tests):
        yield (
            "A range of ranks holds the places that the significant differences leave open, and a "
            "cluster ends where all systems above are significantly ahead of all below. A gap is "
            "shared among lines by integrated gradients of the metric's statistics."
        )
    yield from sample_notes(" ".join(r.signature(m) for r in tests for m in r.metrics))
    if len(tests) > 1:
        yield "A mean over tests is unweighted, with a t interval from the tests' resamples."
    yield "Failures such as refusals and lost spans are found by rules."


def _signatures(tests: Sequence[Results]) -> Iterator[str]:
    labels = {m: results.metric(m).label for results in tests for m in results.metrics}
    if any(results.signature(MASKED) for results in tests):
        labels[MASKED] = tests[0].metric(MASKED).label
    for metric, label in labels.items():
        signatures = dict.fromkeys(filter(None, (results.signature(metric) for results in tests)))
        yield f"The signature of {label} is {' or '.join(signatures)}."


def _test(results: Results, credit: str) -> str:
    key = next((key for words, key in _TESTS.items() if words in credit), None)
    return f"{results.title}{cite(key)}, which has {size_of(results)}"


def _drops(tests: Sequence[Results]) -> Iterator[str]:
    if tests:
        yield "A drop is how much worse a system scores from the noisy source than from the clean."
    if any(results.fair_drop_metric == MASKED for results in tests):
        yield "Drops are ranked by masked BLEU."
    if any(results.robustness["cost"].notna().any() for results in tests):
        yield (
            "The cost of a kind of noise comes from a weighted least-squares fit of each line's "
            "drop to its kinds, with a t interval from HC3 residuals, summed within any documents."
        )
    if by_rule := [results.title for results in tests if results.facts.labels_by_rule]:
        yield f"The kinds of noise in {listed(by_rule)} were found by rule."


def _intervals(tests: Sequence[Results]) -> Iterator[str]:
    if not tests:
        return
    grouped = [results.title for results in tests if results.has_documents]
    resamples = f"{RESAMPLES:,} bootstrap resamples of the lines"
    if len(grouped) == len(tests):
        resamples = f"{DOCUMENT_RESAMPLES:,} bootstrap resamples of whole documents"
    elif grouped:
        resamples += f", or {DOCUMENT_RESAMPLES:,} of whole documents in {listed(grouped)}"
    yield (
        f"Intervals are at 95%, from {resamples}{cite('koehn2004significance')}, which are the "
        f"same for all systems and sources, and are drawn with the seed {seed()}."
    )
    if grouped:
        yield "With documents, an interval is a t interval from the bootstrap's standard error."
    if (seeds := max(results.seeds for results in tests)) == 1:
        yield "Each system has one run, so intervals cover the test sample, and not other seeds."
    else:
        yield (
            f"A system with seeds is given the mean of {seeds}. Its intervals add the variance "
            "between seeds to the bootstrap's, and use Student's t. Seeds are paired only between "
            "systems that share their models."
        )


def _paired_tests(tests: Sequence[Results]) -> Iterator[str]:
    if not tests:
        return
    largest = max(results.significance["family"].value_counts().max() for results in tests)
    trials = f"up to {trials_for(largest):,}" if trials_for(largest) > TRIALS else f"{TRIALS:,}"
    by_error = ["two drops"] if any(results.drop_metrics for results in tests) else []
    if any(results.seeds > 1 for results in tests):
        by_error.append("any pair with seeds")
    if by_error:
        yield f"For {listed(by_error)}, the difference is set against its standard error."
    if any(len(runs) == 1 for results in tests for runs in results.facts.runs.values()):
        swapped = " or ".join(dict.fromkeys(map(units, tests)))
        yield (
            f"The scores of two single outputs are compared by approximate randomisation"
            f"{cite('riezler2005pitfalls')}, with {trials} trials that swap {swapped}."
        )
    yield (
        f"Holm's method{cite('holm1979procedure')} corrects the p-values within each family, "
        "which is all the pairs that one ranking, table or claim compares on one test by one "
        "metric. A ranking compares every pair of systems."
    )
