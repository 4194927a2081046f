"""Analyses, each in a file of its own, and what runs them. base.py says what one is."""

from noisymt.experiment.analyses.base import Analysis, Cell
from noisymt.experiment.analyses.jobs import Call, Measures
from noisymt.experiment.analyses.results import ExperimentResults
from noisymt.experiment.analyses.texts import Lines, Stored, Texts, source_of
from noisymt.experiment.analyses.view import View
