"""Models that others trained. Each module copies one into a system's folder, and runs it."""
