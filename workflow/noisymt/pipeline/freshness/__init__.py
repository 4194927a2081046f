"""Keeping every file of a results folder current, or absent. See docs/pipeline.md."""
