"""The one engine behind every score, interval and test. It knows no experiment and no folder.

A `TestSet` goes into `evaluate`, and `Results` come out. In between, `counting.py` counts each
line's statistics, `resampling.py` draws from them, and `significance.py` draws the conclusions.
"""
