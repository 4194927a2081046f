"""Results as a notebook and a Python prompt show them."""

from noisymt.evaluation.results import Results
from noisymt.report.comparison import tables
from noisymt.report.formats import render


def as_html(results: Results) -> str:
    shown = [tables.ranking(results), tables.drops(results), tables.flags(results)]
    filled = [table for table in shown if not table.is_empty]
    return render("notebook.html", title=results.title, findings=results.findings, tables=filled)
