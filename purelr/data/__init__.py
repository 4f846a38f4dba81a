"""From the caller's containers to a `Problem`. Every value is checked here, once.

`fit`, `fit_table`, prediction, the command line and saved models all take from here what a column,
a level, a label, a missing value and a term are.
"""
