"""The readers of each format. `corpora/readers.py` chooses among them."""
