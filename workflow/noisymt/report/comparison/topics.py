"""The topics of every comparison, whether a command makes it or an experiment."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from noisymt.evaluation.results import Results
from noisymt.report import Plot, Table
from noisymt.report.comparison import figures, gaps, noise_kinds, noisiness, tables
from noisymt.report.page import NOISE, SCORES, WHY, Section


class Topic(NamedTuple):
    name: str  # Of its table.
    section: Section
    table: Callable[[Results], Table]
    figures: Callable[[Results], Iterator[Plot]] = lambda _: iter(())
    lead: int = 0  # How fit its figure is to stand beside the findings.


RANKING = Topic("ranking", SCORES, tables.ranking, figures.ranking, lead=1)
DROPS = Topic("drops", NOISE, tables.drops, figures.drops, lead=2)
LABELS = Topic("labels", NOISE, noise_kinds.labels, figures.labels)
NOISINESS = Topic("noisiness", NOISE, noisiness.table, noisiness.figure)
LEADS = Topic("leads", WHY, gaps.leads_table, gaps.leads_figure)
DROP_CAUSES = Topic("drop-causes", WHY, gaps.drops_table, gaps.drops_figure)
FLAGS = Topic("flags", WHY, tables.flags)
