"""The fairseq systems. No other folder imports torch or fairseq."""
