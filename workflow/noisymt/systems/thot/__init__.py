"""Phrase-based systems that Thot decodes, with models that are estimated here."""
