"""Binary floating-point formats, and rounding to each in one step."""

import math
import struct
from fractions import Fraction
from typing import NamedTuple

from ..data.values import shown
from ..errors import InputError


class Format(NamedTuple):
    name: str
    width: int  # In bits.
    precision: int  # Significant bits.
    usual_digits: float  # What a sound solver reaches on an easy problem, with room to spare.

    @property
    def roundoff(self) -> float:
        return 2.0**-self.precision

    @property
    def top_exponent(self) -> int:
        return (1 << self.width - self.precision - 1) - 1

    @property
    def smallest_normal(self) -> float:
        return 2.0 ** (1 - self.top_exponent)

    def nearest(self, value: Fraction) -> float:
        """Ties go to even. It is never -0.0."""
        size = abs(value)
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        if size < Fraction(2) ** exponent:
            exponent -= 1
        last_place = max(exponent, 1 - self.top_exponent) - self.precision + 1
        units = round(value / Fraction(2) ** last_place)
        if units and abs(units).bit_length() + last_place > self.top_exponent + 1:
            return math.copysign(math.inf, units)
        return math.ldexp(units, last_place)

    def rounded(self, value: float) -> float:
        return self.nearest(Fraction(value)) if value and math.isfinite(value) else value

    def bits(self, value: float) -> int:
        """Of a value that the format holds."""
        code, spare = self._packing()
        return int.from_bytes(struct.pack(code, value), "big") >> spare

    def from_bits(self, bits: int) -> float:
        code, spare = self._packing()
        return float(struct.unpack(code, (bits << spare).to_bytes(struct.calcsize(code), "big"))[0])

    def rank(self, value: float) -> int:
        """A value's place among the format's numbers, counted from 0."""
        return self.bits(abs(value)) * (-1 if value < 0 else 1)

    def _packing(self) -> tuple[str, int]:
        """bfloat16 is the first half of binary32."""
        if self.name == "bfloat16":
            return ">f", 16
        return {64: ">d", 32: ">f", 16: ">e"}[self.width], 0


BINARY64, BINARY32 = Format("binary64", 64, 53, 9), Format("binary32", 32, 24, 4)
FORMATS = [BINARY64, BINARY32, Format("binary16", 16, 11, 1.5), Format("bfloat16", 16, 8, 1)]


def read_format(name: object, what: str) -> Format:
    for known in FORMATS:
        if isinstance(name, str) and name == known.name:
            return known
    names = ", ".join(repr(known.name) for known in FORMATS)
    raise InputError(f"{what} must be one of {names}, not {shown(name)}")
