"""The one check that every answer passes, whichever solver found it.

It trusts nothing about how the answer was found. docs/error-bound.md is its proof.
"""
