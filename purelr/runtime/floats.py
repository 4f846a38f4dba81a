"""What this runtime's floats can hold. Many boards have 32-bit floats, so no size is assumed."""

import math

PRECISION = 53 if 1.0 + math.ldexp(1.0, -30) > 1.0 else 24  # Bits in a significand.
DOUBLE = PRECISION == 53

EPSILON = math.ldexp(1.0, 1 - PRECISION)  # The gap between 1 and the next float.
ROUNDING = EPSILON / 2  # The u of the proofs: one operation's largest relative error.

SMALLEST = math.ldexp(1.0, -1022 if DOUBLE else -126)  # Below this, floats lose digits.
LARGEST = math.ldexp(2 - EPSILON, 1023 if DOUBLE else 127)
LARGE = 10.0 ** (300 if DOUBLE else 33)  # The limit on inputs, which leaves room for sums.

INFINITY, NAN = float("inf"), float("nan")  # Some boards' `math` has neither.
