"""Analyses, each in a file of its own, and what runs them. base.py says what one is."""
