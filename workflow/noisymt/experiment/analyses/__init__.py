"""Analyses, each in a file of its own, and what runs them. base.py says what one is."""

from noisymt.experiment.analyses.base import Analysis, Call, Cell, Contest
from noisymt.experiment.analyses.measuring import Total, score_rows
from noisymt.experiment.analyses.results import Results
from noisymt.experiment.analyses.texts import Lines, Stored, Texts, source_of
from noisymt.experiment.analyses.view import View
