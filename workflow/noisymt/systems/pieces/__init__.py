"""The adapter from lines to pieces and back, for kinds that have pieces or unknown tokens."""
