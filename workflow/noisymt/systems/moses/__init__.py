"""Phrase-based systems that Moses trains and decodes. Training is in rules.smk."""

# Stands for an unknown piece, because `<unk>` aborts lmplz. No real piece holds a bare %.
MOSES_UNKNOWN = "%%"
