"""Analyses, each in a file of its own, and what runs them. base.py says what one is."""

from noisymt.analyses.base import Analysis, Call, Cell, Contest
from noisymt.analyses.measuring import Total, score_rows
from noisymt.analyses.results import Results
from noisymt.analyses.texts import Lines, Stored, Texts, source_of
from noisymt.analyses.view import View
