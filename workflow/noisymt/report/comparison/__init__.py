"""The tables, figures and findings that every evaluated test gets, from its Results alone."""
