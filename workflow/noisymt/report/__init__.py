"""The page, the formats of tables and the style of figures. It knows no experiment."""

from noisymt.report.formats import render
from noisymt.report.page import DATA, PROVENANCE, SCORES, Section
from noisymt.report.plots import Plot
from noisymt.report.table import NONE, Bold, Entry, Number, Table
