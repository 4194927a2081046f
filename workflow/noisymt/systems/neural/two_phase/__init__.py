"""Translating with a multi-task model. It is apart from the plugin, which imports fairseq."""
