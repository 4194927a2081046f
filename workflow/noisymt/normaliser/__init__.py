"""A normaliser, learnt from corrected posts. It edits each word's spelling, marks and case."""
