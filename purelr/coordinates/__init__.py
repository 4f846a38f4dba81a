"""Choosing coordinates in which rounding does little harm.

Whatever is chosen, the check relies on three things here: each entry of the new X and offset is
the exact one, rounded once; each column is scaled to a spread near 1, or less; and the axes are
independent.
"""
