"""Which translation system survives noisy user text, and why."""
