"""The phrase-based system, built around the Thot decoder."""
