"""Metrics, each in a file of its own, and the statistics that serve them all."""
