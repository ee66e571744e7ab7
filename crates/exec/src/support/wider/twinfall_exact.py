"""Floats that do not round, for a source that exact_rewriter.py has rewritten.

An `Exact` is a float that also carries its value to 120 digits. It is printed as a float, and any
function takes it as one. But arithmetic, comparisons and `int` use those digits. Together with a
plain float, such as a sine, it gives a plain float, so the program then works as it did before.
"""

from __future__ import annotations

import decimal
import math
import operator
from decimal import Decimal
from typing import Any, Callable

DIGITS = decimal.Context(prec=120)
# Two values that share this many digits are equal, so that 1 / 3 * 3 is 1.
EQUAL_DIGITS = 90
# From here on, not every integer is a float.
MAX_SAFE_INTEGER = 2**53

Operation = Callable[[Decimal, Decimal], Decimal]


def add(a: Decimal, b: Decimal) -> Decimal:
    total = DIGITS.add(a, b)
    return Decimal(0) if a and total.adjusted() < a.adjusted() - EQUAL_DIGITS else total


def subtract(a: Decimal, b: Decimal) -> Decimal:
    return add(a, b.copy_negate())


def whole(value: Decimal, rounding: str) -> Decimal:
    """Rounds to an integer. A value that is all but an integer or a half counts as one."""
    twice = DIGITS.multiply(value, 2)
    nearest = twice.to_integral_value(decimal.ROUND_HALF_EVEN)
    settled = value if subtract(twice, nearest) else DIGITS.divide(nearest, 2)
    return settled.to_integral_value(rounding)


def floor_divide(a: Decimal, b: Decimal) -> Decimal:
    return whole(DIGITS.divide(a, b), decimal.ROUND_FLOOR)


def remainder(a: Decimal, b: Decimal) -> Decimal:
    return subtract(a, DIGITS.multiply(floor_divide(a, b), b))


def power(a: Decimal, b: Decimal) -> Decimal:
    return DIGITS.sqrt(a) if b == Decimal("0.5") else DIGITS.power(a, b)


def digits_of(number: object) -> Decimal | None:
    if isinstance(number, Exact):
        return number.digits
    return Decimal(number) if isinstance(number, int) else None


def exact(digits: Decimal) -> float:
    number = Exact(digits)
    number.digits = digits
    return number if math.isfinite(number) else float(digits)


def plain(number: Any) -> Any:
    return float(number) if isinstance(number, Exact) else number


def compute(operation: Operation, as_floats: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    left, right = digits_of(a), digits_of(b)
    if left is not None and right is not None:
        try:
            return exact(operation(left, right))
        except decimal.DecimalException:
            # Floats have their own errors for a division by zero and the like.
            pass
    return as_floats(plain(a), plain(b))


def methods(operation: Operation, as_floats: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """An operator's method, and the one for when the Exact is on its right."""
    return (
        lambda self, other: compute(operation, as_floats, self, other),
        lambda self, other: compute(operation, as_floats, other, self),
    )


def comparison(holds: Callable[[Any, Any], Any]) -> Any:
    def compare(self: Exact, other: object) -> Any:
        digits = digits_of(other)
        if digits is None:
            return holds(float(self), other)
        return holds(subtract(self.digits, digits), 0)

    return compare


def to_integer(rounding: str) -> Any:
    return lambda self: int(whole(self.digits, rounding))


class Exact(float):
    __slots__ = ("digits",)
    digits: Decimal

    __add__, __radd__ = methods(add, operator.add)
    __sub__, __rsub__ = methods(subtract, operator.sub)
    __mul__, __rmul__ = methods(DIGITS.multiply, operator.mul)
    __truediv__, __rtruediv__ = methods(DIGITS.divide, operator.truediv)
    __floordiv__, __rfloordiv__ = methods(floor_divide, operator.floordiv)
    __mod__, __rmod__ = methods(remainder, operator.mod)
    __pow__, __rpow__ = methods(power, operator.pow)
    __eq__, __ne__ = comparison(operator.eq), comparison(operator.ne)
    __lt__, __le__ = comparison(operator.lt), comparison(operator.le)
    __gt__, __ge__ = comparison(operator.gt), comparison(operator.ge)
    __int__ = __trunc__ = to_integer(decimal.ROUND_DOWN)
    __floor__, __ceil__ = to_integer(decimal.ROUND_FLOOR), to_integer(decimal.ROUND_CEILING)

    def __neg__(self) -> float:
        return exact(self.digits.copy_negate())

    def __pos__(self) -> float:
        return self

    def __abs__(self) -> float:
        return exact(self.digits.copy_abs())

    def __round__(self, places: Any = None) -> Any:
        rounded = whole(DIGITS.scaleb(self.digits, places or 0), decimal.ROUND_HALF_EVEN)
        return int(rounded) if places is None else exact(DIGITS.scaleb(rounded, -places))

    def __hash__(self) -> int:
        return hash(float(self) if abs(float(self)) < MAX_SAFE_INTEGER else int(self))

    def is_integer(self) -> bool:
        return not subtract(self.digits, whole(self.digits, decimal.ROUND_DOWN))


class Divisor(int):
    """Python asks a subclass first, even on the right. Other types take it for a plain int."""

    def __rtruediv__(self, other: Any) -> Any:
        return compute(DIGITS.divide, operator.truediv, other, int(self))


def divisor(number: Any) -> Any:
    return Divisor(number) if type(number) is int else number


def literal(number: float) -> float:
    return exact(Decimal(repr(number)))


def to_float(value: Any = 0) -> float:
    number = float(value)
    if isinstance(value, (str, bytes)):
        return exact(Decimal(value if isinstance(value, str) else value.decode()))
    digits = digits_of(value)
    return number if digits is None else exact(digits)


def square_root(number: Any) -> Any:
    return compute(power, lambda a, _: math.sqrt(a), number, literal(0.5))


def to_power(base: Any, exponent: Any) -> Any:
    return compute(power, math.pow, base, exponent)


def function(original: Any) -> Any:
    """The exact twin of a function. A name such as `sqrt` may be the program's own, and stays."""
    twins = ((float, to_float), (math.sqrt, square_root), (math.pow, to_power))
    return next((twin for known, twin in twins if known is original), original)
