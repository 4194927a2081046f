"""A comparison's tables, figures and findings, from its DataFrames alone."""
