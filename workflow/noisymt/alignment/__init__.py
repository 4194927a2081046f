"""Word alignment with fast_align."""
