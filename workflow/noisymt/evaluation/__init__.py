"""Whose system survives noise: the analyses of texts alone, for `compare` and for experiments.

`material.py` is what goes in, `examine.py` gives DataFrames, and `presenting/` shows those.
"""
