"""The one check that every answer passes, whichever solver found it.

It trusts `maths/` and `coordinates/`, and no solver. docs/error-bound.md is its proof.
"""
