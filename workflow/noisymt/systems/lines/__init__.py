"""What serves the kinds that others made, and that we know only as lines in and lines out."""
