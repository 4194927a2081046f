"""Measures of translations and of corpora."""
