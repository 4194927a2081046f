"""What each measure means, for a reader who meets it in the findings."""

from collections.abc import Sequence

from noisymt.evaluation.catalogue import CONSISTENCY
from noisymt.evaluation.results import MASKED, Results
from noisymt.report.comparison.cells import estimate_notes

_METRICS = {
    "bleu": "How many of the reference's words and short phrases the output has, from 0 to 100.",
    "chrf": "The same overlap as BLEU's, in runs of characters, which is kinder to word endings.",
    "chrf++": "chrF with words and pairs of words counted too.",
    "comet": "A neural model's estimate of how people would rate the translation.",
    "cometkiwi": "COMET's estimate without a reference.",
    "bertscore": "How near the output's words are to the reference's, by a neural model.",
    "ter": "Edits from the output to the reference, for 100 of its words. Lower is better.",
    MASKED: "BLEU without the spans that are only copied.",
}


def glossary(tests: Sequence[Results]) -> dict[str, str]:
    terms = {}
    for results in tests:
        for name in [*results.metrics, *([MASKED] if results.ranking(MASKED) else [])]:
            metric = results.metric(name)
            imported = f"A score of each line, of which {metric.better} is better."
            terms[metric.label] = _METRICS.get(name) or metric.meaning or imported
    if any(results.ranking(CONSISTENCY) or results.drop_metrics for results in tests):
        meaning = "The same lines as the noisy source, corrected."
        terms["clean source"] = " ".join([meaning, *estimate_notes(*tests)])
        if any(results.test == "clean" for results in tests):
            terms["clean source"] += (
                " The test called clean is another text, with scores of its own."
            )
        terms["drop"] = "How much worse a system scores from the noisy source than from the clean."
        terms[CONSISTENCY] = "The BLEU of the noisy source's output against the clean source's."
    terms["span"] = "What a translation should carry over, such as a link, a handle or a number."
    terms["failure"] = "A fault of a line that a rule finds, such as a refusal or a lost span."
    terms["significant"] = "Too large for chance (p < 0.05, corrected for the number of pairs)."
    return terms
