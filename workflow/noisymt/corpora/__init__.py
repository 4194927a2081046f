"""From sources to line-aligned corpora."""
