"""Training each kind of system, and translating with any of them."""
