"""Three ways to hold probabilities: floats are quick, logs never underflow, fractions are exact."""

import math
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Axes: TypeAlias = int | tuple[int, ...]


class Arithmetic(NamedTuple):
    """Operations on arrays of probabilities.

    Attributes:
        encode: from plain probabilities to this arithmetic's own form.
        decode: from that form to plain probabilities.
        sum: over some axes.
        divide: a part by its whole, where 0/0 is 0.
    """

    encode: Callable[[Array], Array]
    decode: Callable[[Array], Array]
    add: np.ufunc
    multiply: Callable[[Array, Array], Array]
    sum: Callable[[Array, Axes], Array]
    divide: Callable[[Array, Array], Array]

    def product(self, tables: Iterable[Array]) -> Array:
        """Of one or more arrays that broadcast together."""
        return reduce(self.multiply, tables)

    def normalise(self, table: Array) -> Array:
        """Plain probabilities that sum to 1 down the first axis, or are all 0 if the table is."""
        return self.decode(self.divide(table, self.sum(table, 0)))


def from_log(log: float) -> float | Fraction:
    """exp(log). Below the range of floats, it is a fraction too long ever to print as exact."""
    if log > math.log(sys.float_info.min) or log == -math.inf:
        return math.exp(log)
    halvings, rest = divmod(-log, math.log(2))
    return Fraction(math.exp(-rest)) / (1 << int(halvings))


def _floats(table: Array) -> Array:
    return np.asarray(table, float)


def _divide_floats(part: Array, whole: Array) -> Array:
    return part / np.maximum(whole, sys.float_info.min)


def _log(table: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(_floats(table))


def _sum_logs(logs: Array, axes: Axes) -> Array:
    """log Σ exp(x) = m + log Σ exp(x − m), where m is the largest x."""
    largest = logs.max(axes, keepdims=True, initial=-sys.float_info.max)
    total: Array = _log(np.exp(logs - largest).sum(axes)) + largest.squeeze(axes)
    return total


def _divide_logs(part: Array, whole: Array) -> Array:
    return part - np.maximum(whole, -sys.float_info.max)


def _objects(table: Array) -> Array:
    return np.asarray(table, object)


def _divide_fractions(part: Array, whole: Array) -> Array:
    return _objects(_quotients(part, whole))


_quotients = np.frompyfunc(lambda part, whole: Fraction(part, whole or 1), 2, 1)

FLOATS = Arithmetic(_floats, _floats, np.add, np.multiply, np.add.reduce, _divide_floats)
LOGS = Arithmetic(_log, np.exp, np.logaddexp, np.add, _sum_logs, _divide_logs)
FRACTIONS = Arithmetic(_objects, _objects, np.add, np.multiply, np.add.reduce, _divide_fractions)
"""On arrays of objects, each an `int` or a `Fraction`."""
