"""Choosing coordinates in which rounding does little harm.

Whatever is chosen, each entry of the new X and offset is the exact one, rounded once. The check
relies on that, and on nothing else here.
"""
