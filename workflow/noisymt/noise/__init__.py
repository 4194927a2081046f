"""Everything that makes noise, for tests and for training. The same seed gives the same noise."""
